import fs from 'node:fs';
import { expect, test } from '../testing/fixtures';
import { aos, tool, work } from '../testing/model';
import { waitingRow } from '../testing/sandbox';
import { thawFormatOne } from '../testing/thaw';

test('what format 1 stored carries on: a half-done mission, open gates, history, an archive and settings', async ({
  box,
  model,
  launch,
}) => {
  box.withKey();
  box.withClaude();
  const git = thawFormatOne(box);
  const write = (file_path, content) => tool('Write', { file_path, content });
  for (const id of ['API', 'LATE'])
    model.script(`You are ${id},`, [aos('start', { agent_id: id }), aos('gate', { agent_id: id })]);
  model.script('You are TESTS,', [
    aos('start', { agent_id: 'TESTS' }),
    tool('Read', { file_path: 'limit.js' }),
    write('tests.js', 'tests\n'),
    aos('gate', work('TESTS', 'The tests')),
  ]);
  const app = await launch();
  const { page } = app;
  await expect(page.locator('html')).toHaveCSS('background-color', 'rgb(22, 33, 47)');
  await expect(app.card('AGENT-07')).toContainText(/needs you.*PASS/);
  await expect(app.card('API')).toContainText(/paused.*2\/2/);
  await expect(page.getByRole('alert')).toHaveCount(0);
  await app.click('History');
  await page.getByRole('button', { name: /API.*Redo/ }).click();
  await expect(app.pane()).toContainText(/Not like that.*First try/s);

  await app.click('Missions');
  await app.click('Merge…');
  await app.click('Merge into main');
  // LATE was approved while paused, and has not heard. The limit is still at its gate.
  await expect.poll(() => git('ls-files')).toBe('README.md\napi.js\ndocs.md\nlate.md');
  await app.click('Resume');
  await app.click('Agents');
  await expect(app.card('API')).toContainText('needs you');
  await app.approve('API');
  await expect(app.card('TESTS')).toContainText('needs you');
  expect(model.resultsOf('You are TESTS,')[1]).toContain('open');
  await app.approve('TESTS');
  await expect(app.card('LATE')).toContainText('complete');
  await app.click('Missions');
  await app.click('Merge…');
  await app.click('Merge into main');
  await expect.poll(() => git('ls-files')).toBe('README.md\napi.js\ndocs.md\nlate.md\nlimit.js\ntests.js');
  expect(git('log', '-p', 'main')).not.toContain('sent back');

  const earlier = page.getByRole('region', { name: 'Archives' }).getByRole('listitem', { name: 'Earlier' });
  await earlier.getByRole('button', { name: 'Remove worktree…' }).click();
  await app.click('Remove');
  await expect(earlier).not.toContainText('Kept');
  expect(git('worktree', 'list')).not.toContain('agent-old');
});

test("a newer version's folder is refused, and left as it is", async ({ box, launch }) => {
  box.seed([waitingRow('AGENT-01')]);
  const memory = '{"version":99,"agents":"in a new form"}';
  box.write('private/supervisor.json', memory);
  const app = await launch();
  await expect(app.page.getByRole('alert')).toContainText(/supervisor.json.*a newer AgenticOS wrote it/);
  await app.quit();
  expect([box.read('private/supervisor.json'), fs.readdirSync(box.file('private/damaged'))]).toEqual([memory, []]);
});
