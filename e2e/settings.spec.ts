import fs from 'node:fs';
import path from 'node:path';
import { startKeyring } from '../testing/desktop';
import { expect, test } from '../testing/fixtures';
import { say } from '../testing/model';
import { CLAUDE, until, waitingRow } from '../testing/sandbox';

test('what is typed into Settings is used or kept, and a key is never a draft', async ({ box, model, launch }) => {
  box.withKey();
  // The setting, in place of the variable, keeps the app from any Claude Code on this machine.
  box.settings({ claudePath: box.env.AGENTICOS_CLAUDE_PATH });
  delete box.env.AGENTICOS_CLAUDE_PATH;
  let app = await launch();
  const field = (label) => app.page.getByLabel(label, { exact: true });
  await app.click('Settings');
  await field('Quiet threshold').fill('0');
  await field('Time limit of a check').fill('soon');
  await field('Gates checked at once').fill('4');
  await field('API key').fill('sk-first-0123456789');
  await app.click('Save settings');
  await expect(field('Quiet threshold')).toHaveAccessibleDescription('Quiet threshold must be more than 0.');
  await expect(field('Time limit of a check')).toHaveAccessibleDescription('Time limit of a check must be a number.');
  await app.click('Agents');
  await app.click('Settings');
  await expect(field('API key')).toHaveValue('sk-first-0123456789');
  await app.quit();
  const drafts = fs.readFileSync(path.join(box.home, 'user data/drafts.json'), 'utf8');
  expect([drafts.includes('soon'), drafts.includes('sk-first')]).toEqual([true, false]);

  if (process.platform === 'linux') await startKeyring(box);
  app = await launch();
  await app.click('Settings');
  await expect(field('Gates checked at once')).toHaveValue('4');
  await field('Quiet threshold').fill('5');
  await field('Time limit of a check').fill('2,5');
  await field('API key').fill('sk-second-0123456789');
  await field('API key').press('Enter');
  await expect(app.page.getByText('Settings are saved.')).toBeVisible();
  await expect(app.page.getByText('A key is saved')).toBeVisible();
  const saved = () => JSON.parse(fs.readFileSync(path.join(box.home, '.agenticos/settings.json'), 'utf8'));
  expect(saved()).toMatchObject({ parallelChecks: 4, checkMinutes: 2.5 });

  model.replies.push({ verdict: 'PASS' });
  await field('API key').fill('sk-third-0123456789');
  await app.click('Save and test');
  await expect(app.page.getByText('It works')).toBeVisible();
  expect(JSON.stringify(model.requests.at(-1).headers)).toContain('sk-third');

  await field('Claude Code path').fill(`"${CLAUDE}"`);
  await app.click('Connect Claude Code');
  await expect(app.page.getByText('✓ Claude Code is connected')).toBeVisible({ timeout: 40_000 });
});

test('a hand edit takes effect at once and survives a save, and its banner goes with its fault', async ({
  box,
  launch,
}) => {
  delete box.env.AGENTICOS_STATE_DIR;
  box.seed([waitingRow('A')]);
  const file = box.settings('{ oops');
  const app = await launch();
  const { page } = app;
  const banners = page.getByRole('region', { name: 'Notices' });
  await expect(banners).toContainText('it is not valid JSON');
  await app.click('Settings');
  await page.getByLabel('Reminder').fill('7');
  box.settings(`{\n  // Mine\n  theme: 'dark',\n  reminderMinutes: 3,\n  stateDir: ${JSON.stringify(box.state)},\n}`);
  await expect(banners).toHaveCount(0);
  await expect(page.getByRole('banner')).toContainText('1 needs you');
  await expect.poll(() => app.electron.evaluate(({ nativeTheme }) => nativeTheme.themeSource)).toBe('dark');
  await expect(page.getByLabel('Reminder')).toHaveAccessibleDescription(/changed to “3”/);
  await app.click('Save settings');
  await expect.poll(() => fs.readFileSync(file, 'utf8')).toMatch(/Mine\n.*'dark',\n {2}reminderMinutes: 7/);

  box.settings({ colour: 'red' });
  await expect(banners).toContainText(/colour is not a setting.*A would wait unseen/s);
  await app.click('Repair');
  await expect(banners).not.toContainText('colour');
  await app.click('Agents');
  await app.select('A');
  box.seed([{ ...waitingRow('A'), status: 'complete', awaiting: null }]);
  await expect(app.card('A')).toHaveCount(0);
  await expect(banners).toHaveCount(0);
});

test('a research question outlives Cancel at "Who pays?", and goes once it is sent', async ({ box, model, launch }) => {
  box.withKey();
  box.withLogin();
  box.seed([waitingRow('A')]);
  const app = await launch();
  const question = app.page.getByLabel('Question for the researcher');
  await app.press('A', 'Research more');
  await question.fill('Is the wombat real?');
  await app.click('Start research');
  await app.page.getByRole('dialog', { name: 'Who pays?' }).getByRole('button', { name: 'Cancel' }).click();
  await app.press('A', 'Research more');
  await expect(question).toHaveValue('Is the wombat real?');
  model.replies.push(say('It is.'));
  await app.click('Start research');
  await app.click('Use your API key');
  await until(() => model.requests.some(({ raw }) => raw.includes('Is the wombat real?')));
  await app.press('A', 'Research more');
  await expect(question).toHaveValue('');
});
