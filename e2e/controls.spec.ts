// Buttons whose effect lies outside the window.
import fs from 'node:fs';
import path from 'node:path';
import { registerViewer } from '../testing/desktop';
import { expect, linuxOnly, test } from '../testing/fixtures';
import { isRunning, launchMission, oneGate, workerPid } from '../testing/mission';
import { aos, held, work } from '../testing/model';
import { stageText, until, waitingRow } from '../testing/sandbox';

test("a link and the log open in the desktop's own programs", async ({ box, desktop, launch }) => {
  linuxOnly();
  const viewed = registerViewer(box, desktop);
  box.seed([waitingRow('AGENT-01')], () => stageText('See [the guide](https://guide.invalid/a?b=c).'));
  const app = await launch();
  await app.select('AGENT-01');
  await app.pane().getByRole('link', { name: 'the guide' }).click();
  await expect.poll(viewed).toEqual(['https://guide.invalid/a?b=c']);
  await app.click('Settings');
  await app.click('Open logs');
  await expect.poll(viewed).toHaveLength(2);
  await expect.poll(() => fs.readFileSync(viewed()[1], 'utf8')).toContain('The log was opened.');
});

test('Pause ends the worker, Resume goes on, and Disconnect takes the plugin away', async ({ box, model, launch }) => {
  box.withLogin();
  await box.verb(['connect']);
  const steps = [aos('start', { agent_id: 'A' }), held().reply];
  model.script('You are A,', steps);
  const app = await launch();
  await launchMission(app, box, { name: 'Team', agents: [oneGate('A')] });
  await until(() => model.requestsOf('You are A,').length === 2, 60_000);
  const worker = workerPid(box, 'A');
  await app.click('Missions');
  await app.click('Pause');
  await until(() => !isRunning(worker));
  steps.splice(1, 1, aos('gate', work('A', 'Done')), aos('gate', work('A', 'Done')));
  await app.click('Resume');
  await until(() => box.row('A').status === 'waiting_approval', 60_000);

  await app.click('Pause');
  await app.click('Settings');
  await app.click('Disconnect');
  await expect(app.page.getByText('Claude Code is not connected.')).toBeVisible({ timeout: 60_000 });
  expect(fs.existsSync(path.join(box.home, '.agenticos/marketplace'))).toBe(false);
  expect(fs.readFileSync(path.join(box.env.CLAUDE_CONFIG_DIR, 'settings.json'), 'utf8')).not.toContain('agenticos');
});
