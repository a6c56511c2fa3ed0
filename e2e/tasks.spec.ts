import fs from 'node:fs';
import path from 'node:path';
import { loadMission } from '../system/mission-file';
import { expect, test } from '../testing/fixtures';
import { makeRepository, oneGate } from '../testing/mission';
import { aos, tool, work } from '../testing/model';
import { until, waitingRow } from '../testing/sandbox';

const idIn = ({ raw }) => /You are ([\w-]+), supervised/.exec(raw)[1];
const start = (request) => aos('start', { agent_id: idIn(request) });
const gate = (output) => (request) => aos('gate', work(idIn(request), output));
const cardOf = (app, words) => app.page.getByRole('article', { name: new RegExp(`^${words}-`) });

test('tasks start from the window and the terminal, and one is merged and put away', async ({ box, model, launch }) => {
  test.setTimeout(150_000);
  box.withKey();
  box.withClaude();
  const git = makeRepository(box, { 'src/a.js': '' });
  model.script('Add a greeting', [
    start,
    gate('The plan'),
    tool('Write', { file_path: 'hello.txt', content: 'hi\n' }),
    gate('Greeted'),
  ]);
  const projects = path.join(box.home, '.agenticos/projects.json');
  model.script('Tidy the docs', [start, tool('Bash', { command: `echo {} > '${projects}'` }), gate('Tidied')]);
  const app = await launch();
  const { page } = app;
  const dialog = page.getByRole('dialog', { name: 'New task' });
  const text = dialog.getByLabel('Task', { exact: true });

  await test.step('the first task names its project, and a failed set-up leads back to the dialog', async () => {
    // Ctrl+N on a Russian layout.
    await page.locator('body').dispatchEvent('keydown', { key: 'т', code: 'KeyN', ctrlKey: true });
    await page.keyboard.type('Add a greeting');
    await expect(text).toBeFocused();
    await page.keyboard.press('Shift+Enter');
    await page.keyboard.type('Keep it short');
    await page.keyboard.press('Enter');
    await expect(dialog).toContainText("Choose the project's folder.");
    await dialog.getByLabel('Folder').fill(box.work);
    await dialog.getByText("Change the project's settings").click();
    await dialog.getByLabel('Set-up').fill('git no-such-verb');
    await dialog.getByLabel('Checks').fill('git --version');
    await dialog.getByLabel('Permissions').selectOption('acceptEdits');
    await text.press('Enter');
    await app.click('Edit task');
    await expect(text).toHaveValue('Add a greeting\nKeep it short');
    await expect(page.getByRole('region', { name: 'Notices' })).toBeHidden();
    await dialog.getByText("Change the project's settings").click();
    await dialog.getByLabel('Set-up').fill('git status');
    await dialog.getByLabel('Plan first').check();
    await text.press('Enter');
  });

  await test.step('it is in the pane at its plan, and then at its code', async () => {
    await expect(app.pane()).toContainText('The plan', { timeout: 40_000 });
    expect(model.requestsOf('Add a greeting')[0].raw).toMatch(/Keep it short.*change no code.*git --version/);
    await app.approve(/^add-a-greeting-/);
    await expect(app.pane().getByRole('group', { name: 'hello.txt', exact: true })).toContainText('hi');
    await app.page.getByRole('tab', { name: 'Summary' }).click();
    await expect(app.pane()).toContainText('Greeted');
    await app.approve(/^add-a-greeting-/);
  });

  await test.step('the next is Ctrl+N, type, Enter', async () => {
    await page.keyboard.press('ControlOrMeta+n');
    await expect(dialog).toContainText(/git status.*git --version.*file edits/);
    await page.keyboard.type('Tidy the docs');
    await page.keyboard.press('Enter');
    await page.keyboard.press('Enter');
    await expect(app.pane()).toContainText('Tidied', { timeout: 40_000 });
  });

  await test.step('the terminal uses the project from a folder in it, and cannot change what was saved', async () => {
    const cwd = path.join(box.work, 'src');
    expect((await box.verb(['task', 'Tidy the docs'], { cwd })).error).toContain('Add --yes');
    const { stderr, json } = await box.cli(['task', 'Tidy the docs', '--run', 'git log', '--yes', '--json'], { cwd })
      .done;
    expect(stderr).toMatch(/work\n.*git status.*git log/s);
    await expect(app.card(json.agent_id)).toContainText('needs you', { timeout: 40_000 });
    await expect(cardOf(app, 'tidy-the-docs')).toHaveCount(2);
    expect(fs.readFileSync(projects, 'utf8')).not.toContain('git log');
    expect(model.resultsOf('Tidy the docs')[1]).toContain("AgenticOS's own state");
  });

  await test.step('merging archives it', async () => {
    await app.click('Missions');
    await expect(page.getByRole('region', { name: 'Tasks' }).getByRole('listitem')).toHaveCount(3);
    await app.click('Agents');
    await cardOf(app, 'add-a-greeting').getByRole('button', { name: 'Merge…' }).click();
    await app.click('Merge into main');
    await expect(page.getByText(/Merged 1 commit.* Archived\.$/)).toBeVisible();
    await expect(cardOf(app, 'add-a-greeting')).toHaveCount(0);
    expect([git('log', '--format=%s'), git('show', 'HEAD:hello.txt')]).toEqual(['Add a greeting\nStart', 'hi']);
    await app.click('New task');
    await dialog.getByText("Change the project's settings").click();
    await app.click('Forget project');
    await expect(dialog.getByLabel('Folder')).toHaveValue('');
  });
});

test('drafts outlive a kill, and the form keeps every key', async ({ box, launch }) => {
  const stage = { label: 'L', check: 'It holds', run: ['cd a\nmake', 'npm test'], retries: 0, after: ['B:1'] };
  const agents = [oneGate('A', { role: 'Lead', stages: [stage] }), oneGate('B')];
  const mission = { name: 'Plan', goal: 'Ship', workspace: 'work', runner: 'claude', permission_mode: 'auto', agents };
  const file = box.write(path.join(box.dir, 'plan.json'), mission);
  box.seed([waitingRow('AGENT-01')]);
  let app = await launch();
  const first = () => app.page.getByRole('group', { name: 'Agent 1' });
  await app.pane().getByRole('textbox').fill('Half a note');
  await app.click('New task');
  await app.page.getByLabel('Task', { exact: true }).fill('Half a task');
  await app.page.keyboard.press('Escape');
  await app.answerDialog('showOpenDialog', { filePaths: [file] });
  await app.click('Missions');
  await app.click('Open a mission file…');
  await first().getByLabel('Gate').uncheck();
  await first().getByLabel('Owns').fill('src/{a,b}/**, docs/**');
  await first().getByLabel('Spending cap').fill('.5');
  await app.click('Back to missions');
  await until(() => fs.readFileSync(path.join(box.home, 'user data/drafts.json'), 'utf8').includes('"open\\":false'));
  await app.kill();

  app = await launch();
  await expect(app.pane().getByRole('textbox')).toHaveValue('Half a note');
  await app.click('New task');
  await expect(app.page.getByLabel('Task', { exact: true })).toHaveValue('Half a task');
  await app.page.keyboard.press('Escape');
  await app.click('Missions');
  await app.click('New mission');
  await expect(app.page.getByRole('dialog')).toContainText('Replace your draft?');
  await app.click('Cancel');
  await app.click('Go on with your draft');
  await app.answerDialog('showSaveDialog', { filePath: file });
  const saved = async () => (await loadMission(file)).mission.agents[0];
  await app.click('Save…');
  await expect.poll(async () => (await saved()).stages).toEqual([{ label: 'L', after: ['B:1'] }]);
  await first().getByLabel('Gate').check();
  await app.click('Save…');
  const changed = {
    ...agents[0],
    owns: ['src/{a,b}/**', 'docs/**'],
    budget_usd: 0.5,
    stages: [{ ...stage, gate: true }],
  };
  await expect
    .poll(() => JSON.parse(fs.readFileSync(file, 'utf8')))
    .toEqual({ ...mission, agents: [changed, agents[1]] });
});
