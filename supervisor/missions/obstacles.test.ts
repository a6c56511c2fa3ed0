import { expect } from 'vitest';
import { codeChange } from '../../agent/operations/code-change';
import { readAssignment } from '../../state/assignments';
import { launchByHand } from '../../testing/by-hand';
import { test } from '../../testing/each-sandbox';
import { startGithub } from '../../testing/github';
import { commitFiles, makeRepository, oneGate } from '../../testing/mission';
import { until } from '../../testing/sandbox';

const which = (app, agentId) => ({ missionId: app.mission().id, agentId });

/** A's approved files conflict with the user's commit, and A is reopened on that. */
async function reopened(box, app, approved, mine) {
  const mission = await launchByHand(box, app, [oneGate('A')]);
  const a = await mission.agent('A');
  await a.decided(approved);
  commitFiles(box, mine);
  await expect(app.merge()).rejects.toThrow('A conflicts in');
  await app.askToResolve(which(app, 'A'));
  const brief = await app.takeBrief({ agentId: 'A' });
  await a.start();
  const { folder } = a.context;
  const dropped = async () => (await codeChange(folder, 'A', readAssignment(folder, 'A'))).snapshot.dropped;
  return { a, brief, dropped };
}

test('a resolution keeps an approved file that the branch has since come to ignore', async ({ box, app }) => {
  const git = makeRepository(box, { list: 'start\n' });
  const mine = { list: 'mine\n', '.gitignore': 'cache/\n' };
  const { a } = await reopened(box, app, { list: 'a\n', 'src/cache/lru.js': 'code\n' }, mine);
  expect(await a.decided({ list: 'both\n' })).toContain('+code');
  await app.merge();
  expect(git('show', 'main:src/cache/lru.js')).toBe('code');
});

test('a resolution keeps approved files outside a sparse checkout', async ({ box, app }) => {
  const git = makeRepository(box, { 'in/a': 'a\n', 'out/b': 'b\n', 'out/c': 'c\n' });
  git('sparse-checkout', 'set', 'in');
  const { a } = await reopened(
    box,
    app,
    { 'in/a': '1\n', 'out/new': 'new\n', 'out/b': 'edited\n' },
    { 'in/a': 'mine\n' },
  );
  await a.decided({ 'in/a': 'both\n' });
  await app.merge();
  expect(git('show', 'main:out/new', 'main:out/b', 'main:out/c')).toBe('new\nedited\nc');
});

test('in a binary conflict the agent is told where its version is, and leaving it out is flagged', async ({
  box,
  app,
}) => {
  const git = makeRepository(box, { logo: '\0start', list: 'start\n' });
  const approved = { logo: '\0agent', list: 'a\n', same: 'same\n' };
  const { a, brief, dropped } = await reopened(box, app, approved, { logo: '\0mine', list: 'mine\n', same: 'same\n' });
  expect(brief).toMatch(/remove the markers:\s+```text\nlist\n```.*hold no markers.*```text\nlogo\n```/s);
  a.write({ list: 'both\n' });
  await a.submit();
  await until(() => app.card('A').warnings.includes('This drops changes that you approved earlier, to logo.'));
  a.git(.../`git (restore .*)FILE`/.exec(brief)[1].concat('logo').split(' '));
  expect(await dropped()).toEqual([]);
  await a.decided();
  await app.merge();
  expect(git('show', 'main:logo')).toBe('\0agent');
});

async function clashingPair(box, app) {
  const git = makeRepository(box, { list: 'start\n' });
  git('config', 'user.name', 'Operator');
  git('config', 'user.email', 'o@localhost');
  const mission = await launchByHand(box, app, [oneGate('A'), oneGate('B')]);
  await (await mission.agent('A')).decided({ list: 'start\na\n' });
  await (await mission.agent('B')).decided({ list: 'start\nb\n', extra: 'b\n' });
  return { git, done: () => app.settleByHand(which(app, 'B')) };
}

test('Done is refused until the branch has dealt with every file of the work', async ({ box, app }) => {
  const { done } = await clashingPair(box, app);
  await app.merge();
  commitFiles(box, { unrelated: 'u\n' });
  await expect(done()).rejects.toThrow('main has no change to extra, list since the conflict');
  commitFiles(box, { list: 'start\nboth\n' });
  await expect(done()).rejects.toThrow('main has no change to extra since');
  commitFiles(box, { extra: 'b\n' });
  await done();
  expect(await app.preview()).toMatchObject({ commits: [], hasConflict: false });
});

test("a pull request's conflict is resolved on its branch, in a commit of the user's own", async ({ box, app }) => {
  const { git, done } = await clashingPair(box, app);
  const { env, remote } = await startGithub(box, git);
  Object.assign(process.env, env);
  const pull = { as: 'pull-request', branch: 'main' };
  const { head } = (await app.preview(pull)).push;
  expect((await app.merge(pull)).message).toMatch(/^The approved code of A is on .* with A\. The pull request is \S+$/);
  expect(await app.preview(pull)).toMatchObject({ hasConflict: true, hasNewConflict: false });
  git('switch', '-q', head);
  git('cherry-pick', '-X', 'ours', app.mission().obstacles[0].branch);
  await expect(done()).rejects.toThrow(new RegExp(`origin/${head} has no change.*Commit and push`));
  git('push', '-q');
  await done();
  expect([remote('log', '-1', '--format=%an', head), (await app.preview(pull)).hasConflict]).toEqual([
    'Operator',
    false,
  ]);
});
