import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { readApprovals } from '../../state/approvals';
import { readAssignment } from '../../state/assignments';
import { readRecord } from '../../state/records';
import { freshTree, gitForSnapshot } from '../../system/git/stored-snapshot';
import { actAs, launchByHand, twoGates } from '../../testing/by-hand';
import { test } from '../../testing/each-sandbox';
import { gitIn, makeRepository, writeFiles } from '../../testing/mission';
import { work } from '../../testing/model';
import { until } from '../../testing/sandbox';
import { gate } from '../../agent/operations/gate';

const filesIn = (diff) => [...diff.matchAll(/^diff --git a\/.* b\/(.*)/gm)].map(([, file]) => file);

async function begin(box, cwd = box.work) {
  const agent = actAs(box, 'A', cwd);
  await agent.start({ task: 'Work', total_stages: 3 });
  return {
    ...agent.context,
    hear: agent.hear,
    submit: async (files) => {
      writeFiles(box, cwd, files);
      const { stage } = await gate(agent.context, work('A', 'Done'));
      const name = `agent-a-stage-${stage}.diff`;
      return box.exists('outputs', name) ? box.read('outputs', name) : null;
    },
  };
}

const contentsOf = (dir) =>
  fs
    .readdirSync(dir, { recursive: true })
    .toSorted()
    .map((name) => [name, fs.statSync(path.join(dir, name)).isFile() && fs.readFileSync(path.join(dir, name), 'hex')]);

test("a diff holds only the agent's changes, and the repository is untouched", async ({ box, app, folder }) => {
  const git = makeRepository(box, { 'a.js': 'one\n', '.gitignore': '.env\n' });
  writeFiles(box, box.work, { 'README.md': 'Mine\n', 'staged.txt': 'mine', 'huge.bin': Buffer.alloc(9 << 20) });
  git('add', 'staged.txt');
  const before = contentsOf(path.join(box.work, '.git'));
  const agent = await begin(box);
  const diff = await agent.submit({ 'a.js': 'two\n', 'new é.js': 'new\n', '.env': 'KEY=1' });
  expect([filesIn(diff), diff]).toEqual([['a.js', 'new é.js'], expect.stringContaining('other agents may have')]);
  await until(() => app.card('A').gate.code.files);
  expect(app.card('A').gate.code).toMatchObject({ files: 2, added: 2, removed: 1, points: [] });

  const { tree, source } = readRecord(folder, 'A').gate.snapshot;
  expect(await gitForSnapshot(source).text(['show', `${tree}:a.js`])).toBe('two');
  expect(await freshTree(source, tree, null)).toEqual({ tree, changed: [] });
  writeFiles(box, box.work, { 'huge.bin': Buffer.alloc(10 << 20) });
  expect((await freshTree(source, tree, null)).changed).toEqual(['huge.bin']);

  await app.decide('A');
  await agent.hear();
  writeFiles(box, box.work, { 'b.js': 'b\n' });
  await until(() => app.card('A').stage === 2);
  const soFar = JSON.parse(await app.openDiff({ of: 'so-far', agentId: 'A' }));
  expect([soFar.files.map((file) => file.path), soFar.points[0].kind]).toEqual([['b.js', 'huge.bin'], 'large']);
  expect(filesIn(await agent.submit({}))).toEqual(['b.js', 'huge.bin']);
  expect(contentsOf(path.join(box.work, '.git'))).toEqual(before);

  await until(() => app.card('A').gate);
  await app.dismiss({ agentId: 'A', gateId: app.card('A').gate.id });
  await until(async () => (await app.checkUp(), !box.exists('private/code/agent-a')));
});

test('with no commit, and the state folder inside the project, own commits still show', async ({ box }) => {
  const git = gitIn(box, box.dir);
  git('init', '-q');
  const agent = await begin(box);
  writeFiles(box, box.work, { 'a.js': 'a\n' });
  git('add', 'work');
  git('commit', '-qm', 'Mine');
  expect(filesIn(await agent.submit({ 'b.js': 'b\n' }))).toEqual(['work/a.js', 'work/b.js']);
});

test('a snapshot that cannot be made is said, and the gate still works', async ({ box, app }) => {
  makeRepository(box);
  const agent = await begin(box);
  await agent.submit({ 'a.js': 'An earlier attempt' });
  await app.decide('A', 'send-back');
  await agent.hear();
  expect(await agent.submit({ '.git/HEAD': 'damaged' })).toBeNull();
  await until(() => app.card('A').warnings.join().includes('code changes cannot be shown'));
  await app.decide('A');
  expect((await agent.hear()).action).toBe('advance');
});

test('only a plain file of the diff can be opened', async ({ box, app }) => {
  makeRepository(box);
  const agent = await begin(box);
  fs.symlinkSync(box.home, path.join(box.work, 'link'), 'junction');
  await agent.submit({ 'a.bat': 'echo' });
  await until(() => app.card('A').gate);
  const { diffId } = JSON.parse(await app.openDiff({ of: 'gate', ...app.gateOf('A') }));
  expect(await app.locateDiffFile({ diffId, file: 0 })).toBe(path.join(box.work, 'a.bat'));
  await expect(app.locateDiffFile({ diffId, file: 1 })).rejects.toThrow('not a plain file');
  await expect(app.locateDiffFile({ diffId, file: 2 })).rejects.toThrow('no such file');
});

test("a mission's agents all get a diff, and only a worktree's is filed as an approval", async ({
  box,
  app,
  folder,
}) => {
  makeRepository(box);
  const { agent } = await launchByHand(box, app, [twoGates('OWN'), twoGates('SHARED', { worktree: false })]);
  for (const id of ['OWN', 'SHARED']) {
    const open = async (of) => JSON.parse(await app.openDiff({ of, agentId: id, hash: app.card(id).gate?.hash }));
    const member = await agent(id);
    member.write({ [`${id}.js`]: 'one\n', 'same.js': 'same\n' });
    await until(() => app.card(id).connected);
    expect((await open('so-far')).files).toHaveLength(2);
    await member.submit();
    await until(() => app.card(id).gate);
    expect(await open('since')).toMatchObject({ of: 'gate', hasSince: false });
    await app.decide(id, 'send-back');
    await member.hear();
    await member.submit({ [`${id}.js`]: 'two\n' });
    await until(() => app.card(id).gate.answers.length);
    expect(await open('since')).toMatchObject({ of: 'since', files: [{ path: `${id}.js`, removed: 1 }] });
    const { source, tree } = readRecord(folder, id).gate.snapshot;
    expect((await freshTree(source, tree, readAssignment(folder, id).worktree)).tree).toBe(tree);
    await app.decide(id);
  }
  expect(readApprovals(folder, app.mission().id).map(({ agentId }) => agentId)).toEqual(['OWN']);
});
