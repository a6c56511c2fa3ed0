import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { namesIn } from '../../state/read';
import { expandHome } from '../../state/settings-file';
import type { Program } from '../../system/processes/execute';

export interface Machine {
  platform: NodeJS.Platform;
  home: string;
  env: NodeJS.ProcessEnv;
}

const thisMachine = (): Machine => ({ platform: process.platform, home: os.homedir(), env: process.env });

/** PATH, then where installers put it: an app started from Finder or a launcher has a bare PATH. */
function places({ platform, home, env }: Machine): string[] {
  const nvm = path.join(home, '.nvm/versions/node');
  const inHome = ['.local/bin', '.claude/local', '.npm-global/bin', '.volta/bin', '.bun/bin'];
  const dirs = [
    ...(env.PATH ?? '').split(path.delimiter).filter((dir) => path.isAbsolute(dir)),
    ...inHome.map((dir) => path.join(home, dir)),
    ...namesIn(nvm).map((version) => path.join(nvm, version, 'bin')),
    ...(platform === 'win32' ? [path.join(env.APPDATA ?? home, 'npm')] : ['/opt/homebrew/bin', '/usr/local/bin']),
  ];
  const names = platform === 'win32' ? ['claude.exe', 'claude.cmd'] : ['claude'];
  return [...new Set(dirs)].flatMap((dir) => names.map((name) => path.join(dir, name)));
}

/** Node will not run a `.cmd` without a shell, so npm's shim is read for the program that it starts. */
function asProgram(file: string): Program | null {
  if (!fs.existsSync(file) || !fs.statSync(file).isFile()) return null;
  if (/\.[cm]?js$/i.test(file)) return { command: process.execPath, args: [file], env: { ELECTRON_RUN_AS_NODE: '1' } };
  if (!/\.cmd$/i.test(file)) return { command: file, args: [] };
  const target = /"%~?dp0%?\\([^"]+)"\s+%\*/.exec(fs.readFileSync(file, 'utf8'))?.[1];
  return target ? asProgram(path.join(path.dirname(file), ...target.split('\\'))) : null;
}

export function findClaude(setting: string, machine = thisMachine()): Program {
  const chosen = machine.env.AGENTICOS_CLAUDE_PATH || setting;
  const tried = chosen ? [path.resolve(expandHome(chosen))] : places(machine);
  for (const file of tried) {
    const program = asProgram(file);
    if (program) return program;
  }
  const where = machine.env.AGENTICOS_CLAUDE_PATH ? 'AGENTICOS_CLAUDE_PATH' : 'Settings';
  throw new Error(`Claude Code was not found. Install it, or set its path in ${where}. Tried: ${tried.join(', ')}`);
}
