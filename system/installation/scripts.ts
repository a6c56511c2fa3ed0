// A program as a shell's command line, and as a script that a shell can call.
import { writeAtomic } from '../../state/write';
import type { Program } from '../processes/execute';

/** Where a user's own name is most likely to stand in a path, the longest first. */
const OWN_FOLDERS = ['LOCALAPPDATA', 'APPDATA', 'USERPROFILE'];

export const shellQuoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

const assignments = ({ env = {} }: Program): string[] => Object.entries(env).map(([name, value]) => `${name}=${value}`);

const shLine = (program: Program, verb: string[] = []): string =>
  [...assignments(program), ...verb, ...[program.command, ...program.args].map(shellQuoted)].join(' ');

/** For the system's shell. */
export function commandLine(program: Program): string {
  if (process.platform !== 'win32') return shLine(program);
  const call = [program.command, ...program.args].map((word) => `"${word}"`).join(' ');
  return [...assignments(program).map((each) => `set ${each}`), call].join('&& ');
}

export function writeShellScript(file: string, program: Program, guard = ''): void {
  writeAtomic(file, `#!/bin/sh\n${guard}${shLine(program, ['exec'])} "$@"\n`, { mode: 0o755, flush: false });
}

function cmdQuoted(text: string): string {
  const name = OWN_FOLDERS.find((each) => process.env[each] && text.startsWith(`${process.env[each]}\\`));
  const rest = text.slice(name ? process.env[name]?.length : 0);
  return `"${name ? `%${name}%` : ''}${rest.replaceAll('%', '%%')}"`;
}

/**
 * cmd reads a script in the console's code page. So the user's own folders come from variables, and any other
 * path with accents is read as UTF-8, after which the console gets its code page back.
 */
export function writeCmdScript(file: string, program: Program, guard = ''): void {
  const call = [program.command, ...program.args].map(cmdQuoted).join(' ');
  const chcp = '%SystemRoot%\\System32\\chcp.com';
  const lines = /^[ -~]*$/.test(call)
    ? [`${call} %*`]
    : [
        `for /f "tokens=2 delims=:." %%p in ('${chcp}') do set AGENTICOS_PAGE=%%p`,
        `${chcp} 65001 >nul <nul`,
        `${chcp} %AGENTICOS_PAGE% >nul <nul & ${call} %*`,
      ];
  const settings = assignments(program).map((each) => `set ${each}`);
  const script = ['@echo off', guard, 'setlocal', ...settings, ...lines, 'exit /b %ERRORLEVEL%'];
  writeAtomic(file, `${script.filter(Boolean).join('\r\n')}\r\n`, { flush: false });
}

/** Writes a script named `stem` that runs the program only where a variable has a value, and says how to call it. */
export function writeLauncher(stem: string, program: Program, only?: [string, string]): Program {
  const [name, value] = only ?? [];
  if (process.platform !== 'win32') {
    writeShellScript(stem, program, only && `[ "$${name}" = ${value} ] || exit 0\n`);
    return { command: stem, args: [] };
  }
  writeCmdScript(`${stem}.cmd`, program, only && `if not "%${name}%"=="${value}" exit /b 0`);
  return { command: 'cmd.exe', args: ['/d', '/c', 'call', `${stem}.cmd`] };
}
