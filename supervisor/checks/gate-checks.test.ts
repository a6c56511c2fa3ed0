// Checks at a gate, with real commands on the real supervisor.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { callsOf } from '../../shared/attention';
import { NO_SETTINGS } from '../../shared/projects';
import { learnProject, saveProject } from '../../state/projects';
import { actAs, launchByHand } from '../../testing/by-hand';
import { test as base } from '../../testing/each-sandbox';
import { isRunning, makeRepository, oneGate } from '../../testing/mission';
import { work } from '../../testing/model';
import { gate } from '../../agent/operations/gate';
import { until } from '../../testing/sandbox';
import { supervise } from '../../testing/supervised';

const test = base.skipIf(process.platform === 'win32');
const soon = (check) => until(check, 40_000);
const evidence = (app, agentId = 'A') => app.readPane({ agentId }).evidence;
const states = (app, id = 'A') =>
  app
    .card(id)
    .gate.checks.map(({ state }) => state)
    .join();
const settled = (app, id = 'A') => soon(() => app.card(id).state === 'needs-you' && evidence(app, id));
const linesOf = (box, name) => fs.readFileSync(path.join(box.home, name), 'utf8').trim().split('\n');
/** Notes the process that it leaves in the background, and runs until it is let go. */
const HELD = 'sleep 600 & echo $! >> ~/pids; echo began; until [ -e ~/go ]; do sleep 0.05; done';
const pids = (box, count) => soon(() => linesOf(box, 'pids').filter(Boolean).length === count && linesOf(box, 'pids'));

/** Each agent is at a gate with these checks. */
async function atGates(box, app, stage, ids = ['A']) {
  makeRepository(box);
  const mission = await launchByHand(
    box,
    app,
    ids.map((id) => oneGate(id, { stages: [{ label: 'Work', retries: 0, ...stage }] })),
  );
  const agents = [];
  for (const id of ids) {
    agents.push(await mission.agent(id));
    await agents.at(-1).submit({ [id]: 'new\n' });
    await soon(() => app.card(id).gate);
  }
  return agents;
}

test("checks pass in the agent's folder, without our key, and leave no process", async ({ box, app }) => {
  process.env.ANTHROPIC_API_KEY = 'sk-ours';
  box.write(path.join(box.home, 'go'), '');
  await atGates(box, app, { run: ['cat A', 'env > ~/env', HELD] });
  const { checks, changedAfter } = await settled(app);
  expect([states(app), changedAfter, app.readCheckLog({ log: checks[0].log })]).toEqual([
    'passed,passed,passed',
    [],
    'new\n',
  ]);
  expect(linesOf(box, 'env').join()).not.toContain('sk-ours');
  expect((await pids(box, 1)).filter(isRunning)).toEqual([]);
  await app.decide('A');
});

test('a failure goes back unannounced while retries are left, and then needs the operator', async ({ box }) => {
  const told = new Map();
  const app = await supervise(box, {
    onChange: ({ cards }) => cards.flatMap(callsOf).forEach((call) => told.set(call.key, call)),
  });
  const [a] = await atGates(box, app, { run: 'echo "not ok 1 - sums"; exit 3', retries: 2 });
  for (const attempt of ['second', 'third']) {
    expect(await a.hear(AbortSignal.timeout(40_000))).toMatchObject({
      action: 'redo',
      note: expect.stringMatching(/not ok 1 - sums\s+\(failed: exit 3/),
    });
    expect(told.size).toBe(0);
    await a.submit({ A: attempt });
  }
  await settled(app);
  await soon(() => told.size === 1);
  expect(app.card('A').gate.answers).toEqual(['redo', 'override', 'stop']);
  await expect(app.decide('A')).rejects.toThrow('look again');
  await app.decide('A', 'override');
  const file = path.join(box.tmp, 'history.md');
  await app.exportHistory({ format: 'md', query: '', deep: false, file });
  expect(fs.readFileSync(file, 'utf8')).toMatch(
    /Proceed anyway.*### Evidence\s+```.*not ok 1 - sums(.*: Sent back by a failed check){2}/s,
  );
  await app.quit();
});

test('checks are cancelled and run again, twice, and only Proceed anyway passes them', async ({ box, app }) => {
  await atGates(box, app, { run: ['true', HELD, 'true'] });
  await pids(box, 1);
  await soon(
    () =>
      states(app) === 'passed,running,queued' && app.readCheckLog({ log: evidence(app).checks[1].log }) === 'began\n',
  );
  expect(app.card('A')).toMatchObject({ state: 'checking', gate: { answers: ['override', 'send-back', 'stop'] } });
  expect(() => app.rerunChecks(app.gateOf('A'))).toThrow('running already');
  app.cancelChecks(app.gateOf('A'));
  app.rerunChecks(app.gateOf('A'));
  const both = await pids(box, 2);
  expect(both.map(isRunning)).toEqual([false, true]);
  app.cancelChecks(app.gateOf('A'));
  app.cancelChecks(app.gateOf('A'));
  await soon(() => states(app) === 'passed,cancelled,cancelled' && !both.some(isRunning));
  await expect(app.decide('A')).rejects.toThrow('look again');
  box.write(path.join(box.home, 'go'), '');
  app.rerunChecks(app.gateOf('A'));
  await soon(() => states(app) === 'passed,passed,passed');
  await app.decide('A');
});

test('a check that the app left unfinished runs again, and a decision ends it', async ({ box }) => {
  const first = await supervise(box);
  await atGates(box, first, { run: HELD });
  const [before] = await pids(box, 1);
  await first.quit();
  expect(isRunning(before)).toBe(false);
  const app = await supervise(box);
  const [, after] = await pids(box, 2);
  await app.decide('A', 'override');
  await soon(() => !isRunning(after));
  await app.quit();
});

test('only so many run at once, and one that waits can be cancelled and queued again', async ({ box }) => {
  const app = await supervise(box, { settings: { parallelChecks: 1 } });
  await atGates(box, app, { run: HELD }, ['A', 'B', 'C']);
  await pids(box, 1);
  await soon(() => ['A', 'B', 'C'].map((id) => states(app, id)).join() === 'running,queued,queued');
  app.cancelChecks(app.gateOf('B'));
  app.cancelChecks(app.gateOf('A'));
  await soon(() => states(app, 'C') === 'running');
  app.rerunChecks(app.gateOf('B'));
  expect((await pids(box, 2)).map(isRunning)).toEqual([false, true]);
  box.write(path.join(box.home, 'go'), '');
  await soon(() => states(app, 'B') === 'passed');
  await app.quit();
});

test('a check that floods, is missing, reads its input or edits files gets a plain result', async ({ box, app }) => {
  await atGates(box, app, { run: ['yes', 'no-such-program', 'cat', 'echo more >> README.md'] });
  const { checks, changedAfter } = await settled(app);
  expect(checks.map(({ state, why }) => [state, why])).toEqual([
    ['failed', expect.stringContaining('printed more than 64 MB')],
    ['failed', 'a command was not found (exit 127)'],
    ['passed', null],
    ['passed', null],
  ]);
  expect(app.readCheckLog({ log: checks[0].log }).length).toBeLessThan(1 << 20);
  expect([changedAfter, app.card('A').warnings.join()]).toEqual([['README.md'], expect.stringContaining('README.md')]);
});

test('a check that hangs is stopped, even if it ignores the request, and the next one runs', async ({ box }) => {
  const app = await supervise(box, { settings: { checkMinutes: 0.05 } });
  await atGates(box, app, { run: [`trap '' TERM; ${HELD}`, 'true'] });
  expect((await settled(app)).checks).toMatchObject([
    { why: expect.stringContaining('did not finish in') },
    { state: 'passed' },
  ]);
  expect((await pids(box, 1)).filter(isRunning)).toEqual([]);
  await app.quit();
});

test("a project's saved checks apply to a terminal session in it, and to no other", async ({ box, app }) => {
  const [saved, other, taught] = ['saved', 'other', 'taught'].map((name) => path.join(box.dir, name));
  for (const dir of [saved, other, taught]) makeRepository(box, { 'src/a': 'a\n' }, dir);
  saveProject(saved, { ...NO_SETTINGS, run: ['cat src/a'] });
  learnProject({ workspace: taught, agents: [{ stages: [{ run: 'true' }] }] });
  const places = { A: path.join(saved, 'src'), B: other, C: taught };
  for (const [id, cwd] of Object.entries(places)) {
    const agent = actAs(box, id, cwd);
    await agent.start({ task: 'Work', total_stages: 1 });
    await gate(agent.context, work(id, 'Done'));
    await settled(app, id);
  }
  expect(Object.keys(places).map((id) => states(app, id))).toEqual(['passed', '', '']);
});

test('a guard waits for an expected check, is replaced if it dies, and ends with the app', async ({ box, app }) => {
  const guards = () =>
    execFileSync('ps', ['-axww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' })
      .split('\n')
      .map((line) => line.trim().split(/\s+/))
      .filter((words) => words[1] === String(process.pid) && words.at(-1).endsWith('worker-guard.cjs'))
      .map(([pid]) => Number(pid));
  makeRepository(box);
  const stages = [{ label: 'Work', retries: 0, run: ['cat A; echo $PPID >> ~/guards'] }];
  const a = await (await launchByHand(box, app, [oneGate('A', { stages })])).agent('A');
  async function throughGate(A) {
    await a.submit({ A });
    const [{ log }] = (await settled(app)).checks;
    expect(app.readCheckLog({ log })).toBe(A);
    await app.decide('A', 'send-back');
    await a.hear();
    return soon(() => guards()[0]);
  }
  const first = await soon(() => guards()[0]);
  const second = await throughGate('first\n');
  expect(linesOf(box, 'guards')).toEqual([String(first)]);
  process.kill(second, 'SIGKILL');
  await soon(() => !isRunning(second));
  await throughGate('second\n');
  await app.quit();
  await soon(() => !guards().length);
});
