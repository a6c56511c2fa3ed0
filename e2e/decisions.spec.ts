// A click reaches the gate and the output that were drawn, once.
import fs from 'node:fs';
import { expect, test } from '../testing/fixtures';
import { row, sleep, stageText, until, waitingRow } from '../testing/sandbox';

/** What the page holds for a gate, to replay a click that was drawn earlier. */
const drawnGate = async (box, agentId) => {
  const { gate } = await until(() =>
    JSON.parse(box.read('private/supervisor.json')).agents.find(
      (agent) => agent.row.agent_id === agentId && agent.gate,
    ),
  );
  return { agentId, gateId: gate.id, hash: gate.hash, answer: 'proceed', note: '' };
};
const send = (app, verb, click) =>
  app.page.evaluate(([name, request]) => window.agenticos[name](request), [verb, click]);

test('a double click decides one gate, even when the next appears at once', async ({ box, launch }) => {
  await box.start('AGENT-01', 3);
  const first = await box.gate('AGENT-01');
  const app = await launch();
  const proceed = app.card('AGENT-01').getByRole('button', { name: 'Proceed' });
  await proceed.click();
  await first.done;
  const second = await box.gate('AGENT-01', 'Next');
  await expect(app.card('AGENT-01')).toContainText(/needs you.*2\/3/);
  // A click as the gate appears, then the late second half of a double click.
  await app.page.mouse.down();
  await app.page.mouse.up();
  await sleep(700);
  await app.page.mouse.down({ clickCount: 2 });
  await app.page.mouse.up({ clickCount: 2 });
  await sleep(500);
  expect(second.code).toBeUndefined();
  await proceed.dblclick();
  expect((await second.done).json).toMatchObject({ action: 'advance', stage: 3 });
  expect(fs.readdirSync(box.file('private/decisions/agent-01'))).toHaveLength(2);
});

test('a stale, repeated or misdirected click is refused', async ({ box, launch }) => {
  box.seed([waitingRow('AGENT-01'), waitingRow('AGENT-02')]);
  const app = await launch();
  const [one, two] = [await drawnGate(box, 'AGENT-01'), await drawnGate(box, 'AGENT-02')];
  box.write('agents.json', [
    waitingRow('NEW'),
    waitingRow('AGENT-02', { updated_at: '2027-01-02T11:00:00Z' }),
    waitingRow('AGENT-01'),
  ]);
  box.write('outputs/agent-01-stage-1.md', stageText('Changed'));
  expect((await send(app, 'answer', one)).error).toContain('the output changed; look again');
  expect((await send(app, 'answer', { ...two, agentId: 'LATER' })).error).toContain('LATER has no open gate');
  expect((await send(app, 'answer', two)).ok).toBe(true);
  expect((await send(app, 'answer', two)).error).toContain('already has its decision');
  expect((await send(app, 'ask', { ...two, kind: 'review', ask: '', file: null })).error).toContain(
    'already has its decision',
  );
  await expect.poll(box.queue).toMatchObject([{ agent_id: 'AGENT-02', decision: 'proceed' }]);
  await box.start('LATER');
  expect((await (await box.gate('LATER', 'Work', '--timeout', '1')).done).json.action).toBe('waiting');
});

test('one entry is queued at a time; an unclaimed one gives way, and is sent again only on Resend', async ({
  box,
  launch,
}) => {
  box.seed([waitingRow('AGENT-01'), waitingRow('AGENT-02')]);
  const app = await launch();
  const queued = () => box.queue().map(({ agent_id }) => agent_id);
  await app.press('AGENT-01', 'Proceed');
  await app.press('AGENT-02', 'Proceed');
  await expect(app.card('AGENT-02')).toContainText('Proceed sent. Waiting for its turn');
  expect(queued()).toEqual(['AGENT-01']);
  await app.shiftClock(31_000);
  await expect.poll(queued).toEqual(['AGENT-02']);
  box.write('approval_queue.json', []);
  box.write('agents.json', [waitingRow('AGENT-01'), row('AGENT-02', { stage: 2 })]);
  await expect(app.card('AGENT-02')).toContainText('Proceed received');
  await expect(app.card('AGENT-01')).toContainText(/needs you.*did not collect/);
  expect(queued()).toEqual([]);
  await app.press('AGENT-01', 'Resend');
  await app.click('Send again');
  await expect.poll(queued).toEqual(['AGENT-01']);
});

test("a queue entry with no decision behind it is moved aside, and a stranger's is left", async ({ box, launch }) => {
  box.seed([waitingRow('AGENT-01')]);
  const entry = (agent_id) => ({
    agent_id,
    decision: 'proceed',
    reviewer_context: null,
    decided_at: '2027-01-01T00:00:00Z',
  });
  box.write('approval_queue.json', [entry('AGENT-01'), entry('STRANGER')]);
  const app = await launch();
  await expect(app.page.getByRole('alert')).toContainText('an entry for AGENT-01 that answers no open gate');
  expect(box.queue()).toEqual([entry('STRANGER')]);
});

test('erased, rolled-back, dismissed and reset rows, and an agent that walks past its gate', async ({
  box,
  launch,
}) => {
  const at = (minute) => ({ updated_at: `2027-01-02T10:0${minute}:00Z` });
  const [older, waiting, done] = [row('A', at(0)), waitingRow('A', at(1)), row('B', { status: 'complete' })];
  box.seed([waiting, done, waitingRow('C', { stage: 4, awaiting: null })]);
  const app = await launch();
  await expect(app.card('C')).toContainText(/3\/3.*wrote stage 4 of 3.*Proceed/);
  await app.press('B', 'Dismiss');
  await until(() => !box.row('B'));
  box.write('agents.json', [older, done]);
  await expect(app.card('A')).toContainText(/needs you.*older copy/);
  await expect(app.card('C')).toContainText(/needs you.*erased this row/);
  await expect(app.card('B')).toHaveCount(0);

  box.write('agents.json', [row('A', { stage: 2, ...at(2) })]);
  await expect(app.card('A')).toContainText('Left the gate at stage 1 without your approval');
  await box.start('WAITER');
  expect((await box.verb(['wait', 'WAITER', '--for', 'A:1', '--timeout', '1'])).action).toBe('waiting');
  box.write('agents.json', []);
  await expect(app.page.getByRole('article')).toHaveText([/WAITER/]);
  await app.click('History');
  await expect(app.page.getByRole('button', { name: /A · Stage 1.*Skipped/ })).toBeVisible();
});

test('a dead waiter is shown as gone, also after a restart, and its decision waits for it', async ({ box, launch }) => {
  await box.start('AGENT-01');
  const gate = await box.gate('AGENT-01');
  await expect.poll(() => gate.stderr).toContain('The Command Center is closed');
  let app = await launch();
  gate.child.kill('SIGKILL');
  await expect(app.card('AGENT-01')).toContainText('process gone');
  await app.press('AGENT-01', 'Proceed');
  await expect(app.card('AGENT-01')).toContainText('Proceed sent');
  await app.kill();
  app = await launch();
  await expect(app.card('AGENT-01')).toContainText(/process gone.*Proceed sent/);
  await expect(app.card('AGENT-01')).not.toContainText('received');
  expect((await box.verb(['start', 'AGENT-01', '--task', 'Other work', '--stages', '2'])).error).toContain(
    'has unfinished work',
  );
  expect(await box.verb(['gate', 'AGENT-01'])).toMatchObject({ action: 'advance', stage: 2 });
  await expect(app.card('AGENT-01')).toContainText('Proceed received');
});

test('an approval does not pass an output that changed after it, and a dependent keeps waiting', async ({
  box,
  launch,
}) => {
  await Promise.all([box.start('AGENT-01', 1), box.start('AGENT-02')]);
  const dependent = box.cli(['wait', 'AGENT-02', '--for', 'AGENT-01', '--json']);
  await (
    await box.gate('AGENT-01', 'Shown', '--timeout', '0')
  ).done;
  const app = await launch();
  await app.press('AGENT-01', 'Proceed');
  await expect(app.card('AGENT-01')).toContainText('Proceed sent');
  box.write('outputs/agent-01-stage-1.md', stageText('Swapped'));
  const resumed = box.cli(['gate', 'AGENT-01', '--json']);
  await expect(app.card('AGENT-01')).toContainText('needs you');
  await expect(app.pane()).toContainText('Swapped');
  expect([resumed.code, dependent.code]).toEqual([undefined, undefined]);
  await app.press('AGENT-01', 'Proceed');
  expect((await resumed.done).json.action).toBe('complete');
  expect((await dependent.done).json).toMatchObject({
    action: 'approved',
    outputs: [box.file('outputs/agent-01-stage-1.md')],
  });
});

test('an agent at work is not left behind by a new state folder, or by one click on Dismiss', async ({
  box,
  launch,
}) => {
  await box.start('AGENT-01');
  delete box.env.AGENTICOS_STATE_DIR;
  box.settings({ stateDir: box.state });
  const app = await launch();
  await app.click('Settings');
  await app.page.getByLabel('State folder').fill(box.tmp);
  await app.click('Save settings');
  await expect(app.page.getByRole('alert')).toContainText('AGENT-01 would wait unseen in the old state folder');
  await app.click('Agents');
  await app.select('AGENT-01');
  await app.click('Dismiss…');
  await expect(app.page.getByRole('dialog')).toContainText('With its card gone its run ends');
});
