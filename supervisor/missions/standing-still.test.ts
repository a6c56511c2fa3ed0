// A worker that rests, is paused or has spent its cap, and what the operator can do with it then.
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { oneGate } from '../../testing/mission';
import { aos, held, say, tool, work } from '../../testing/model';
import { range } from '../../testing/sandbox';
import { supervise } from '../../testing/supervised';
import { as, soon, start, test } from '../../testing/workers';

const A = as('A');
const agentId = 'A';
const gate = () => aos('gate', work('A', 'Done'));
const goOn = (app, note) => app.continueAgent({ agentId, workspace: '', backend: 'claude', note, fresh: false });

test('Missions says that it needs you or is paused, and it can be archived', async ({ scene }) => {
  const { model, app, launch } = scene;
  model.script(A, [start('A'), say('Which one?')]);
  await launch(['A']);
  await soon(() => app.card('A').worker === 'resting');
  expect(app.member('A').state).toBe('needs-you');
  await app.pauseAgent({ agentId });
  await soon(() => app.card('A').state === 'paused');
  expect(app.member('A').state).toBe('paused');
  await app.archive();
  await soon(() => !app.card('A'));
});

test('Stop at the gate of a paused agent takes no worker', async ({ scene: { model, app, launch } }) => {
  model.script(A, [start('A'), gate()]);
  await launch(['A']);
  await soon(() => app.card('A').gate);
  await app.pauseAgent({ agentId });
  await app.stop({ agentId, note: 'Not needed' });
  await soon(() => app.card('A').state === 'stopped' && app.member('A').state === 'halted');
  expect(model.requestsOf(A)).toHaveLength(2);
});

test('an agent that was dismissed while its mission was paused is not started again', async ({ scene }) => {
  const { model, app, launch } = scene;
  model.script(A, [start('A'), held().reply]);
  model.script(as('B'), [start('B'), held().reply]);
  await launch(['A', 'B']);
  await soon(() => model.requestsOf(A).length === 2);
  await app.pauseMission({ missionId: app.mission().id });
  await app.dismiss({ agentId, gateId: null });
  await app.resumeMission({ missionId: app.mission().id });
  await soon(() => app.card('B'));
  expect([app.member('A').state, model.requestsOf(A).length]).toEqual(['halted', 2]);
});

test('long messages that take several tellings all arrive', async ({ scene: { model, app, launch } }) => {
  model.script(A, [start('A'), say('Which one?')]);
  await launch(['A']);
  await soon(() => app.card('A').worker === 'resting');
  const parts = range(5).map((at) => `Part ${at} `);
  await Promise.all(parts.map((part) => app.sendMessage({ agentId, text: part.padEnd(7000, '.') })));
  await soon(() => parts.every((part) => model.timesTold(A, part) === 1) && app.card('A').worker === 'resting');
});

test('a reply that must wait for a free place says so', async ({ scene: { model, app, launch } }) => {
  model.script(A, [start('A'), say('Which one?'), gate()]);
  const busy = held();
  model.script(as('B'), [start('B'), busy.reply]);
  await launch(['A', 'B']);
  await soon(() => app.card('B'));
  await app.sendMessage({ agentId, text: 'The first' });
  await soon(() => app.card('A').warnings[0].includes('as soon as another worker'));
  busy.release(aos('gate', work('B', 'Done')));
  await soon(() => app.card('A').gate && !app.card('A').warnings.length);
});

test('a message that a killed worker had not saved is told again', async ({ scene }) => {
  const { box, model, app, launch } = scene;
  model.script(A, [start('A'), say('Which one?'), say('And then?'), ...range(3).map(() => held().reply)]);
  await launch(['A']);
  await soon(() => app.card('A').worker === 'resting');
  await app.sendMessage({ agentId, text: 'The first' });
  await soon(() => app.card('A').need.text === 'And then?' && app.card('A').worker === 'resting');
  const projects = path.join(box.env.CLAUDE_CONFIG_DIR, 'projects');
  const file = path.join(
    projects,
    fs.readdirSync(projects, { recursive: true }).find((name) => name.endsWith('.jsonl')),
  );
  const saved = fs.readFileSync(file);
  await app.sendMessage({ agentId, text: 'Then stop' });
  await soon(() => model.requestsOf(A).length === 4);
  await app.pauseAgent({ agentId });
  // As when the kill comes before the session's next write.
  fs.writeFileSync(file, saved);
  await app.resumeAgent({ agentId });
  await soon(() => model.requestsOf(A).length === 5);
  expect([model.timesTold(A, 'The first'), model.timesTold(A, 'Then stop')]).toEqual([1, 1]);
});

test('a reopened agent whose worker cannot start says so on its card', async ({ scene }) => {
  const { box, model, app, launch } = scene;
  model.script(A, [start('A'), gate()]);
  await launch(['A']);
  await app.decide('A');
  await soon(() => app.card('A').canReopen && app.card('A').worker === 'none');
  fs.renameSync(box.work, `${box.work}-moved`);
  await goOn(app, 'One more thing');
  await soon(() => app.member('A').state === 'halted');
  await soon(() => app.card('A').state === 'error' && app.card('A').canContinue);
});

test('a resumed conversation may spend what is left of its cap, and no more', async ({ scene }) => {
  const { model, app, launch } = scene;
  const idle = tool('Bash', { command: 'true' });
  model.script(A, [start('A'), idle, idle, say('Which one?'), ...range(20).map(() => idle)]);
  await launch(['A'], 'claude', { allow: ['Bash'], budget_usd: 0.6 });
  await soon(() => app.card('A').worker === 'resting');
  const each = app.member('A').costUsd / 4;
  await app.sendMessage({ agentId, text: 'The first' });
  await soon(() => app.card('A').need.cause === 'cap');
  expect(model.requestsOf(A)).toHaveLength(Math.ceil(0.6 / each));
  expect(app.member('A').costUsd).toBeCloseTo(each * model.requestsOf(A).length);
});

test('a message that is sent before the last approval still arrives', async ({ scene: { model, app, launch } }) => {
  const answering = held();
  const again = aos('gate', { agent_id: 'A' });
  model.script(A, [start('A'), gate(), answering.reply, again]);
  await launch(['A']);
  await soon(() => app.card('A').gate);
  await app.sendMessage({ agentId, text: 'Why so?' });
  await soon(() => model.requestsOf(A).length === 3);
  await app.sendMessage({ agentId, text: 'Never mind that' });
  await app.decide('A');
  answering.release(again);
  await soon(() => app.card('A').state === 'done' && app.card('A').worker === 'none');
  expect([model.timesTold(A, 'Never mind that'), app.card('A').unheard]).toEqual([1, 0]);
});

test('in auto mode, a gate holds and a message arrives', async ({ scene: { box, model, app, launch } }) => {
  const write = tool('Write', { file_path: path.join(box.work, 'early.md'), content: 'x' });
  model.script(A, [start('A'), gate(), write, aos('gate', { agent_id: 'A' })]);
  await launch(['A'], 'claude', { permission_mode: 'auto' });
  await soon(() => app.card('A').gate);
  await app.sendMessage({ agentId, text: 'Write it now' });
  await soon(() => model.requestsOf(A).length === 4);
  expect(model.resultsOf(A)[2]).toContain('the operator has not decided');
  expect([model.timesTold(A, 'Write it now'), fs.readdirSync(box.work)]).toEqual([1, []]);
});

test('a spent cap and a pause outlast the app, and each has a way out', async ({ scene }) => {
  const { box, model, app, launch } = scene;
  model.script(A, [start('A'), ...range(5).map(() => tool('Bash', { command: 'true' }))]);
  model.script(as('B'), [start('B'), held().reply]);
  await launch([], 'claude', { allow: ['Bash'], agents: [oneGate('A', { budget_usd: 0.1 }), oneGate('B')] });
  await soon(() => app.card('A').need.cause === 'cap' && model.requestsOf(as('B')).length === 2);
  await app.pauseAgent({ agentId: 'B' });
  await app.quit();

  const again = await supervise(box);
  const states = () => ['A', 'B'].map((id) => again.member(id).state).join();
  await soon(() => states() === 'needs-you,paused');
  const asked = model.requests.length;
  await again.stop({ agentId, note: '' });
  await again.takeBrief({ agentId: 'B' });
  await soon(() => states() === 'halted,manual');
  await goOn(again, 'Try again');
  await soon(() => again.card('A').need.cause === 'cap' && states() === 'needs-you,manual');
  expect([model.requests.length, again.card('A').unheard]).toEqual([asked, 1]);
  await again.archive();
  await again.quit();
});
