import { expect, test } from '../testing/fixtures';
import { launchMission, makeRepository, oneGate } from '../testing/mission';
import { work } from '../testing/model';
import { dialectOf, startRunners } from '../testing/runners';

test.skip(process.platform === 'win32', 'The programs are put on PATH with shell scripts.');

test('one mission mixes three runners through to a merge, and a fourth reviews', async ({ box, launch }) => {
  test.setTimeout(240_000);
  const git = makeRepository(box);
  const models = await startRunners(box);
  const TEAM = { API: 'claude', WEB: 'gemini', DOCS: 'opencode' };
  const STEPS = { API: 'echo api > api.txt', WEB: 'echo web > web.txt', DOCS: 'cat api.txt web.txt > docs.txt' };
  for (const [id, runner] of Object.entries(TEAM)) {
    const { ours, run } = dialectOf(runner);
    models.script(`You are ${id},`, runner, [
      ours('start', { agent_id: id }),
      run(STEPS[id]),
      ours('gate', work(id, `Wrote ${id}.`)),
    ]);
  }
  models.script('You review one stage', 'codex', [{ text: '{"verdict":"PASS","notes":["The page is there."]}' }]);
  const app = await launch();
  const { page } = app;
  const dialog = page.getByRole('dialog');
  const slow = { timeout: 90_000 };

  await app.click('Settings');
  await page.getByLabel('Who reviews').selectOption('Codex');
  await page.getByLabel('Your own terminals').selectOption('OpenCode');
  await app.click('Connect OpenCode');
  await expect(page.getByText('✓ OpenCode is connected.')).toBeVisible(slow);
  await app.click('Save settings');

  const agents = Object.entries(TEAM).map(([id, runner]) =>
    oneGate(id, { runner, ...(id === 'DOCS' && { after: ['API', 'WEB'] }) }),
  );
  const review = async () => {
    await expect(dialog).toContainText('your Claude Code login, your Gemini CLI login and your OpenCode login');
  };
  await launchMission(app, box, { name: 'Mixed', worktree: true, agents }, { review });
  await app.click('Agents');
  for (const [id, name] of [
    ['API', 'Claude Code'],
    ['WEB', 'Gemini CLI'],
    ['DOCS', 'OpenCode'],
  ]) {
    await expect(app.card(id)).toContainText(STEPS[id], slow);
    await app.select(id);
    await app.press(id, 'Allow once');
    await expect(app.pane()).toContainText(`Wrote ${id}.`, slow);
    await expect(app.card(id)).toContainText(new RegExp(`${name === 'Claude Code' ? '' : name}.*enforced`));
    if (id === 'WEB') {
      await app.press(id, 'Review by agent');
      await expect(app.pane()).toContainText(/PASS.*Codex.*The page is there/s, slow);
    }
    await app.press(id, 'Proceed');
  }

  await app.click('Missions');
  await page.getByRole('button', { name: 'Merge…' }).click(slow);
  await dialog.getByRole('button', { name: /^Merge/ }).click();
  await expect(() => expect(git('show', 'main:docs.txt')).toBe('api\nweb')).toPass(slow);
  models.close();
});
