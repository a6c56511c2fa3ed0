// Waits that nothing would end, and approvals that outlast the app.
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { keyOf } from '../shared/names';
import { test } from '../testing/each-sandbox';
import { startMcp } from '../testing/mcp';
import { makeRepository } from '../testing/mission';
import { row, sleep, stageText, until, waitingRow } from '../testing/sandbox';
import { supervise } from '../testing/supervised';
import { systemClock } from './clock';

const waitFor = (box, id, other) => box.cli(['wait', id, '--for', other, '--json']);

test('a wait for nobody, and two agents that wait for each other, need the operator', async ({ box }) => {
  let ahead = 0;
  const app = await supervise(box, { clock: { ...systemClock, now: () => Date.now() + ahead } });
  for (const id of ['A', 'B', 'C', 'D']) await box.start(id);
  for (const [id, other] of ['AB', 'BA', 'CZ', 'DA']) waitFor(box, id, other);
  const causes = () => app.supervisor.cards.map(({ need, state }) => need?.cause ?? state).join();
  await until(() => causes() === 'waits-in-a-circle,waits-in-a-circle,waiting,waiting');
  expect(app.card('A')).toMatchObject({
    canStop: true,
    need: { text: 'It waits for B, which cannot get there until A does.' },
  });
  ahead = 20_000;
  await until(() => app.card('C').need.text.includes('no agent of that name'));
  await box.start('Z');
  await until(() => app.card('C').state === 'waiting');
  await app.quit();
});

test('work that failed or was abandoned earlier, was dismissed, or is in another project is not waited for', async ({
  box,
  app,
}) => {
  const passStage = async (id, cwd = box.work) => {
    await box.verb(['start', id, '--task', 'Old', '--stages', '3'], { cwd });
    await box.verb(['stage', id, '--output', '-'], { input: stageText('Old work'), cwd });
  };
  await Promise.all([passStage('FAILED'), passStage('LEFT'), passStage('LIVE'), passStage('DISMISSED')]);
  await box.verb(['fail', 'FAILED', 'Broken: it went wrong']);
  const file = `private/agents/${keyOf('LEFT')}.json`;
  const left = JSON.parse(box.read(file));
  box.write(file, { ...left, owner: { ...left.owner, process: { pid: 2 ** 30, born: '1' } } });
  await sleep(2000);
  await box.start('W');
  await passStage('ELSEWHERE', box.tmp);
  await app.dismiss({ agentId: 'DISMISSED', gateId: null });
  const approved = [];
  for (const id of ['FAILED', 'LEFT', 'LIVE', 'DISMISSED', 'ELSEWHERE']) {
    const { action } = await box.verb(['wait', 'W', '--for', `${id}:1`, '--timeout', '0']);
    if (action !== 'waiting') approved.push(id);
  }
  expect(approved).toEqual(['LIVE']);
});

test('a project is a repository with all its worktrees and folders, or a start folder and what is below it', async ({
  box,
}) => {
  const git = makeRepository(box, { 'src/a.js': '' });
  git('worktree', 'add', '-q', path.join(box.dir, 'linked'));
  fs.mkdirSync(path.join(box.tmp, 'below'));
  const stays = async (id, first, second) => {
    const from = (dir, session) => ({ cwd: path.join(box.dir, dir), env: { CLAUDE_CODE_SESSION_ID: session } });
    await box.verb(['start', id, '--task', 'Work', '--stages', '2'], from(first, 'one'));
    const { error } = await box.verb(['start', id], from(second, 'two'));
    return !error?.includes('another project');
  };
  const pairs = [
    ['work/src', 'work'],
    ['work', 'linked/src'],
    ['tmp', 'tmp/below'],
    ['tmp/below', 'tmp'],
    ['work', 'tmp'],
  ];
  const results = await Promise.all(pairs.map((pair, at) => stays(`A${at}`, ...pair)));
  expect(results).toEqual([true, true, true, false, false]);
  await box.start('ROAMS');
  expect(await box.verb(['stage', 'ROAMS', '--output', '-'], { input: 'Work', cwd: box.tmp })).toMatchObject({
    stage: 2,
  });
});

test('quitting takes an unclaimed approval back, and it can be sent again only for the same output', async ({
  box,
}) => {
  box.seed([waitingRow('A')]);
  let app = await supervise(box);
  await app.decide('A');
  await until(() => box.queue().length);
  await app.quit();
  expect(box.queue()).toEqual([]);
  app = await supervise(box);
  expect(app.card('A')).toMatchObject({ state: 'needs-you', gate: { canResend: true } });
  app.resend(app.gateOf('A'));
  await until(() => box.queue().length);
  await app.quit();
  box.write('outputs/a-stage-1.md', stageText('Other work'));
  app = await supervise(box);
  expect(app.card('A')).toMatchObject({ state: 'needs-you', gate: { sent: null } });
  expect(box.queue()).toEqual([]);
  await app.quit();
});

test('an approval that passed a changed output after a kill is flagged', async ({ box }) => {
  box.seed([waitingRow('A')]);
  const first = await supervise(box);
  await first.decide('A');
  await until(() => box.queue().length);
  const memory = box.read('private/supervisor.json');
  await first.quit();
  box.write('private/supervisor.json', memory);
  box.write('outputs/a-stage-1.md', stageText('Other work'));
  box.write('agents.json', [row('A', { stage: 2 })]);
  const app = await supervise(box);
  expect(app.supervisor.snapshot.problems[0].text).toMatch(/A took your approval .* its output is no longer/);
  await app.quit();
});

test('a rebuild of agents.json keeps a row whose task has braces', async ({ box }) => {
  box.write('agents.json', `[${JSON.stringify(row('A', { task: 'Add GET /users/{id}' }))}, {"agent_id": "B", "ta`);
  await box.start('C');
  expect(box.row('A').task).toBe('Add GET /users/{id}');
});

test('mission run does not launch unasked when there is no terminal', async ({ box }) => {
  box.env.ANTHROPIC_API_KEY = 'sk-test-key';
  const agents = [{ id: 'A', domain: 'general', task: 'Work', stages: [{ label: 'Drafting', gate: true }] }];
  const file = box.write(path.join(box.work, 'mission.json'), { name: 'Team', workspace: '.', agents });
  expect((await box.verb(['mission', 'run', file])).error).toContain('Add --yes');
  expect(box.exists('private/missions')).toBe(false);
});

test('the timeline ends where the process did', async ({ box, app }) => {
  const server = await startMcp(box);
  await server.call('start', { agent_id: 'A', task: 'Work', total_stages: 1 });
  await until(() => app.card('A').state === 'working');
  server.child.kill('SIGKILL');
  await until(() => app.card('A').state === 'gone');
  const ended = Date.now();
  await sleep(50);
  expect((await app.readTimeline({ since: 0 })).to).toBeLessThanOrEqual(ended);
});

test('a setting hides ordinary sessions', async ({ box }) => {
  const settings = { showSessions: true };
  const app = await supervise(box, { settings });
  const server = await startMcp(box);
  await server.call('hook', {
    hook_event_name: 'UserPromptSubmit',
    session_id: 'one',
    cwd: box.work,
    prompt: 'Tidy up',
  });
  await until(() => app.supervisor.snapshot.sessions[0].title === 'Tidy up');
  settings.showSessions = false;
  expect(app.supervisor.snapshot.sessions).toEqual([]);
  await app.quit();
});
