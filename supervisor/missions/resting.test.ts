// An agent that waits for the operator holds no place, and after a while no process.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect } from 'vitest';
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
