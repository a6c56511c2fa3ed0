import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, vi } from 'vitest';
import { test } from '../testing/each-sandbox';
import { row } from '../testing/sandbox';
import { readOutput, writeOutput } from './outputs';
import { putRow } from './rows';

test('every spelling of an output_ref inside the state folder is read, and none outside it', ({ box, folder }) => {
  const file = box.write('outputs/a.md', 'inside');
  const secret = box.write(path.join(box.dir, 'secret.md'), 'outside');
  for (const ref of [
    'state/outputs/a.md',
    'AgenticOS/state/outputs/a.md',
    'state\\outputs\\a.md',
    './outputs/a.md',
    file,
  ]) {
    expect(readOutput(folder, ref).text).toBe('inside');
  }
  for (const ref of ['state/../secret.md', '..\\secret.md', secret, '/dev/zero', '//host/share/a.md']) {
    expect(() => readOutput(folder, ref)).toThrow('outside the state folder');
  }
});

test.for([
  ['size', () => Buffer.alloc(300 << 20, ' '), /300 MB, and the limit is 16 MB/],
  ['rows', () => `[${Array(2e6).fill('0')}]`, /2000000 rows, and the limit is 10000/],
  ['nesting', () => '['.repeat(5e6), /nested more than 32/],
  ['text length', () => [row('A', { task: 'x'.repeat(5e6) })], /task is .*at most 20,000 characters/],
])('past the limit on %s, the file is refused by name within a 64 MB heap', async ([, content, message], { box }) => {
  box.write('agents.json', content());
  const { stdout } = await box.cli(['status'].concat('--json'), { env: { NODE_OPTIONS: '--max-old-space-size=64' } })
    .done;
  expect(stdout).toMatch(message);
});

test('a rename that stays refused is a visible error, and leaves the old file whole', async ({ box, folder }) => {
  await putRow(folder, 'A', row('A'));
  const rename = vi.spyOn(fs, 'renameSync').mockImplementation(() => {
    throw Object.assign(new Error('EPERM'), { code: 'EPERM' });
  });
  onTestFinished(() => rename.mockRestore());
  await expect(putRow(folder, 'B', row('B'))).rejects.toThrow(/agents.json: another program holds it open/);
  expect(rename.mock.calls.length).toBeGreaterThan(20);
  expect(box.rows()).toEqual([row('A')]);
});

describe.skipIf(process.platform === 'win32')('with links, FIFOs and modes', () => {
  test('they lead no read or write outside the state folder', async ({ box, folder }) => {
    const secret = box.write(path.join(box.dir, 'secret.md'), '[]');
    fs.symlinkSync(secret, box.file('outputs/link.md'));
    execFileSync('mkfifo', [box.file('outputs/pipe.md')]);
    expect(() => readOutput(folder, 'state/outputs/link.md')).toThrow('outside the state folder');
    expect(() => readOutput(folder, 'state/outputs/pipe.md')).toThrow('not a regular file');
    writeOutput(folder, 'state/outputs/link.md', 'replaced');

    fs.rmSync(folder.agents);
    fs.symlinkSync(secret, folder.agents);
    await expect(putRow(folder, 'A', row('A'))).rejects.toThrow('it is a link');
    fs.rmSync(folder.outputs, { recursive: true });
    fs.symlinkSync(box.work, folder.outputs);
    expect(() => writeOutput(folder, 'state/outputs/a.md', 'x')).toThrow('is a link');
    expect([fs.readFileSync(secret, 'utf8'), fs.readdirSync(box.work)]).toEqual(['[]', []]);
  });

  test('all that we create is private to the user', async ({ box }) => {
    await box.start('AGENT-01');
    await box.gate('AGENT-01');
    const names = ['', ...fs.readdirSync(box.state, { recursive: true })].filter((name) => !name.includes('locks'));
    expect(names.filter((name) => fs.statSync(box.file(name)).mode & 0o077)).toEqual([]);
  });
});
