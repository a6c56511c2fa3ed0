import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { launchByHand } from '../../testing/by-hand';
import { test as base } from '../../testing/each-sandbox';
import { startGithub } from '../../testing/github';
import { commitFiles, makeRepository, oneGate, writeHook } from '../../testing/mission';
import { until } from '../../testing/sandbox';
import { supervise } from '../../testing/supervised';

const test = base.skipIf(process.platform === 'win32');
const CLASH = 'sh clash.sh';
const FILES = { 'clash.sh': '[ -e a ] && [ -e b ] || exit 0\necho "not ok 1 - @octocat"\nexit 1\n' };
const checking = (id, run, fields = {}) => oneGate(id, { stages: [{ label: 'Work', run }], ...fields });
const landings = (app) =>
  app.searchHistory({ query: '', cursor: null, deep: false }).entries.filter(({ outcome }) => outcome === 'landed');

async function approve(app, agent, id, files) {
  await agent.submit(files);
  await until(() => app.card(id).state === 'needs-you' && app.card(id).gate.answers.includes('proceed'));
  await app.decide(id);
  await agent.hear();
  await app.checkUp();
}

/** Each agent adds a file of its name, and is approved. */
async function approved(box, app, agents, fields = {}) {
  const git = makeRepository(box, FILES);
  const mission = await launchByHand(box, app, agents, fields);
  const team = {};
  for (const { id } of agents)
    await approve(app, (team[id] = await mission.agent(id)), id, { [id.toLowerCase()]: 'new\n' });
  return { git, ...team };
}

test('green alone but red together changes nothing, and goes to the agent on the combined code', async ({
  box,
  app,
}) => {
  const { git, A } = await approved(box, app, [checking('A', CLASH), oneGate('B'), oneGate('C')]);
  expect((await app.preview({ without: ['A'] })).checks).toEqual([]);
  await expect(app.merge()).rejects.toThrow('sh clash.sh failed on the combined code, so nothing was changed.');
  expect([git('log', '--format=%s'), git('status', '--porcelain'), landings(app)]).toEqual(['Start', '', []]);
  expect(git('worktree', 'list')).not.toContain('landing-');
  await app.askToResolve({ missionId: app.mission().id, agentId: 'A' });
  expect(await app.takeBrief({ agentId: 'A' })).toMatch(
    /the work of A with B, C, main.*what the check printed.*not ok 1/s,
  );
  await A.start();
  expect(fs.readdirSync(A.dir)).toEqual(expect.arrayContaining(['a', 'b', 'c']));
  await approve(app, A, 'A', { a: null, a2: 'new\n' });
  expect((await app.merge()).message).toContain('Its checks passed.');
  expect([git('ls-files'), landings(app)]).toMatchObject(['README.md\na2\nb\nc\nclash.sh', [{ action: 'land' }]]);
});

test('the checks of work that landed earlier still hold, and Merge anyway is for that very code', async ({ box }) => {
  const first = await supervise(box);
  const { git } = await approved(box, first, [checking('A', CLASH), oneGate('B')]);
  await first.merge({ without: ['B'] });
  const { tree } = await first.preview();
  await expect(first.merge({ override: tree })).rejects.toThrow('Look again');
  await expect(first.merge()).rejects.toThrow('failed on the combined code');
  await first.quit();

  const app = await supervise(box);
  await until(() => app.mission().obstacles[0].agentId === 'B');
  commitFiles(box, { mine: 'm\n' });
  await expect(app.merge({ override: tree })).rejects.toThrow('Look again');
  git('reset', '-q', '--hard', 'HEAD~');
  expect((await app.merge({ override: tree })).message).toContain('though its checks had not passed');
  await expect(app.merge({ override: tree })).rejects.toThrow();
  await until(() => !app.mission().obstacles.length);
  await app.archive();
  const [name] = fs.readdirSync(box.file('archive'));
  expect(box.read('archive', name, 'decisions.md')).toMatch(
    /combined code: Merge anyway.*```text\nChecks that the app ran:\n- sh clash.sh: failed.*not ok 1/s,
  );
  await app.quit();
});

test('checks and hooks share one set-up, and what a check edits does not land', async ({ box, app }) => {
  const setup = 'pwd >> ~/set-ups; touch ready';
  const { git } = await approved(box, app, [checking('A', 'test -e ready && echo edited >> README.md')], { setup });
  writeHook(box, 'pre-commit', 'test -e ready');
  expect((await app.merge()).message).toMatch(/Its checks passed.*differed.*README.md/);
  expect(fs.readFileSync(path.join(box.home, 'set-ups'), 'utf8').match(/landing-/g)).toHaveLength(1);
  expect(git('show', 'main:README.md')).toBe('# Bookmarks');
});

test('a set-up that fails is no dead end', async ({ box, app }) => {
  const { git } = await approved(box, app, [checking('A', 'true')], { setup: '! test -e ~/offline' });
  box.write(path.join(box.home, 'offline'), '');
  await expect(app.merge()).rejects.toThrow('Set-up failed');
  await until(() => app.mission().checked.checks[0].state === 'failed');
  expect(app.mission().obstacles).toEqual([]);
  await app.merge({ override: (await app.preview()).tree });
  expect(git('show', 'main:a')).toBe('new');
});

test('a landing that waits behind the checks of a gate can be stopped', async ({ box }) => {
  const app = await supervise(box, { settings: { parallelChecks: 1 } });
  makeRepository(box);
  const mission = await launchByHand(box, app, [checking('A', 'true'), checking('B', 'sleep 600')]);
  await approve(app, await mission.agent('A'), 'A', { a: 'new\n' });
  await (await mission.agent('B')).submit({ b: 'new\n' });
  await until(() => app.card('B').gate.checks[0].state === 'running');
  const merging = app.merge().catch(({ message }) => message);
  await until(() => app.mission().checked);
  await new Promise((resolve) => setTimeout(resolve, 500));
  await app.cancelLanding({ missionId: app.mission().id });
  expect(await merging).toContain('cancelled');
  await app.quit();
});

test('a pull request is checked before the push, and carries the evidence in fences', async ({ box, app }) => {
  const { git } = await approved(box, app, [checking('A', CLASH), checking('B', 'echo @octocat')]);
  const github = await startGithub(box, git);
  Object.assign(process.env, github.env);
  const pull = { as: 'pull-request', branch: 'main' };
  await expect(app.merge(pull)).rejects.toThrow('failed on the combined code');
  expect(github.remote('branch', '--list', 'agenticos/*')).toBe('');
  await app.merge({ ...pull, override: (await app.preview(pull)).tree });
  const [{ body }] = github.pulls;
  expect(body).toMatch(/combined code.*went on though.*clash.sh: failed: exit 1.*`A`, stage 1.*clash.sh: passed/s);
  expect(body.replace(/```text.*?```/gs, '')).not.toContain('@octocat');
});

test('a failure goes to the agent that builds on the other, so that it meets all the code', async ({ box, app }) => {
  const { git, B } = await approved(box, app, [checking('A', CLASH), oneGate('B', { after: ['A'] })]);
  await expect(app.merge()).rejects.toThrow('failed on the combined code');
  await app.askToResolve({ missionId: app.mission().id, agentId: 'B' });
  await app.takeBrief({ agentId: 'B' });
  await B.start();
  await approve(app, B, 'B', { b: null, b2: 'new\n' });
  await app.merge();
  expect(git('ls-files')).toBe('README.md\na\nb2\nclash.sh');
});
