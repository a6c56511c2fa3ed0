// Agents that wait, as the operator sees them.
import { expect, test } from '../testing/fixtures';
import { launchMission, oneGate } from '../testing/mission';
import { aos, held, work } from '../testing/model';
import { until } from '../testing/sandbox';

test('an answer waits for its turn, and wakes a worker that has rested', async ({ box, model, launch }) => {
  box.withKey();
  box.withClaude();
  const busy = held();
  const gate = (id, output) => aos('gate', work(id, output));
  const next = ({ raw }) => gate('A', raw.includes('Keep it short.') ? 'The short version' : 'The plan');
  model.script('You are A,', [aos('start', { agent_id: 'A' }), next, next, next]);
  model.script('You are B,', [aos('start', { agent_id: 'B' }), busy.reply]);
  const app = await launch();
  await app.click('Settings');
  await app.page.getByLabel('Rest after').fill('0');
  await app.click('Save settings');
  const stages = ['Planning', 'Writing'].map((label) => ({ label, gate: true }));
  await launchMission(app, box, { name: 'Pair', parallel: 1, agents: [oneGate('A', { stages }), oneGate('B')] });
  await app.page.getByRole('listitem', { name: 'A' }).getByRole('button', { name: 'Activity' }).click();
  await expect(app.page.getByText('Worker ended: it waits for you.')).toBeVisible({ timeout: 40_000 });
  await until(() => model.requestsOf('You are B,').length === 2, 40_000);

  await app.click('Agents');
  await expect(app.card('A')).toContainText('needs you');
  await app.select('A');
  await app.pane().getByRole('textbox').fill('Keep it short.');
  await app.approve('A');
  await expect(app.card('A')).toContainText('waiting for its turn');
  busy.release(gate('B', 'Done'));
  await expect(app.card('A')).toContainText(/needs you.*The short version/, { timeout: 40_000 });
  // Two calls led to the first gate, and one to the second: waking cost none.
  expect(model.requestsOf('You are A,')).toHaveLength(3);
});
