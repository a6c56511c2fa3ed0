import fs from 'node:fs';
import path from 'node:path';
import { expect, vi } from 'vitest';
import { stage } from '../../agent/operations/steps';
import { reopen } from '../../shared/record-steps';
import { changeAssignment, readAssignment } from '../../state/assignments';
import { changeRecord } from '../../state/records';
import { launchByHand, twoGates } from '../../testing/by-hand';
import { test } from '../../testing/each-sandbox';
import { commitFiles, makeRepository, oneGate } from '../../testing/mission';
import { work } from '../../testing/model';
import { until } from '../../testing/sandbox';
import { supervise } from '../../testing/supervised';

vi.setConfig({ testTimeout: 90_000 });

const soon = (check) => until(check, 30_000);
const gated = (after) => ({ label: 'Work', gate: true, after });
const waiter = (id, after, fields) => oneGate(id, { stages: [gated(), gated(after)], ...fields });
const read = (agent, file) => fs.readFileSync(path.join(agent.dir, file), 'utf8');
const filesIn = (diff) => [...diff.matchAll(/^\+\+\+ b\/(.*)/gm)].map(([, file]) => file);
const which = (app, agentId) => ({ missionId: app.mission().id, agentId });
const endStage = (agent, id) => stage(agent.context, work(id, 'Done'));
const released = (agent) => agent.hear(AbortSignal.timeout(30_000));

async function redo(mission, agent, id, files) {
  await changeRecord(agent.context.folder, id, (record) => reopen(record, 'Again'));
  await (await mission.agent(id)).decided(files);
}

test('two agents build on earlier stages of each other, and each gate lands once', async ({ box, app }) => {
  const git = makeRepository(box);
  const agents = [waiter('A', ['B:1'], { owns: ['a*'] }), waiter('B', ['A'], { owns: ['*', '!a*'] })];
  const mission = await launchByHand(box, app, agents);
  const [a, b] = [await mission.agent('A'), await mission.agent('B')];
  await a.decided({ a1: '1\n' });
  expect((await a.hear()).action).toBe('waiting');
  await expect(a.submit()).rejects.toThrow('A cannot work on stage 2');
  await expect(endStage(a, 'A')).rejects.toThrow('A cannot work on stage 2');
  await soon(() => app.card('A').state === 'waiting' && app.member('A').state === 'blocked');

  await expect(b.submit({ a9: 'x\n' })).rejects.toThrow('do not own: a9');
  await b.decided({ a9: null, refused: 'no\n' }, 'send-back');
  await b.decided({ refused: null, b1: '1\n' });
  expect(await released(a)).toMatchObject({
    action: 'advance',
    approved_work: [{ title: 'B, stage 1', text: expect.stringContaining('Work of B') }],
  });
  expect([read(a, 'a1'), read(a, 'b1'), a.git('status', '--porcelain')]).toEqual(['1\n', '1\n', '']);
  expect(filesIn(await a.decided({ a2: '2\n' }))).toEqual(['a2']);
  await released(b);
  expect(read(b, 'a2')).toBe('2\n');
  expect(filesIn(await b.decided({ b2: '2\n' }))).toEqual(['b2']);
  await app.merge();
  expect(git('log', '--reverse', '--format=', '--name-only').split(/\s+/)).toEqual([
    'README.md',
    'a1',
    'b1',
    'a2',
    'b2',
  ]);
  await app.archive();
  expect(git('worktree', 'list').split('\n')).toHaveLength(1);
});

test('unapproved work comes along, is shown at the next gate, and is kept by Archive', async ({ box, app }) => {
  makeRepository(box);
  const b0 = oneGate('B', { stages: [{ label: 'Sketch' }, gated(['A'])] });
  const mission = await launchByHand(box, app, [oneGate('A'), b0]);
  const b = await mission.agent('B');
  b.write({ sketch: 'mine\n' });
  expect((await endStage(b, 'B')).action).toBe('waiting');
  await soon(() => app.card('B').need?.text === 'It cannot go on without A, which is not running in any terminal.');
  await (await mission.agent('A')).decided({ a: 'a\n' });
  await released(b);
  expect([read(b, 'a'), filesIn(await b.submit())]).toEqual(['a\n', ['sketch']]);
  await app.decide('B', 'stop');
  await b.hear();
  await app.checkUp();
  const file = path.join(b.dir, 'sketch');
  await app.archive();
  expect(fs.readFileSync(file, 'utf8')).toBe('mine\n');
});

test('a conflict with its own approved work is resolved by the agent, at a gate', async ({ box, app }) => {
  const git = makeRepository(box, { list: 'start\n' });
  const b0 = oneGate('B', { stages: [gated(), { label: 'Join', after: ['A'] }, gated()] });
  const mission = await launchByHand(box, app, [oneGate('A'), b0]);
  const b = await mission.agent('B');
  await b.decided({ list: 'b\n', b: 'b\n' });
  await (await mission.agent('A')).decided({ list: 'a\n' });
  expect((await released(b)).message).toMatch(/remove the markers:\s+```text\nlist/);
  await expect(endStage(b, 'B')).rejects.toThrow("needs the operator's approval");
  await expect(b.submit()).rejects.toThrow('Conflict markers');
  expect(filesIn(await b.decided({ list: 'a\nb\n' }))).toEqual(['b', 'list']);
  await app.merge();
  expect([git('show', 'main:list', 'main:b'), git('rev-list', '--count', 'main')]).toEqual(['a\nb\nb', '3']);
});

test('a conflict among the awaited work needs the operator, and its resolution ends the wait', async ({ box, app }) => {
  const git = makeRepository(box, { list: 'start\n' });
  const mission = await launchByHand(box, app, [oneGate('A'), oneGate('B'), waiter('C', ['A', 'B'])]);
  const c = await mission.agent('C');
  await c.decided({ c: 'c\n' });
  await (await mission.agent('A')).decided({ list: 'a\n' });
  await (await mission.agent('B')).decided({ list: 'b\n' });
  await soon(() => app.card('C').need?.text.includes('B conflicts in list with A'));
  await app.askToResolve(which(app, 'B'));
  await (await mission.agent('B')).decided({ list: 'both\n' });
  await released(c);
  expect([read(c, 'list'), filesIn(await c.decided({ c: 'c2\n' }))]).toEqual(['both\n', ['c']]);
  await app.merge({ squash: true });
  expect(git('show', 'main:list', 'main:c')).toBe('both\nc2');
});

test('a move that fails can be tried again, and one cut short is finished by the next app', async ({ box }) => {
  makeRepository(box);
  let app = await supervise(box);
  const mission = await launchByHand(box, app, [oneGate('A'), waiter('B', ['A'])]);
  const [a, b] = [await mission.agent('A'), await mission.agent('B')];
  await b.decided({ b: 'b\n' });
  await a.submit({ a: 'a\n' });
  await app.decide('A');
  fs.renameSync(box.work, `${box.work}-away`);
  await a.hear();
  await soon(() => app.member('B').canRetry && app.card('B').state === 'needs-you');
  fs.renameSync(`${box.work}-away`, box.work);
  await app.bringUpToDate(which(app, 'B'));
  const { folder } = b.context;
  await soon(() => readAssignment(folder, 'B').inputs.stage === 2 && !readAssignment(folder, 'B').worktree.next);
  await app.quit();

  changeAssignment(folder, 'B', { worktree: { ...readAssignment(folder, 'B').worktree, next: 'switch' } });
  b.write({ a: null, b: 'half' });
  expect((await b.hear()).action).toBe('waiting');
  app = await supervise(box);
  try {
    expect((await released(b)).action).toBe('advance');
    expect([read(b, 'a'), read(b, 'b')]).toEqual(['a\n', 'b\n']);
  } finally {
    await app.quit();
  }
});

test('agents with and without worktrees see the approved work of each other', async ({ box, app }) => {
  const git = makeRepository(box);
  const mission = await launchByHand(box, app, [
    oneGate('A'),
    oneGate('NOTES', { worktree: false, after: ['A'], owns: ['notes.md'] }),
    oneGate('C', { after: ['NOTES'] }),
  ]);
  const a = await mission.agent('A');
  await a.decided({ a: 'a\n' });
  const notes = await mission.agent('NOTES');
  const [, copy] = /copy at (.*)\. Do not/.exec(await app.takeBrief({ agentId: 'NOTES' }));
  expect([read({ dir: copy }, 'a'), git('status', '--porcelain')]).toEqual(['a\n', '']);
  await notes.decided({ 'notes.md': 'n\n', other: 'mine\n' });
  const c = await mission.agent('C');
  expect(await app.takeBrief({ agentId: 'C' })).toMatch(/NOTES worked in .*```text\nnotes.md\n```/s);
  expect(read(c, 'a')).toBe('a\n');
  await c.decided();

  await redo(mission, a, 'A', { a: 'newer\n' });
  await soon(() => app.card('NOTES').canCatchUp);
  await app.bringUpToDate(which(app, 'NOTES'));
  await (await mission.agent('NOTES')).decided();
  expect(read({ dir: copy }, 'a')).toBe('newer\n');
  await soon(() => app.member('C').behind.includes('NOTES'));
  await app.bringUpToDate(which(app, 'C'));
  await (await mission.agent('C')).decided();
  expect(read(c, 'a')).toBe('newer\n');
  await app.archive();
  expect(fs.existsSync(copy)).toBe(false);
});

test('dependents of redone work are marked, and catch up when finished, at work or at a gate', async ({ box, app }) => {
  const git = makeRepository(box);
  const after = ['A'];
  const agents = [oneGate('A'), oneGate('DONE', { after }), oneGate('BUSY', { after }), twoGates('GATE', { after })];
  const mission = await launchByHand(box, app, agents);
  const a = await mission.agent('A');
  await a.decided({ a: 'old\n' });
  const [done, busy, gate] = [await mission.agent('DONE'), await mission.agent('BUSY'), await mission.agent('GATE')];
  await done.decided({ done: '1\n' });
  await app.merge();
  await expect(app.bringUpToDate(which(app, 'DONE'))).rejects.toThrow('already has the latest');
  busy.write({ busy: '1\n' });
  await gate.submit({ gate: '1\n' });
  await redo(mission, a, 'A', { a: 'new\n' });
  for (const id of ['DONE', 'BUSY', 'GATE']) {
    await soon(() => app.card(id).warnings.includes('Built on older work of A.'));
    await Promise.all([app.bringUpToDate(which(app, id)), app.bringUpToDate(which(app, id))]);
  }

  await app.takeBrief({ agentId: 'DONE' });
  expect((await done.start()).message).toContain('newly approved work of A');
  expect([read(done, 'a'), read(busy, 'a'), read(gate, 'a')]).toEqual(['new\n', 'old\n', 'old\n']);
  expect(filesIn(await done.decided({ done2: '2\n' }))).toEqual(['done2']);
  await soon(() => readAssignment(done.context.folder, 'DONE').inputs.news === '');
  await released(busy);
  expect([read(busy, 'a'), filesIn(await busy.decided())]).toEqual(['new\n', ['busy']]);
  await app.decide('GATE');
  await released(gate);
  expect([read(gate, 'a'), filesIn(await gate.decided({ gate2: '2\n' }))]).toEqual(['new\n', ['gate2']]);
  expect(app.mission().members.flatMap(({ behind }) => behind)).toEqual([]);
  await app.merge();
  const landed = git('log', '--format=', '--name-only').split(/\s+/).toSorted();
  expect(landed).toEqual(['README.md', 'a', 'a', 'busy', 'done', 'done2', 'gate', 'gate2']);
});

test('a dependent catches up with work that was reworked on the newer code of a branch', async ({ box, app }) => {
  const git = makeRepository(box, { list: 'start\n' });
  const mission = await launchByHand(box, app, [oneGate('A'), oneGate('B', { after: ['A'] })]);
  await (await mission.agent('A')).decided({ list: 'a\n' });
  await (await mission.agent('B')).decided({ b: 'b\n' });
  commitFiles(box, { list: 'mine\n' });
  await expect(app.merge()).rejects.toThrow('A conflicts');
  await app.askToResolve(which(app, 'A'));
  await (await mission.agent('A')).decided({ list: 'both\n' });
  await app.bringUpToDate(which(app, 'B'));
  const b = await mission.agent('B');
  expect([read(b, 'list'), filesIn(await b.decided({ b2: 'b\n' }))]).toEqual(['both\n', ['b2']]);
  await app.merge({ squash: true });
  expect([git('show', 'main:list', 'main:b', 'main:b2'), git('rev-list', '--count', 'main')]).toEqual([
    'both\nb\nb',
    '4',
  ]);
});
