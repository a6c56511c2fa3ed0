// What only Windows has: handles that block a rename, cmd, and the console's code pages.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect } from 'vitest';
import { putRow } from '../../state/rows';
import { childEnvironment } from '../../system/environment';
import { writeCmdScript } from '../../system/installation/scripts';
import { installCommand } from '../../system/installation/this-copy';
import { runCommand } from '../../system/processes/command';
import { test } from '../each-sandbox';
import { row, until, WINDOWS, WINE } from '../sandbox';

/** Another program has the file open, until `ms` after it has said so. */
async function holdOpen(box, file, ms) {
  const script = `fs.openSync(process.argv[1]); console.log('open'); setTimeout(() => {}, ${ms})`;
  const holder = box.spawn(process.execPath, ['-e', script, file]);
  await until(() => holder.stdout, 60_000);
  return holder;
}

async function run(box, command) {
  let text = '';
  const { signal } = new AbortController();
  const { code } = await runCommand({
    command,
    cwd: box.work,
    limitMs: 60_000,
    signal,
    onText: (more) => (text += more),
  });
  return [code, text.trim().split(/\s*\n/)];
}

describe.runIf(WINDOWS)('on Windows', () => {
  test('a write outlasts a reader, and names one that does not let go', async ({ box, folder }) => {
    const holder = await holdOpen(box, folder.agents, 600_000);
    await expect(putRow(folder, 'A', row('A'))).rejects.toThrow('another program holds it open');
    expect(box.rows()).toEqual([]);
    holder.child.kill();
    await holder.done;
    await holdOpen(box, folder.agents, 300);
    await putRow(folder, 'A', row('A'));
    expect(box.rows()).toEqual([row('A')]);
  });

  test('the agenticos command passes on words, input and exit codes', async ({ box }) => {
    const [, file] = /^Installed (.*\.cmd)\./.exec(installCommand());
    const agenticos = (words, input) => box.spawn(`"${file}" ${words}`, [], { shell: true, input }).done;
    expect((await agenticos('start A --task "Café & co" --stages 1')).code).toBe(0);
    expect((await agenticos('gate A --output - --timeout 0', 'Déjà vu')).code).toBe(5);
    expect([box.row('A').task, box.read('outputs/agent-a-stage-1.md')]).toEqual([
      'Café & co',
      expect.stringContaining('Déjà vu'),
    ]);
  });

  test.for([
    ['in the home folder', 'home', []],
    // Wine's cmd reads in one code page whatever chcp says, so there the accent stands in a word that nothing uses.
    ['elsewhere', WINE ? 'home' : 'work', ['é']],
  ])('a script finds its program under a path with accents, %s', async ([, place, words], { box }) => {
    const program = box.write(
      path.join(box[place], '100% it.cjs'),
      'console.log(process.argv.at(-1)); process.exit(3)',
    );
    const script = path.join(box.tmp, 'it.cmd');
    writeCmdScript(script, { command: process.execPath, args: [program, ...words] });
    expect(await box.spawn(`"${script}" "a b"`, [], { shell: true }).done).toMatchObject({ code: 3, stdout: 'a b\n' });
  });

  test('a command runs in cmd: npm is found, every line runs, and the code and accents come back', async ({ box }) => {
    box.write(path.join(box.work, 'fail.cjs'), 'console.log("Déjà ✓"); process.exit(7)');
    const [code, lines] = await run(box, 'npm --version && echo next\nnode fail.cjs\necho never');
    expect([code, lines.slice(-3)]).toEqual([7, [expect.stringMatching(/^\d+\.\d+/), 'next', 'Déjà ✓']]);
    expect((await run(box, 'no-such-program'))[0]).not.toBe(0);
    expect(fs.readdirSync(box.work)).toEqual(['fail.cjs']);
  });

  test("git is told to take long paths, beside the user's own settings", ({ box: _box }) => {
    Object.assign(process.env, { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'a.b', GIT_CONFIG_VALUE_0: 'c' });
    expect(childEnvironment()).toMatchObject({
      GIT_CONFIG_COUNT: '2',
      GIT_CONFIG_KEY_0: 'a.b',
      GIT_CONFIG_KEY_1: 'core.longpaths',
    });
  });
});
