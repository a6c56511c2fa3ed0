import { expect } from 'vitest';
import { codeChange } from '../../agent/operations/code-change';
import { readAssignment } from '../../state/assignments';
import { launchByHand } from '../../testing/by-hand';
import { test } from '../../testing/each-sandbox';
import { commitFiles, makeRepository, oneGate } from '../../testing/mission';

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
  expect(await dropped()).toEqual(['logo']);
  a.git(.../`git (restore .*)FILE`/.exec(brief)[1].concat('logo').split(' '));
  expect(await dropped()).toEqual([]);
  await a.decided();
  await app.merge();
  expect(git('show', 'main:logo')).toBe('\0agent');
});
