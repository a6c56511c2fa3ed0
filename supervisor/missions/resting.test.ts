// An agent that waits for the operator holds no place, and after a while no process.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect } from 'vitest';
import { transcriptOf } from '../../adapters/claude-code/transcript';
import { test } from '../../testing/each-runner';
import { makeRepository, oneGate } from '../../testing/mission';
import { held, work } from '../../testing/model';
import { dialectOf, RUNNERS } from '../../testing/runners';
import { sleep } from '../../testing/sandbox';
import { as, soon } from '../../testing/workers';

const stages = [1, 2].map((at) => ({ label: `Stage ${at}`, gate: true }));
const after = (when, reply) => ({ when, reply });
const rests = (scene, id) => soon(() => scene.app.card(id).worker === 'resting' && !scene.isRunning(id));

describe.each(RUNNERS)('%s', (runner) => {
  const { ours } = dialectOf(runner);

  test('rests at each gate, and each decision takes up the same conversation', async ({ scene }) => {
    const { box, models, launch, atGate, settings } = scene;
    makeRepository(box);
    settings.restMinutes = 0;
    const gate = (output) => ours('gate', work('A', output));
    const model = models.script(as('A'), runner, [
      ours('start', { agent_id: 'A' }),
      gate('First try.'),
      after('Say more.', gate('Second try.')),
      after('Approved.', gate('The work.')),
    ]);
    await launch([oneGate('A', { runner, stages })], { worktree: true });
    const first = await atGate('A');
    await rests(scene, 'A');
    expect(scene.app.card('A')).toMatchObject({ state: 'needs-you', warnings: [], gate: { id: first } });
    await scene.app.decide('A', 'send-back', 'Say more.');
    const second = await atGate('A', first);
    await rests(scene, 'A');

    await scene.restart();
    await scene.app.decide('A');
    await atGate('A', second);
    expect(model.told('First try.')).toBe(true);
    await rests(scene, 'A');
    await scene.app.decide('A');
    await soon(() => scene.app.card('A').state === 'done' && scene.app.card('A').worker === 'none');
    expect(scene.app.member('A').error).toBeNull();
  });
});

const { ours, run, say } = dialectOf('claude');
const start = (agent_id) => ours('start', { agent_id });
const gate = (id) => ours('gate', work(id, 'Done'));
const again = (agent_id) => ours('gate', { agent_id });
const QUEUED = { state: 'queued', warnings: [expect.stringContaining('as soon as another worker')] };

test('with one place, all reach their gates, and an answer waits for the one that works', async ({ scene }) => {
  const { app, models, launch, atGate, recordOf } = scene;
  const [inA, inB] = [held(), held()];
  const a = models.script(as('A'), 'claude', [start('A'), gate('A'), inA.reply]);
  const b = models.script(as('B'), 'claude', [start('B'), gate('B'), say('Because.'), again('B'), inB.reply]);
  models.script(as('C'), 'claude', [start('C'), gate('C')]);
  await launch([oneGate('A', { stages }), oneGate('B', { stages }), oneGate('C')], { parallel: 1 });
  for (const id of ['A', 'B', 'C']) await atGate(id);

  await app.decide('A');
  await soon(() => !a.steps.length);
  // Neither an answer in words nor the end of its work takes a place.
  await app.sendMessage({ agentId: 'B', text: 'Why?' });
  await soon(() => b.steps.length === 1 && recordOf('B').gate.waiter);
  await app.decide('C');
  await soon(() => app.card('C').state === 'done');
  await app.decide('B');
  await soon(() => app.card('B').state === 'queued');
  await sleep(1000);
  expect(app.card('B')).toMatchObject(QUEUED);
  expect([recordOf('B').row.stage, b.steps.length, app.member('B').state]).toEqual([1, 1, 'queued']);

  inA.release(gate('A'));
  await soon(() => !b.steps.length && app.card('B').state === 'working');
});

test('a permission request lends its place, and Allow runs nothing until it is back', async ({ scene }) => {
  const { box, app, models, launch, atGate } = scene;
  const inB = held();
  models.script(as('A'), 'claude', [start('A'), run('touch allowed'), gate('A')]);
  const b = models.script(as('B'), 'claude', [start('B'), inB.reply]);
  await launch([oneGate('A'), oneGate('B')], { parallel: 1 });
  await soon(() => !b.steps.length);
  await app.answerRequest({ agentId: 'A', requestId: app.card('A').requests[0].id, allow: true, note: '' });
  await soon(() => app.card('A').state === 'queued');
  await sleep(1000);
  expect(fs.readdirSync(box.work)).toEqual([]);
  inB.release(gate('B'));
  await atGate('A');
  expect(fs.readdirSync(box.work)).toEqual(['allowed']);
});

test('one that waits for its turn rests too, outlasts the app, and can be stopped', async ({ scene }) => {
  const { models, launch, atGate, settings } = scene;
  const a = models.script(as('A'), 'claude', [start('A'), gate('A'), after('Mind the gap.', gate('A'))]);
  models.script(as('B'), 'claude', [start('B'), gate('B')]);
  const c = models.script(as('C'), 'claude', [start('C'), held().reply]);
  await launch(
    ['A', 'B', 'C'].map((id) => oneGate(id, { stages })),
    { parallel: 1 },
  );
  const first = await atGate('A');
  await soon(() => !c.steps.length);
  await scene.app.decide('A', 'proceed', 'Mind the gap.');
  await scene.app.decide('B');
  settings.restMinutes = 0;
  await soon(() => !scene.isRunning('A') && !scene.isRunning('B') && scene.app.card('A').state === 'queued');
  await scene.app.stop({ agentId: 'B', note: '' });
  await soon(() => scene.app.member('B').state === 'halted');
  expect(a.steps).toHaveLength(1);

  await scene.restart();
  await scene.app.resumeMission({ missionId: scene.app.mission().id });
  await atGate('A', first);
});

test('a message wakes it at its gate, and so does a decision too long to open a turn', async ({ scene }) => {
  const { app, models, launch, atGate, settings } = scene;
  settings.restMinutes = 0;
  const note = `${'Again. '.repeat(1400)}The end of the note.`;
  const model = models.script(as('A'), 'claude', [
    start('A'),
    gate('A'),
    after('Why?', again('A')),
    again('A'),
    after('The end of the note.', gate('A')),
  ]);
  await launch([oneGate('A')]);
  const first = await atGate('A');
  await rests(scene, 'A');
  await app.sendMessage({ agentId: 'A', text: 'Why?' });
  await soon(() => model.steps.length === 2);
  await rests(scene, 'A');
  expect(app.card('A').gate.id).toBe(first);
  await app.decide('A', 'send-back', note);
  await atGate('A', first);
});

test('one with work in the background keeps its process until that ends', async ({ scene }) => {
  const { box, models, launch, atGate, settings } = scene;
  settings.restMinutes = 0;
  const serve = run('until [ -f enough ]; do sleep 0.2; done');
  models.script(as('A'), 'claude', [
    start('A'),
    { ...serve, input: { ...serve.input, run_in_background: true } },
    gate('A'),
  ]);
  await launch([oneGate('A')], { allow: ['Bash'] });
  await atGate('A');
  await sleep(6000);
  expect(scene.isRunning('A')).toBe(true);
  box.write(path.join(box.work, 'enough'), '');
  await rests(scene, 'A');
});

test('it keeps its place while its checks run', async ({ scene: { box, app, models, launch, atGate } }) => {
  for (const id of ['A', 'B']) models.script(as(id), 'claude', [start(id), gate(id)]);
  const checked = [{ label: 'Checked', run: 'until [ -f enough ]; do sleep 0.2; done' }];
  await launch([oneGate('A', { stages: checked }), oneGate('B')], { parallel: 1 });
  await soon(() => app.card('A').state === 'checking');
  await sleep(1000);
  expect(app.member('B').state).toBe('queued');
  box.write(path.join(box.work, 'enough'), '');
  await atGate('B');
  await expect(app.archive()).rejects.toThrow('still at work');
});

test('one that a message woke does not rest while it answers', async ({ scene }) => {
  const { app, models, launch, atGate, settings } = scene;
  settings.restMinutes = 0;
  const answering = held();
  const model = models.script(as('A'), 'claude', [start('A'), gate('A'), answering.reply]);
  await launch([oneGate('A')]);
  await atGate('A');
  await rests(scene, 'A');
  await app.sendMessage({ agentId: 'A', text: 'Why?' });
  await soon(() => !model.steps.length);
  await sleep(7000);
  expect(app.card('A').worker).toBe('running');
  answering.release(again('A'));
  await rests(scene, 'A');
});

test("an approval's note outlasts a pause in the wait for other work", async ({ scene }) => {
  const { app, models, launch, atGate, recordOf } = scene;
  const next = held();
  const a = models.script(as('A'), 'claude', [start('A'), gate('A'), next.reply]);
  models.script(as('B'), 'claude', [start('B'), gate('B')]);
  await launch([oneGate('A', { stages: [stages[0], { ...stages[1], after: ['B'] }] }), oneGate('B')]);
  for (const id of ['A', 'B']) await atGate(id);
  await app.decide('A', 'proceed', 'Mind the gap.');
  await soon(() => recordOf('A').waitingFor);
  await app.pauseAgent({ agentId: 'A' });
  await app.decide('B');
  await app.resumeAgent({ agentId: 'A' });
  await soon(() => !a.steps.length);
  expect(a.told('Mind the gap.')).toBe(true);
});

test('the note of a decision that a Stop overtook goes to whoever continues', async ({ scene }) => {
  const { box, app, models, launch, atGate } = scene;
  const inB = held();
  const a = models.script(as('A'), 'claude', [start('A'), gate('A'), held().reply]);
  const b = models.script(as('B'), 'claude', [start('B'), inB.reply]);
  await launch([oneGate('A'), oneGate('B')], { parallel: 1 });
  await atGate('A');
  await soon(() => !b.steps.length);
  await app.decide('A', 'send-back', 'Mind the gap.');
  await app.stop({ agentId: 'A', note: '' });
  await soon(() => app.member('A').state === 'halted' && !scene.isRunning('A'));
  inB.release(gate('B'));
  await app.continueAgent({ agentId: 'A', workspace: box.work, backend: 'claude', note: '', fresh: false });
  await soon(() => !a.steps.length);
  expect(a.told('Mind the gap.')).toBe(true);
});

test('it is told that it was sent back, though newer work comes first and its worktree is gone', async ({ scene }) => {
  const { box, app, models, launch, atGate, settings, folderOf } = scene;
  makeRepository(box);
  settings.restMinutes = 0;
  models.script(as('B'), 'claude', [start('B'), run('echo 1 > b'), gate('B'), run('echo 2 > b'), gate('B')]);
  const a = models.script(as('A'), 'claude', [start('A'), run('echo 1 > a'), gate('A'), again('A'), held().reply]);
  await launch([oneGate('B'), oneGate('A', { after: ['B'] })], { worktree: true, allow: ['Bash'] });
  await atGate('B');
  await rests(scene, 'B');
  await app.decide('B');
  await atGate('A');
  await app.continueAgent({ agentId: 'B', workspace: box.work, backend: 'claude', note: 'Once more.', fresh: false });
  await atGate('B');
  await rests(scene, 'B');
  await app.decide('B');
  await soon(() => app.card('A').canCatchUp);
  await rests(scene, 'A');
  await app.bringUpToDate({ missionId: app.mission().id, agentId: 'A' });
  fs.rmSync(folderOf('A'), { recursive: true });
  await app.decide('A', 'send-back', 'Mind the gap.');
  await soon(() => !a.steps.length);
  expect([a.told('Not approved.'), a.told('Mind the gap.')]).toEqual([true, true]);
  expect(['a', 'b'].map((name) => fs.readFileSync(path.join(folderOf('A'), name), 'utf8'))).toEqual(['1\n', '2\n']);
});

test('a last approval and a time limit wake nobody, and History says so', async ({ scene }) => {
  const { box, app, models, launch, atGate, settings } = scene;
  settings.restMinutes = 0;
  for (const id of ['A', 'B']) models.script(as(id), 'claude', [start(id), gate(id)]);
  await launch([oneGate('A'), oneGate('B', { stages: [{ label: 'Checked', run: 'test ! -f broken' }] })]);
  for (const id of ['A', 'B']) await atGate(id).then(() => rests(scene, id));
  box.write(path.join(box.work, 'broken'), '');
  await app.rerunChecks(app.gateOf('B'));
  await soon(() => app.card('B').state === 'needs-you' && app.card('B').gate.checks[0].state === 'failed');

  await app.decide('A');
  settings.gateLimitMinutes = 0.01;
  await soon(() => app.card('A').state === 'done' && app.card('B').errorCode === 'ApprovalTimeout');
  expect([app.card('A').received, app.card('B').canContinue]).toEqual([null, true]);
  const { entries } = await app.searchHistory({ query: '', cursor: null, deep: false });
  expect(entries.map(({ outcome }) => outcome)).toEqual(['applied', 'applied']);
});

test('a decision reaches one whose conversation was deleted, and one that was paused and resumed', async ({
  scene,
}) => {
  const { app, models, launch, atGate, settings, recordOf } = scene;
  settings.restMinutes = 0;
  const a = models.script(as('A'), 'claude', [start('A'), gate('A'), start('A'), again('A'), held().reply]);
  const b = models.script(as('B'), 'claude', [start('B'), gate('B'), held().reply]);
  await launch([oneGate('A'), oneGate('B')]);
  for (const id of ['A', 'B']) await atGate(id).then(() => rests(scene, id));
  fs.rmSync(transcriptOf(recordOf('A').conversation.session));
  await app.pauseAgent({ agentId: 'B' });
  await app.resumeAgent({ agentId: 'B' });
  await soon(() => app.card('B').worker === 'resting' && app.card('B').state === 'needs-you');
  for (const id of ['A', 'B']) await app.decide(id, 'send-back', 'Mind the gap.');
  await soon(() => !a.steps.length && !b.steps.length);
  expect([a.told('Mind the gap.'), b.told('Mind the gap.')]).toEqual([true, true]);
});
