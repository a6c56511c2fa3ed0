import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { installedRuntime } from '../scripts/electron-runtime.mjs';
import { expect, linuxOnly, test } from '../testing/fixtures';
import { makeRepository } from '../testing/mission';
import { ROOT, stageText, until } from '../testing/sandbox';

test.describe.configure({ timeout: 600_000 });

/** npm keeps the developer's environment, for its registry and certificates. What it installs does not. */
const npm = (cwd, ...args) => execFileSync('npm', args, { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();

/** Packing builds, so it happens in a copy and leaves dist/ to the other tests. */
function copySource(box) {
  const listed = execFileSync('git', ['ls-files', '-co', '--exclude-standard', '-z'], { cwd: ROOT, encoding: 'utf8' });
  const git = makeRepository(box);
  for (const name of listed.split('\0').filter((each) => each && fs.existsSync(path.join(ROOT, each))))
    fs.cpSync(path.join(ROOT, name), path.join(box.work, name));
  git('add', '-A');
  git('commit', '-q', '-m', 'Source');
}

const SOURCES = {
  'the packed tarball'(box) {
    fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(box.work, 'node_modules'));
    return path.join(box.dir, npm(box.work, 'pack', '--pack-destination', box.dir).split('\n').at(-1));
  },
  'a git URL'(box) {
    // npm does not decode the path of a file URL.
    return `git+${decodeURI(pathToFileURL(box.work).href)}`;
  },
};

for (const [name, prepare] of Object.entries(SOURCES)) {
  test(`npm install -g of ${name} gives an agenticos that opens the app and runs a gate`, async ({ box, desktop }) => {
    linuxOnly();
    copySource(box);
    const prefix = path.join(box.dir, 'my programs');
    npm(box.tmp, 'install', '--global', '--prefix', prefix, '--prefer-offline', prepare(box));
    fs.rmSync(box.work, { recursive: true });

    const env = {
      PATH: [path.join(prefix, 'bin'), path.dirname(process.execPath), box.env.PATH].join(':'),
      // Saves a second download of the runtime.
      ELECTRON_OVERRIDE_DIST_PATH: installedRuntime().dist,
    };
    const agenticos = (args, input) => box.spawn('agenticos', args, { cwd: box.tmp, env, input });
    expect(await agenticos([]).done).toMatchObject({ code: 0 });
    const { pid } = await until(() => JSON.parse(box.read('private/app.json')).process);
    try {
      await agenticos(['start', 'AGENT-01', '--task', 'Say hello', '--stages', '1']).done;
      const gate = agenticos(['gate', 'AGENT-01', '--output', '-', '--json'], stageText('Hello'));
      const window = await until(() => desktop.run('xdotool', 'search', '--onlyvisible', '--name', '^AgenticOS$'));
      await until(() => {
        desktop.run('xdotool', 'windowactivate', '--sync', window, 'key', 'ctrl+Return', 'sleep', 0.3);
        return gate.code !== undefined;
      }, 30_000);
      expect((await gate.done).json).toMatchObject({ action: 'complete' });
    } finally {
      process.kill(pid, 'SIGKILL');
    }
  });
}
