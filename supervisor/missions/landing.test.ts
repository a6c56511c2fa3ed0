import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { launchByHand, twoGates } from '../../testing/by-hand';
import { test } from '../../testing/each-sandbox';
import { startGithub } from '../../testing/github';
import { commitFiles, gitIn, makeRepository, oneGate, writeFiles, writeHook } from '../../testing/mission';
import { until } from '../../testing/sandbox';

test('what was sent back, refused or committed by the agent never reaches the branch', async ({ box, app }) => {
  const git = makeRepository(box);
  const api = await (await launchByHand(box, app, [oneGate('API', { owns: ['api/**'] })])).agent('API');
  await expect(api.submit({ 'other.txt': 'NOT-OWNED\n' })).rejects.toThrow('do not own: other.txt');
  await expect(api.submit({ 'other.txt': null, 'api/big': 'TOO-LARGE\n'.repeat(2 << 20) })).rejects.toThrow(
    'over 16 MB',
  );
  await api.decided({ 'api/big': null, 'api/a.js': 'SENT-BACK\n' }, 'send-back');
  api.git('add', '-A');
  api.git('commit', '-q', '-m', 'OWN-COMMIT');
  const before = git('for-each-ref', 'refs/heads');
  await api.decided({ 'api/a.js': 'approved\n' });
  expect([git('for-each-ref', 'refs/heads'), api.git('status', '--porcelain')]).toEqual([before, 'M api/a.js']);
  git('gc', '-q', '--prune=now');

  expect((await app.merge()).message).toBe('Merged 1 commit by API into main.');
  expect(git('log', '-p', 'main')).not.toMatch(/NOT-OWNED|TOO-LARGE|SENT-BACK|OWN-COMMIT/);
  expect([git('show', 'main:api/a.js'), git('status', '--porcelain')]).toEqual(['approved', '']);
  await expect(app.merge()).rejects.toThrow('nothing new to land on main');
});

test("the launch branch's own commits stay behind, and a detached HEAD lands on a branch", async ({ box, app }) => {
  const git = makeRepository(box);
  git('checkout', '-q', '-b', 'experiment');
  commitFiles(box, { 'experiment.txt': 'x\n' }, 'The experiment');
  const api = await (await launchByHand(box, app, [oneGate('API')])).agent('API');
  await api.decided({ 'a.js': 'a\n' });
  git('checkout', '-q', 'main');
  expect(await app.preview()).toMatchObject({ branch: 'main', branches: expect.arrayContaining(['experiment']) });
  await app.merge();
  expect([git('ls-files'), git('log', '--format=%s')]).toEqual(['README.md\na.js', 'Task of API\nStart']);

  git('checkout', '-q', '--detach');
  expect((await app.merge()).message).toContain('into experiment');
  expect(git('ls-tree', '--name-only', 'experiment')).toBe('README.md\na.js\nexperiment.txt');
});

test('a decision counts before its agent has heard, and outlives Dismiss and Copy prompt', async ({ box, app }) => {
  const git = makeRepository(box);
  const api = await (await launchByHand(box, app, [twoGates('API')])).agent('API');
  await api.decided({ 'one.js': '1\n' });
  await app.dismiss({ agentId: 'API', gateId: null });
  await app.takeBrief({ agentId: 'API' });
  expect(await api.start()).toMatchObject({ stage: 2 });
  expect(await api.submit({ 'two.js': '2\n' })).not.toContain('one.js');
  await app.decide('API');
  await app.merge();
  expect([git('log', '--format=%s'), git('ls-files')]).toEqual(['Second\nFirst\nStart', 'README.md\none.js\ntwo.js']);
});

test('chosen agents land, squashed and with the message that was typed; a changed list is refused', async ({
  box,
  app,
}) => {
  const git = makeRepository(box);
  const mission = await launchByHand(box, app, [twoGates('API'), oneGate('DOCS')]);
  const [api, docs] = [await mission.agent('API'), await mission.agent('DOCS')];
  await api.decided({ 'a.js': '1\n' });
  await docs.decided({ 'docs.md': 'd\n' });
  const choice = {
    missionId: app.mission().id,
    as: 'merge',
    branch: 'main',
    without: ['DOCS'],
    squash: true,
    title: '',
  };
  const early = await app.preview(choice);
  await api.decided({ 'a.js': '2\n' });
  await expect(app.land({ ...choice, commits: early.commits })).rejects.toThrow('has changed since it was listed');
  const [commit, ...others] = (await app.preview(choice)).commits;
  expect([commit, others]).toMatchObject([{ stages: [1, 2], files: ['a.js'] }, []]);
  await app.land({ ...choice, commits: [{ key: commit.key, message: '# My words' }] });
  expect([git('log', '--format=%s'), git('ls-files')]).toEqual(['# My words\nStart', 'README.md\na.js']);

  // It is known as landed even after a rewrite and a later change to the same lines.
  git('commit', '-q', '--amend', '--no-edit', '--date=2020-01-01');
  commitFiles(box, { 'a.js': 'mine\n' });
  expect((await app.merge()).message).toBe('Merged 1 commit by DOCS into main.');
});

test("the user's signing and hooks apply, and a hook that fails or edits stops the landing", async ({ box, app }) => {
  const git = makeRepository(box, { '.gitignore': 'tools/\n.hooks/\n' });
  const key = path.join(box.home, 'key');
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  const config = {
    'user.name': 'Operator',
    'user.email': 'o@localhost',
    'gpg.format': 'ssh',
    'commit.gpgsign': 'true',
    'core.hooksPath': '.hooks',
  };
  for (const pair of Object.entries({ ...config, 'user.signingkey': `${key}-missing` })) git('config', ...pair);
  const api = await (await launchByHand(box, app, [oneGate('API')])).agent('API');
  await api.decided({ 'a.js': 'var a\n' });
  const head = git('rev-parse', 'HEAD');
  await expect(app.merge()).rejects.toThrow('git could not make the commit');
  expect(app.mission().obstacles).toEqual([]);
  git('config', 'user.signingkey', key);

  writeHook(box, 'pre-commit', 'echo formatted > a.js; git add a.js', '.hooks');
  await expect(app.merge()).rejects.toThrow('A hook changed a.js');
  // As with husky, both the hook and the tool that it runs are ignored files of the user's checkout.
  writeHook(box, 'lint', '! grep var a.js', 'tools');
  writeHook(box, 'pre-commit', 'tools/lint', '.hooks');
  await expect(app.merge()).rejects.toThrow(/A commit hook stopped the work of API.*var a/s);
  expect([git('rev-parse', 'HEAD'), git('worktree', 'list').includes('landing-')]).toEqual([head, false]);

  await app.askToResolve({ missionId: app.mission().id, agentId: 'API' });
  expect(await app.takeBrief({ agentId: 'API' })).toMatch(/Why you were reopened.*var a/s);
  await api.start();
  await api.decided({ 'a.js': 'let a\n' });
  await app.merge();
  expect(git('cat-file', 'commit', 'main')).toMatch(/author Operator.*gpgsig -----BEGIN SSH SIGNATURE/s);
  expect([git('log', '-p').includes('var a'), fs.existsSync(path.join(box.work, 'tools/lint'))]).toEqual([false, true]);
});

async function clashingPair(box, app) {
  const git = makeRepository(box, { 'list.txt': 'start\n' });
  const mission = await launchByHand(box, app, [oneGate('A'), oneGate('B'), oneGate('C', { after: ['A', 'B'] })]);
  const [a, b] = [await mission.agent('A'), await mission.agent('B')];
  await a.decided({ 'list.txt': 'start\na\n' });
  await b.decided({ 'list.txt': 'start\nb\n' });
  const obstacle = await until(() => app.mission().obstacles[0]);
  expect(obstacle).toMatchObject({ text: 'B conflicts in list.txt with A.', blocks: ['C'], state: 'open' });
  await until(() => app.member('C').state === 'blocked');
  return { git, mission, b, obstacle, which: { missionId: app.mission().id, agentId: 'B' } };
}

test('an agent that comes after two conflicting ones starts once the agent has resolved it', async ({ box, app }) => {
  const { git, mission, b, which } = await clashingPair(box, app);
  b.write({ 'afterthought.txt': 'kept\n' });
  await app.askToResolve(which);
  await expect(app.askToResolve(which)).rejects.toThrow('must finish its stages');
  await mission.agent('B');
  expect(await b.decided({ 'list.txt': 'start\na\nb\n' })).toMatch(/\+kept.* a\n\+b/s);
  const c = await mission.agent('C');
  expect(fs.readFileSync(path.join(c.dir, 'list.txt'), 'utf8')).toBe('start\na\nb\n');
  await c.decided({ 'c.txt': 'c\n' });
  expect((await app.merge()).message).toBe('Merged 3 commits by A, B, C into main.');
  expect([git('show', 'main:list.txt'), app.mission().obstacles]).toEqual(['start\na\nb', []]);
});

test('or once the operator has resolved it by hand', async ({ box, app }) => {
  const { git, mission, obstacle, which } = await clashingPair(box, app);
  await expect(app.settleByHand(which)).rejects.toThrow('Merge A first');
  expect((await app.merge()).message).toBe('Merged 1 commit by A into main. B conflicts in list.txt with A.');
  expect(() => git('cherry-pick', obstacle.branch)).toThrow();
  await expect(app.settleByHand(which)).rejects.toThrow('A cherry-pick is under way');
  commitFiles(box, { 'list.txt': 'start\nboth\n' });
  await app.settleByHand(which);
  const c = await mission.agent('C');
  expect(fs.readFileSync(path.join(c.dir, 'list.txt'), 'utf8')).toBe('start\nboth\n');
  await c.decided({ 'c.txt': 'c\n' });
  expect((await app.merge()).message).toBe('Merged 1 commit by C into main.');
});

test('a dirty checkout, a merge under way and a moved workspace get a sentence and change nothing', async ({
  box,
  app,
}) => {
  const git = gitIn(box);
  git('init', '-q', '-b', 'main');
  await expect(launchByHand(box, app, [oneGate('API')])).rejects.toThrow('has none yet. Make a first commit.');
  commitFiles(box, { 'a.js': 'a\n', 'b.js': 'b\n' });
  const api = await (await launchByHand(box, app, [twoGates('API')])).agent('API');
  await api.decided({ 'a.js': 'agent\n' });
  const head = git('rev-parse', 'HEAD');

  writeFiles(box, box.work, { 'a.js': 'mine\n', 'b.js': 'mine too\n' });
  await expect(app.merge()).rejects.toThrow('You have uncommitted changes to a.js in');
  git('checkout', 'a.js');
  git('merge', '--no-ff', '--no-commit', git('commit-tree', 'HEAD^{tree}', '-p', 'HEAD', '-m', 'Side'));
  await expect(app.merge()).rejects.toThrow('A merge is under way');
  git('merge', '--quit');
  expect(git('rev-parse', 'HEAD')).toBe(head);

  const workspace = path.join(box.dir, 'moved');
  fs.renameSync(box.work, workspace);
  await expect(app.merge()).rejects.toThrow('is no longer there');
  await expect(app.moveWorkspace({ missionId: app.mission().id, workspace: box.tmp })).rejects.toThrow(
    'git cannot use',
  );
  await app.moveWorkspace({ missionId: app.mission().id, workspace });
  expect(api.git('status', '--porcelain')).toBe('M a.js');
  await app.merge();
  expect(gitIn(box, workspace)('status', '--porcelain')).toBe('M b.js');
});

test('without gh, the work is pushed and the compare page is offered', async ({ box, app }) => {
  const git = makeRepository(box);
  const api = await (await launchByHand(box, app, [oneGate('API')])).agent('API');
  await api.decided({ 'a.js': 'a\n' });
  await expect(app.merge({ as: 'pull-request' })).rejects.toThrow('no remote to push to');
  const { remote } = await startGithub(box, git);
  const hasGh = (dir) => ['gh', 'gh.exe'].some((name) => fs.existsSync(path.join(dir, name)));
  const dirs = process.env.PATH.split(path.delimiter);
  const bin = path.join(box.tmp, 'bin');
  fs.mkdirSync(bin);
  for (const dir of dirs.filter(hasGh))
    for (const name of ['git', 'sh'])
      if (fs.existsSync(path.join(dir, name)) && !fs.existsSync(path.join(bin, name)))
        fs.symlinkSync(path.join(dir, name), path.join(bin, name));
  process.env.PATH = [bin, ...dirs.filter((dir) => !hasGh(dir))].join(path.delimiter);
  const { message, pageToOpen } = await app.merge({ as: 'pull-request', title: 'A & B' });
  expect(message).toContain('gh is not installed');
  expect(pageToOpen).toMatch(
    /^http:\/\/github.localhost\/acme\/shop\/compare\/main\.\.\.agenticos%2Ftest-\w+-into-main\?expand=1&title=A\+%26\+B&body=/,
  );
  expect([remote('log', '--format=%s', '--all'), git('log', '--format=%s')]).toEqual(['Task of API\nStart', 'Start']);
});
