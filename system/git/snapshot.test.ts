import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { launchByHand } from '../../testing/by-hand';
import { test } from '../../testing/each-sandbox';
import { commitFiles, makeRepository, oneGate, writeFiles, writeHook } from '../../testing/mission';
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
