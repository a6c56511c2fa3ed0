import { execFile, spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import treeKill from 'tree-kill';
import { megabytes } from '../../shared/limits';
import { duration } from '../../shared/text';
import { causeOf, codeOf } from '../../state/read';
import { windowsProgram } from '../../state/start-times';

/** A program and its first arguments, to be run without a shell. */
export interface Program {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

export interface ExecuteOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string;
  signal?: AbortSignal | undefined;
  timeoutMs?: number;
  maxBytes?: number;
  /** latin1 keeps every byte. */
  encoding?: 'utf8' | 'latin1';
}

export interface Finished {
  code: number;
  stdout: string;
  stderr: string;
}

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
/** Time to clear its lock files, which git does on SIGTERM. */
const GRACE_MS = 2000;
/** A daemon that the program started may hold its pipes open for ever. */
const DRAIN_MS = 1000;

export class TooMuchOutput extends Error {}

// Windows would otherwise look for a program in the working folder first, where an agent can put one.
if (process.platform === 'win32') process.env.NoDefaultCurrentDirectoryInExePath = '1';

/** tree-kill's way on Windows goes through a shell, whose console would flash on the screen. */
export const killTree = (pid: number, signal = 'SIGKILL'): Promise<unknown> =>
  new Promise((resolve) => {
    if (process.platform !== 'win32') return treeKill(pid, signal, resolve);
    execFile(windowsProgram('taskkill.exe'), ['/pid', String(pid), '/T', '/F'], { windowsHide: true }, resolve);
  });

/** Runs a program without a shell. Rejects only when it could not run to an exit code, and then ends its whole tree. */
export function execute(program: Program, args: string[], options: ExecuteOptions = {}): Promise<Finished> {
  const { cwd, input = '', signal, timeoutMs, maxBytes = MAX_OUTPUT_BYTES } = options;
  const name = path.basename(program.command);
  return new Promise((resolve, reject) => {
    if (signal?.aborted) return reject(new Error(`${name} was cancelled.`));
    if (cwd && !fs.existsSync(cwd)) return reject(new Error(`The folder ${cwd} is no longer there.`));
    const env = { ...(options.env ?? process.env), ...program.env };
    const child = spawn(program.command, [...program.args, ...args], { cwd, env, windowsHide: true });
    const timers: NodeJS.Timeout[] = [];
    let failure: Error | undefined;

    function end(cause: Error): void {
      const { pid, exitCode, signalCode } = child;
      if (!failure && pid && exitCode === null && !signalCode) {
        void killTree(pid, 'SIGTERM');
        timers.push(setTimeout(() => void killTree(pid), GRACE_MS));
      }
      failure ??= cause;
    }
    const cancel = (): void => end(new Error(`${name} was cancelled.`));
    signal?.addEventListener('abort', cancel);
    if (timeoutMs)
      timers.push(setTimeout(() => end(new Error(`${name} did not finish in ${duration(timeoutMs)}.`)), timeoutMs));

    let size = 0;
    const [stdout, stderr] = [child.stdout, child.stderr].map((stream) => {
      const chunks: Buffer[] = [];
      stream.on('data', (chunk: Buffer) => {
        if ((size += chunk.length) > maxBytes) end(new TooMuchOutput(`${name} printed over ${megabytes(maxBytes)}.`));
        else chunks.push(chunk);
      });
      return () => Buffer.concat(chunks).toString(options.encoding);
    }) as [() => string, () => string];

    child.on('error', (error) => {
      const why = codeOf(error) === 'ENOENT' ? 'is not installed, or not on PATH' : `cannot run: ${causeOf(error)}`;
      failure ??= new Error(`${name} ${why}.`, { cause: error });
    });
    // After a turn of the event loop, so that what is already in the pipes is read even if this process was stalled.
    const stopReading = (): void => void setImmediate(() => [child.stdout, child.stderr].map((pipe) => pipe.destroy()));
    child.on('exit', () => timers.push(setTimeout(stopReading, DRAIN_MS)));
    child.on('close', (code, killedBy) => {
      timers.forEach(clearTimeout);
      signal?.removeEventListener('abort', cancel);
      if (failure || code === null) reject(failure ?? new Error(`${name} was killed by ${killedBy}.`));
      else resolve({ code, stdout: stdout(), stderr: stderr() });
    });
    // A program that exits early closes the pipe; its exit code tells the story.
    child.stdin.on('error', () => {}).end(input);
  });
}
