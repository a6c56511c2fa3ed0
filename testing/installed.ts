// An installed app. Its fuses shut Playwright's usual way in, so the window is driven through Chromium's debugger.
import { chromium } from '@playwright/test';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { appFlags, pageHelpers } from './app';
import { ROOT, until } from './sandbox';

/** Builds the Linux archive and unpacks it in `dir`. Returns the program. */
export function unpackArchive(box, dir) {
  const output = path.join(box.dir, 'release');
  const args = ['scripts/package.mjs', '--linux', 'tar.gz', `-c.directories.output=${output}`];
  const env = { ...process.env, ELECTRON_BUILDER_COMPRESSION_LEVEL: '1' };
  execFileSync(process.execPath, args, { cwd: ROOT, env, stdio: 'pipe' });
  const archive = fs.readdirSync(output).find((name) => name.endsWith('.tar.gz'));
  fs.mkdirSync(dir);
  execFileSync('tar', ['xzf', path.join(output, archive), '-C', dir, '--strip-components=1']);
  fs.rmSync(output, { recursive: true });
  return path.join(dir, 'agenticos-app');
}

/** A PATH with the system's programs, less Node and npm. */
export function pathWithoutNode(box) {
  const isNode = (name) => /^(node|nodejs|npm|npx|corepack)(\.exe)?$/.test(name);
  const dirs = box.env.PATH.split(path.delimiter).filter((dir) => fs.existsSync(dir));
  if (process.platform === 'win32') return dirs.filter((dir) => !fs.readdirSync(dir).some(isNode)).join(';');
  const bin = path.join(box.dir, 'bin');
  const programs = new Map(dirs.flatMap((dir) => fs.readdirSync(dir).map((name) => [name, path.join(dir, name)])));
  fs.mkdirSync(bin);
  for (const [name, file] of programs) if (!isNode(name)) fs.symlinkSync(file, path.join(bin, name));
  return bin;
}

export async function launchInstalled(box, program, env = {}) {
  const run = box.spawn(program, [...appFlags(box), '--remote-debugging-port=0'], { env });
  const browser = await chromium.connectOverCDP(await until(() => /ws:\/\/\S+/.exec(run.stderr)?.[0], 30_000));
  const app = { page: await until(() => browser.contexts()[0].pages()[0]) };
  return Object.assign(app, pageHelpers(app), {
    printed: () => run.stderr,
    async quit() {
      await app.click('Settings');
      await app.click('Quit AgenticOS').catch(() => {});
      await until(() => run.child.exitCode !== null);
    },
  });
}
