// Where this copy of AgenticOS is, and how to run its command line from outside.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { writeAtomic } from '../../state/write';
import type { Program } from '../processes/execute';

/** The build's `dist` folder. Its agent and plugin parts stay outside the asar archive, for other programs to read. */
export const distFile = (...names: string[]): string =>
  path.join(import.meta.dirname.replace(/app\.asar(?=[\\/])/, 'app.asar.unpacked'), '../../dist', ...names);

export const isPackaged = (): boolean => /[\\/]app\.asar(\.unpacked)?[\\/]/.test(import.meta.dirname);

/** Under Electron our programs run on Electron's own Node, so users need none. */
export const agentProgram = (name: string): Program => ({
  command: process.execPath,
  args: [distFile('agent', `${name}.cjs`)],
  env: process.versions.electron ? { ELECTRON_RUN_AS_NODE: '1' } : {},
});

export const cliProgram = (): Program => agentProgram('cli');

/** macOS runs an app that is still in its disk image or in Downloads from a path that soon vanishes. */
export const isInLastingPlace = (): boolean =>
  !/\/AppTranslocation\/|^\/Volumes\/AgenticOS[^/]*\/AgenticOS\.app\//.test(process.execPath);

export function checkLastingPlace(): void {
  if (!isInLastingPlace()) throw new Error('Move AgenticOS to the Applications folder first, and open it from there.');
}

export const shellQuoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

export function writeShellShim(file: string, { command, args } = cliProgram(), guard = ''): void {
  const script = `#!/bin/sh\n${guard}ELECTRON_RUN_AS_NODE=1 exec ${[command, ...args].map(shellQuoted).join(' ')} "$@"\n`;
  writeAtomic(file, script, { mode: 0o755, flush: false });
}

const localAppData = (): string => process.env.LOCALAPPDATA ?? path.join(os.homedir(), 'AppData', 'Local');

export function writeCmdShim(file: string, { command, args } = cliProgram(), guard = ''): void {
  // cmd reads scripts in the console's code page, so a user name with accents must come from a variable.
  const quoted = (part: string): string => `"${part.replaceAll('%', '%%').replace(localAppData(), '%LOCALAPPDATA%')}"`;
  const call = [command, ...args].map(quoted).join(' ');
  writeAtomic(file, `@echo off\r\n${guard}setlocal\r\nset ELECTRON_RUN_AS_NODE=1\r\n${call} %*\r\n`);
}

/** Writes a script named `stem` that runs the program only where a variable has a value, and says how to call it. */
export function writeLauncher(stem: string, program: Program, [name, value]: [string, string]): Program {
  if (process.platform !== 'win32') {
    writeShellShim(stem, program, `[ "$${name}" = ${value} ] || exit 0\n`);
    return { command: stem, args: [] };
  }
  writeCmdShim(`${stem}.cmd`, program, `if not "%${name}%"=="${value}" exit /b 0\r\n`);
  return { command: 'cmd.exe', args: ['/d', '/c', 'call', `${stem}.cmd`] };
}

/** In a per-user folder that is usually on PATH. packaging/installer.nsh removes the Windows one. */
const commandFile = (): string =>
  process.platform === 'win32'
    ? path.join(localAppData(), 'Microsoft', 'WindowsApps', 'agenticos.cmd')
    : path.join(os.homedir(), '.local', 'bin', 'agenticos');

/** Writes the `agenticos` command, and says what it did. */
export function installCommand(): string {
  checkLastingPlace();
  const file = commandFile();
  const dir = path.dirname(file);
  (process.platform === 'win32' ? writeCmdShim : writeShellShim)(file);
  const onPath = (process.env.PATH ?? '').split(path.delimiter).includes(dir);
  return `Installed ${file}.${onPath ? '' : ` Add ${dir} to your PATH if a new terminal does not find it.`}`;
}

/** An installed app wrote the command. npm's is a link, and is left alone. */
export function hasOwnCommand(): boolean {
  const file = commandFile();
  const isFile = fs.lstatSync(file, { throwIfNoEntry: false })?.isFile() ?? false;
  return isFile && fs.readFileSync(file, 'utf8').includes('app.asar.unpacked');
}
