import { expect } from 'vitest';
import { launchByHand, twoGates } from '../../testing/by-hand';
import { test } from '../../testing/each-sandbox';
import { startGithub } from '../../testing/github';
import { commitFiles, makeRepository, oneGate, writeHook } from '../../testing/mission';

const PULL = { as: 'pull-request' };
const oneAgent = async (box, app) => (await launchByHand(box, app, [twoGates('A')])).agent('A');

async function hosted(box, files = {}) {
  const git = makeRepository(box, files);
  const github = await startGithub(box, git);
  Object.assign(process.env, github.env);
  return { git, ...github };
}

test("a pull request into another base has none of the first base's commits", async ({ box, app }) => {
  const { git, remote } = await hosted(box);
  git('checkout', '-q', '-b', 'try/this');
  commitFiles(box, { 'experiment.txt': 'x\n' }, 'The experiment');
  git('push', '-q', 'origin', 'try/this');
  await (await oneAgent(box, app)).decided({ a: 'a\n' });
  await app.merge(PULL);
  await app.merge({ ...PULL, branch: 'main' });
  const { push } = await app.preview({ ...PULL, branch: 'main' });
  expect(remote('log', '--format=%s', `main..${push.head}`)).toBe('First');
});

test('a pull request that conflicts with its newer base says so, until the base is merged in', async ({ box, app }) => {
  const { git } = await hosted(box, { a: '0\n', b: '0\n' });
  const a = await oneAgent(box, app);
  await a.decided({ a: '1\n' });
  await app.merge(PULL);
  commitFiles(box, { b: 'mine\n' });
  git('push', '-q');
  expect((await app.preview(PULL)).warning).toBeNull();
  await a.decided({ b: '2\n' });
  const { warning, push } = await app.preview(PULL);
  expect(warning).toMatch(/^origin\/main has changed.*conflicts with it in b\./);
  expect((await app.merge(PULL)).message).toContain(warning);
  git('checkout', '-q', push.head);
  git('merge', '-q', '-X', 'ours', 'main');
  git('push', '-q');
  expect((await app.preview({ ...PULL, branch: 'main' })).warning).toBeNull();
});

test('work that was merged and pushed makes no pull request', async ({ box, app }) => {
  const { git, pulls } = await hosted(box);
  await (await oneAgent(box, app)).decided({ a: 'a\n' });
  await app.merge();
  git('push', '-q');
  await expect(app.merge(PULL)).rejects.toThrow('nothing new to land on origin/main');
  expect(pulls).toEqual([]);
});

test('a gate that was squash-merged without its trailer does not conflict with the next', async ({ box, app }) => {
  const git = makeRepository(box);
  const a = await oneAgent(box, app);
  await a.decided({ a: '1\n', scratch: 's\n' });
  commitFiles(box, { a: '1\n', scratch: 's\n' }, 'Squashed');
  await a.decided({ a: '2\n', scratch: null });
  await app.merge();
  expect([git('log', '--format=%s'), git('ls-files'), git('show', 'main:a')]).toEqual([
    'Second\nSquashed\nStart',
    'README.md\na',
    '2',
  ]);
  expect(await app.preview()).toMatchObject({ commits: [], hasConflict: false });
});

test('reverted work can land again, with a warning, unless the revert was undone', async ({ box, app }) => {
  const git = makeRepository(box);
  await (await oneAgent(box, app)).decided({ a: 'a\n' });
  const note = async () => (await app.preview()).agents[0].note;
  git('branch', 'side');
  await app.merge({ branch: 'side' });
  git('merge', '--no-ff', '--no-edit', 'side');
  git('revert', '--no-edit', '-m', '1', 'HEAD');
  expect(await note()).toMatch(/^Its code was reverted on main/);
  git('revert', '--no-edit', 'HEAD');
  expect(await note()).toBe('Nothing new: its approved code was merged earlier.');
  git('revert', '--no-edit', 'HEAD');
  await app.merge();
  expect([git('show', 'main:a'), (await app.preview()).commits]).toEqual(['a', []]);
});

test('a hook sees a branch that is named after the target, and none is left behind', async ({ box, app }) => {
  const git = makeRepository(box);
  git('switch', '-q', '-c', 'feature/SHOP-12');
  await (await oneAgent(box, app)).decided({ a: 'a\n' });
  writeHook(box, 'pre-commit', 'git symbolic-ref --short HEAD | grep -q ^feature/SHOP-12');
  git('branch', `main-agenticos-landing-${app.mission().id}-killed`);
  await app.merge();
  expect([git('show', 'feature/SHOP-12:a'), git('branch', '--list', '*landing*')]).toEqual(['a', '']);
});

test("later work updates a pull request's description, and keeps what the operator added", async ({ box, app }) => {
  const git = makeRepository(box);
  const { env, pulls } = await startGithub(box, git);
  Object.assign(process.env, env);
  const mission = await launchByHand(box, app, [oneGate('A'), oneGate('B')]);
  await (await mission.agent('A')).decided({ a: 'a\n' });
  await app.merge({ as: 'pull-request' });
  pulls[0].body = `Mine first.\n${pulls[0].body}\nMine last.`;
  await (await mission.agent('B')).decided({ b: 'b\n' });
  await app.merge({ as: 'pull-request' });
  expect(pulls[0].body).toMatch(/^Mine first.*Work of A.*Work of B.*Mine last\.$/s);
  expect(pulls[0].body.match(/From a mission/g)).toHaveLength(1);

  pulls[0].body = 'All mine.';
  expect((await app.merge({ as: 'pull-request' })).message).toContain('Its description was not updated');
  expect(pulls[0].body).toBe('All mine.');
});

test('work that needs an agent who was left out waits, and is no conflict', async ({ box, app }) => {
  makeRepository(box, { list: 'start\n' });
  const mission = await launchByHand(box, app, [oneGate('A'), oneGate('B', { after: ['A'] })]);
  await (await mission.agent('A')).decided({ list: 'start\na\n' });
  await (await mission.agent('B')).decided({ list: 'start\na\nb\n' });
  await expect(app.merge({ without: ['A'] })).rejects.toThrow('B builds on A, which you left out');
  expect([app.mission().obstacles, (await app.preview({ without: ['A'] })).hasConflict]).toEqual([[], false]);
});
