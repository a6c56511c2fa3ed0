import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { readRecord } from '../../state/records';
import { launchByHand } from '../../testing/by-hand';
import { test } from '../../testing/each-sandbox';
import { commitFiles, gitIn, makeRepository, oneGate, writeFiles, writeHook } from '../../testing/mission';
import { until } from '../../testing/sandbox';

const oneAgent = async (box, app, fields = {}) => (await launchByHand(box, app, [oneGate('A', fields)])).agent('A');

test('an ignored file that the agent added to git is named, and Archive keeps it', async ({ box, app }) => {
  makeRepository(box, { '.vscode/tasks.json': '{}\n' });
  commitFiles(box, { '.gitignore': '.vscode/\n*.log\n' });
  const a = await oneAgent(box, app);
  const { dir } = a;
  a.git('mv', '.vscode/tasks.json', '.vscode/launch.json');
  a.write({ 'forced.log': 'f\n', 'plain.log': 'p\n' });
  a.git('add', '-f', 'forced.log');
  await a.submit();
  await until(() => /Left out.*: \.vscode\/launch\.json, forced\.log\.$/.test(app.card('A').warnings[0]));
  await app.decide('A');
  await a.hear();
  await app.merge();
  await app.archive();
  expect(fs.readFileSync(path.join(dir, '.vscode/launch.json'), 'utf8')).toBe('{}\n');
});

test('a file whose line endings were never normalised is changed by neither agent nor hook', async ({ box, app }) => {
  const git = makeRepository(box, { 'run.bat': 'a\r\nb\r\n' });
  writeFiles(box, box.work, { '.gitattributes': '*.bat text eol=crlf\n' });
  git('add', '.gitattributes');
  git('commit', '-q', '-m', 'Line endings');
  const a = await oneAgent(box, app, { owns: ['src/**'] });
  await expect(a.submit({ 'run.bat': 'edited\r\n' })).rejects.toThrow('do not own: run.bat');
  await a.decided({ 'run.bat': 'a\r\nb\r\n', 'src/a': 'a\n' });
  writeHook(box, 'pre-commit', 'echo more >> run.bat');
  await expect(app.merge()).rejects.toThrow('A hook changed run.bat');
  writeHook(box, 'pre-commit', 'touch run.bat');
  await app.merge();
  expect(git('diff', '--name-only', 'main~', 'main')).toBe('src/a');
});

test('text that attributes call binary is shown and scanned, and a binary file is not shown', async ({ box, app }) => {
  makeRepository(box, { '.gitattributes': '*.lock -diff\n' });
  writeFiles(box, box.work, { '.git/info/attributes': '*.min.js binary\n' });
  const token = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');
  const diff = await (await oneAgent(box, app)).submit({ 'yarn.lock': `${token}\n`, 'a.min.js': 'min\n', logo: '\0' });
  expect(diff.match(/^(\+\w|Binary).*/gm)).toEqual(['+min', 'Binary files /dev/null and b/logo differ', `+${token}`]);
  await until(() => app.card('A').warnings.includes('Likely secret in yarn.lock (github).'));
});

const UPSETS = {
  'hidden edits and deletions': (a) => {
    a.git('update-index', '--assume-unchanged', 'one', 'two', 'in/deep');
    a.git('update-index', '--skip-worktree', 'three');
    a.write({ one: 'edited\n', two: null, three: 'edited\n' });
  },
  'a file and a folder that change places': (a) => {
    a.write({ one: null, in: null });
    a.write({ 'one/new': 'new\n', in: 'a file\n' });
  },
  'a folder that became a link to its copy': (a) => {
    fs.renameSync(path.join(a.dir, 'in'), path.join(a.dir, 'moved'));
    fs.symlinkSync('moved', path.join(a.dir, 'in'));
  },
  'files that were only announced, staged or committed': (a) => {
    a.write({ announced: 'a\n', one: 'committed\n' });
    a.git('commit', '-qm', 'Mine', 'one');
    a.git('add', '-N', 'announced');
    a.git('rm', '-q', '--cached', 'two');
    a.write({ one: '1\n' });
  },
  'an edit of the same size, a new mode and a touch': (a) => {
    a.write({ one: 'x\n', two: '2\n' });
    fs.chmodSync(path.join(a.dir, 'three'), 0o755);
  },
};

test.for(Object.keys(UPSETS))('a snapshot holds what is on disk after %s', async (upset, { box, app }) => {
  makeRepository(box, { one: '1\n', two: '2\n', three: '3\n', 'in/deep': 'deep\n' });
  const a = await oneAgent(box, app);
  UPSETS[upset](a);
  const index = path.resolve(a.dir, a.git('rev-parse', '--git-path', 'index'));
  const before = fs.readFileSync(index);
  await a.submit();
  expect(fs.readFileSync(index)).toEqual(before);

  const fromNothing = gitIn({ env: { ...box.env, GIT_INDEX_FILE: path.join(box.tmp, 'index') } }, a.dir);
  fromNothing('add', '-A');
  expect(readRecord(a.context.folder, 'A').gate.snapshot.tree).toBe(fromNothing('write-tree'));
});

test('a file that became a repository with no commit counts as its files', async ({ box, app }) => {
  makeRepository(box, { one: '1\n' });
  const a = await oneAgent(box, app);
  a.write({ one: null });
  a.git('init', '-q', 'one');
  expect((await a.submit({ 'one/new': 'new\n' })).match(/^[+-]\w+/gm)).toEqual(['-1', '+new']);
});
