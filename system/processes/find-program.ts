// Finds a program that the user has installed.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { namesIn } from '../../state/read';
import type { Program } from './execute';

export interface Machine {
  platform: NodeJS.Platform;
  home: string;
  env: NodeJS.ProcessEnv;
}

export const thisMachine = (): Machine => ({ platform: process.platform, home: os.homedir(), env: process.env });

export function filesIn(dirs: string[], name: string, platform: NodeJS.Platform): string[] {
  const names = platform === 'win32' ? [`${name}.exe`, `${name}.cmd`] : [name];
  return [...new Set(dirs)].flatMap((dir) => names.map((each) => path.join(dir, each)));
}

/** PATH, then where installers put it: an app started from Finder or a launcher has a bare PATH. */
export function placesOf(name: string, ownFolders: string[], { platform, home, env }: Machine): string[] {
  const nvm = path.join(home, '.nvm/versions/node');
  const inHome = ['.local/bin', ...ownFolders, '.npm-global/bin', '.volta/bin', '.bun/bin'];
  const dirs = [
    ...(env.PATH ?? '').split(path.delimiter).filter((dir) => path.isAbsolute(dir)),
    ...inHome.map((dir) => path.join(home, dir)),
    ...namesIn(nvm).map((version) => path.join(nvm, version, 'bin')),
    ...(platform === 'win32' ? [path.join(env.APPDATA ?? home, 'npm')] : ['/opt/homebrew/bin', '/usr/local/bin']),
  ];
  return filesIn(dirs, name, platform);
}

/** Node will not run a `.cmd` without a shell, so npm's shim is read for the program that it starts. */
function asProgram(file: string): Program | null {
  if (!fs.existsSync(file) || !fs.statSync(file).isFile()) return null;
  if (/\.[cm]?js$/i.test(file)) return { command: process.execPath, args: [file], env: { ELECTRON_RUN_AS_NODE: '1' } };
  if (!/\.cmd$/i.test(file)) return { command: file, args: [] };
  const target = /"%~?dp0%?\\([^"]+)"\s+%\*/.exec(fs.readFileSync(file, 'utf8'))?.[1];
  return target ? asProgram(path.join(path.dirname(file), ...target.split('\\'))) : null;
}

export function firstProgram(files: string[]): Program | null {
  for (const file of files) {
    const program = asProgram(file);
    if (program) return program;
  }
  return null;
}
