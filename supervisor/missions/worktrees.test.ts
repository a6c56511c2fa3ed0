import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { launchByHand, twoGates } from '../../testing/by-hand';
import { test } from '../../testing/each-sandbox';
import {
  commitFiles,
  gitIn,
  isRunning,
  lingering,
  makeRepository,
  oneGate,
  writeFiles,
  writeHook,
} from '../../testing/mission';
import { until } from '../../testing/sandbox';
import { supervise } from '../../testing/supervised';
import { WHY_KEPT } from './archives';

const read = (dir, name) => fs.readFileSync(path.join(dir, name), 'utf8');
const filesIn = (diff) => [...diff.matchAll(/^diff --git a\/.* b\/(.*)/gm)].map(([, file]) => file);

async function oneAgent(box, app, fields = {}, agent = twoGates('API')) {
  return (await launchByHand(box, app, [agent], fields)).agent('API');
}

test('a repository that the agent makes in a subfolder is shown and landed as its files', async ({ box, app }) => {
  const git = makeRepository(box, { '.gitignore': '*.log\n', site: 'was a file\n' });
  const api = await oneAgent(box, app);
  api.write({ site: null });
  makeRepository(box, { 'main.js': 'm\n', 'debug.log': 'x' }, path.join(api.dir, 'app'));
  makeRepository(box, {}, path.join(api.dir, 'app/inner'));
  makeRepository(box, {}, path.join(api.dir, 'site'));
  const files = ['app/README.md', 'app/inner/README.md', 'app/main.js', 'site/README.md'];
  expect(filesIn(await api.decided()).filter((file) => file !== 'site')).toEqual(files);
  expect(filesIn(await api.decided({ 'app/later.js': 'l\n', 'app/main.js': null }))).toEqual([
    'app/later.js',
    'app/main.js',
  ]);
  await app.merge();
  expect(git('ls-files', '-s')).not.toContain('160000');
  expect(read(box.work, 'app/later.js')).toBe('l\n');
});

test('whatever the agent does with git, the gate shows its files', async ({ box, app }) => {
  makeRepository(box, { '.gitignore': '.env\n', 'a.js': 'a\n', 'b.js': 'b\n', 'dir/c.js': 'c\n' });
  const api = await oneAgent(box, app);
  api.git('update-index', '--assume-unchanged', 'a.js');
  api.git('update-index', '--skip-worktree', 'b.js');
  api.write({ '.env': 'forced\n', 'a.js': 'A\n', 'b.js': 'B\n', '.gitattributes': '* -diff\n', dir: null });
  api.git('add', '-f', '.env');
  fs.symlinkSync('a.js', path.join(api.dir, 'dir'));
  box.write(path.join(api.git('rev-parse', '--absolute-git-dir'), 'index.lock'), '');
  const diff = await api.submit();
  expect(filesIn(diff)).toEqual(['.gitattributes', 'a.js', 'b.js', 'dir', 'dir/c.js']);
  expect(diff).toContain('+A');
  api.write({ '.git': null });
  api.git('init', '-q');
  expect(await api.submit()).toBe(diff);
});

test('a submodule is checked out, and edits or commits inside it are refused with the reason', async ({ box, app }) => {
  const library = path.join(box.dir, 'library');
  makeRepository(box, { 'lib.js': 'lib\n' }, library);
  const git = makeRepository(box);
  git('submodule', 'add', '-q', library, 'vendor/lib');
  git('commit', '-q', '-m', 'Library');
  const api = await oneAgent(box, app);
  const inside = gitIn(box, path.join(api.dir, 'vendor/lib'));
  expect(read(api.dir, 'vendor/lib/lib.js')).toBe('lib\n');
  await expect(api.submit({ 'vendor/lib/lib.js': 'edited\n' })).rejects.toThrow(/vendor\/lib is a submodule.*lib.js/);
  inside('commit', '-q', '-a', '-m', 'Mine');
  await expect(api.submit()).rejects.toThrow('a commit that its remote does not have');

  gitIn(box, library)('commit', '-q', '--allow-empty', '-m', 'Upstream');
  inside('fetch', '-q');
  inside('reset', '-q', '--hard', 'origin/main');
  expect(await api.decided()).toContain(`+Subproject commit ${inside('rev-parse', 'HEAD')}`);
});

test('ignored, copied, linked and set-up files are in no snapshot', async ({ box, app }) => {
  const git = makeRepository(box, {
    '.gitignore': 'node_modules/\n',
    'lock.json': '1\n',
    '.worktreeinclude': '/.env\nnode_modules/.bin/tool\n',
  });
  writeFiles(box, box.work, {
    '.gitignore': 'node_modules/\n.env\n*.pem\n',
    '.env': 'mine\n',
    'node_modules/pkg/.env': 'not asked for\n',
    'node_modules/.bin/tool': 'asked for\n',
  });
  const api = await oneAgent(
    box,
    app,
    { setup: ['echo 2 > lock.json', 'echo made > generated.js'] },
    twoGates('API', { owns: ['src/**', 'generated.js'] }),
  );
  expect([read(api.dir, '.env'), fs.readdirSync(path.join(api.dir, 'node_modules'))]).toEqual(['mine\n', ['.bin']]);
  expect(api.dir.startsWith(path.join(box.home, 'AgenticOS/worktrees'))).toBe(true);
  api.write({ node_modules: null });
  fs.symlinkSync(path.join(box.work, 'node_modules'), path.join(api.dir, 'node_modules'), 'junction');
  expect(filesIn(await api.submit({ 'src/a.js': 'a\n', 'src/key.pem': 'key\n' }))).toEqual(['src/a.js']);
  await until(() => /Left out.*node_modules, src\/key.pem/.test(app.card('API').warnings.join()));

  // The copy stays out once the rule has gone, and what set-up made is shown once the agent changes it.
  git('checkout', '.gitignore');
  expect(filesIn(await api.submit({ 'src/key.pem': null, 'generated.js': 'edited\n' }))).toEqual([
    'generated.js',
    'src/a.js',
  ]);
});

test('LFS files are real in the worktree and land; a missing filter can be mended and retried', async ({
  box,
  app,
}) => {
  const git = makeRepository(box);
  git('lfs', 'install', '--local');
  git('lfs', 'track', '*.bin');
  commitFiles(box, { 'model.bin': 'weights\n' });
  git('config', 'filter.lfs.process', 'no-such-filter');
  const mission = await launchByHand(box, app, [oneGate('API')]);
  await expect(mission.agent('API')).rejects.toThrow('no-such-filter');
  git('lfs', 'install', '--local', '--force');
  const api = await mission.agent('API');
  expect(read(api.dir, 'model.bin')).toBe('weights\n');
  await api.decided({ 'new.bin': 'more weights\n' });
  await app.merge();
  expect([git('show', 'main:new.bin'), read(box.work, 'new.bin')]).toEqual([
    expect.stringContaining('oid sha256'),
    'more weights\n',
  ]);
});

test('a removed worktree is made again, with its approved code', async ({ box, app }) => {
  makeRepository(box);
  const api = await oneAgent(box, app);
  await api.decided({ 'a.js': 'a\n', 'README.md': null });
  fs.rmSync(api.dir, { recursive: true });
  await expect(api.submit()).rejects.toThrow('has been removed');
  await app.takeBrief({ agentId: 'API' });
  expect(filesIn(await api.submit({ 'b.js': 'b\n' }))).toEqual(['b.js']);
});

test('a workspace inside a repository gets the same place in the worktree', async ({ box, app }) => {
  const git = makeRepository(box, { 'packages/api/a.js': 'a\n' });
  const api = await oneAgent(
    box,
    app,
    { workspace: path.join(box.work, 'packages/api') },
    oneGate('API', { owns: ['*.js'] }),
  );
  await expect(api.submit({ '../../README.md': 'no\n' })).rejects.toThrow('do not own: ../../README.md');
  api.git('checkout', ':/README.md');
  await api.decided({ 'a.js': 'b\n' });
  await app.merge();
  expect(git('show', 'main:packages/api/a.js')).toBe('b');
});

test('Pause and Stop do not wait for git, and end what it started', async ({ box, app }) => {
  makeRepository(box);
  const marker = path.join(box.tmp, 'pid');
  writeHook(box, 'post-checkout', lingering(box, marker));
  await launchByHand(box, app, [oneGate('API')]);
  const { id: missionId } = app.mission();
  for (const interrupt of [() => app.pauseMission({ missionId }), () => app.stopPreparing({ agentId: 'API' })]) {
    const pid = await until(() => Number(read(box.tmp, 'pid')));
    expect(app.member('API').state).toBe('preparing');
    fs.rmSync(marker);
    await interrupt();
    await until(() => !isRunning(pid));
    await app.resumeMission({ missionId });
  }
  expect(app.member('API')).toMatchObject({ state: 'halted', error: expect.stringContaining('was stopped') });
});

test('Archive keeps what is unapproved or unmerged, whatever git is set to show, and nothing else', async ({
  box,
  app,
}) => {
  const git = makeRepository(box, { '.gitignore': 'build/\n' });
  git('config', 'status.showUntrackedFiles', 'no');
  const ids = ['CLEAN', 'EXTRA', 'LEFT'];
  const mission = await launchByHand(
    box,
    app,
    ids.map((id) => oneGate(id)),
  );
  const agents = [];
  for (const id of ids) {
    agents.push(await mission.agent(id));
    await agents.at(-1).decided({ [`${id}.js`]: 'x\n', 'build/out': 'ignored' });
  }
  const dirs = agents.map(({ dir }) => dir);
  agents[1].write({ 'new.js': 'never shown\n' });
  await app.merge({ without: ['LEFT'] });
  await app.archive();
  expect(dirs.map(fs.existsSync)).toEqual([false, true, true]);
  const [{ id: archiveId, worktrees, branches }] = await app.listArchives();
  expect(worktrees.map(({ why }) => why)).toEqual([WHY_KEPT.unapproved, WHY_KEPT.unlanded]);

  await app.removeWorktree({ archiveId, agentId: 'LEFT' });
  await expect(app.removeWorktree({ archiveId, agentId: 'LEFT' })).rejects.toThrow('no longer there');
  git('gc', '-q', '--prune=now');
  expect(git('show', `${branches[0]}:LEFT.js`)).toBe('x');
});

test('an archive that is cut short can still be merged, and finished', async ({ box, app }) => {
  const git = makeRepository(box);
  const mission = await launchByHand(box, app, [oneGate('A'), oneGate('B')]);
  for (const id of ['A', 'B']) await (await mission.agent(id)).decided({ [`${id}.js`]: 'x\n' });
  // A's files are cleared, and then B's cannot be.
  fs.mkdirSync(box.file('private/activity/agent-b.json'));
  await expect(app.archive()).rejects.toThrow();
  await app.quit();
  fs.rmdirSync(box.file('private/activity/agent-b.json'));

  const again = await supervise(box);
  expect((await until(again.mission)).state).toBe('archiving');
  await expect(again.resumeMission({ missionId: again.mission().id })).rejects.toThrow('partly archived');
  await again.merge();
  expect(git('ls-files')).toBe('A.js\nB.js\nREADME.md');
  await again.archive();
  expect([again.mission(), (await again.listArchives()).length]).toEqual([undefined, 1]);
  await again.quit();
});

test('a fresh clone in place of the workspace is said to be one, and Archive keeps the worktrees', async ({
  box,
  app,
}) => {
  makeRepository(box);
  const api = await oneAgent(box, app, {}, oneGate('API'));
  const { dir } = api;
  await api.decided({ 'a.js': 'a\n' });
  fs.renameSync(box.work, `${box.work}-old`);
  gitIn(box, box.dir)('clone', '-q', '--no-local', `${box.work}-old`, box.work);
  await expect(app.preview()).rejects.toThrow(
    /is not the repository that this mission was launched in.*Find workspace/,
  );
  await expect(app.moveWorkspace({ missionId: app.mission().id, workspace: box.work })).rejects.toThrow('is not the');
  expect(await app.archive()).toBe('Archived. Unmerged work was kept, and is listed under Archives.');
  expect([app.mission(), read(dir, 'a.js')]).toEqual([undefined, 'a\n']);
});
