// A program behind a guard process, which ends it and all that it started if this process goes away.
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import path from 'node:path';
import { childEnvironment } from '../environment';
import { agentProgram } from '../installation/this-copy';
import type { Program } from './execute';
import { killWorker } from './kill-worker';
import { forSystemShell } from './system-shell';

/** The last lines may still be in the pipe when the guard exits. */
const DRAIN_MS = 100;

export type Guard = ChildProcessWithoutNullStreams;

export interface GuardedSpec {
  /** A string is a command line for the system's shell. */
  program: Program | string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Finds its processes again, even after the app and the guard have both been killed. */
  mark: string;
  /** From `spareGuard`. */
  spare?: Guard | undefined;
}

/** What the guard is told over its IPC channel. */
export interface GuardOrder {
  command: string;
  args: string[];
  shell: boolean;
  cwd: string;
  env: NodeJS.ProcessEnv;
  mark: string;
}

export interface Guarded extends Pick<Guard, 'stdin' | 'stdout' | 'stderr'> {
  /** The exit code, once the whole process tree is gone. Rejects if the guard could not be started. */
  ended: Promise<number | null>;
  stop(): void;
}

function startGuard(cwd: string): Guard {
  const own = agentProgram('worker-guard');
  return spawn(own.command, own.args, {
    cwd,
    env: { ...childEnvironment(), ...own.env },
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'pipe', 'pipe', 'ipc'],
  }) as Guard;
}

/** A guard that waits for its order, since one takes longer to start than most commands. Disconnect it to end it. */
export const spareGuard = (): Guard => startGuard(path.dirname(process.execPath)).once('error', () => {});

export function startGuarded({ program, cwd, env, mark, spare }: GuardedSpec): Guarded {
  const guard = spare?.connected && spare.pid ? spare : startGuard(cwd);
  const shell = typeof program === 'string';
  const { command, args, env: more } = shell ? forSystemShell(program) : program;
  guard.send(
    { command, args, shell, cwd: path.resolve(cwd), env: { ...env, ...more }, mark } satisfies GuardOrder,
    () => {},
  );
  guard.stdin.on('error', () => {});

  let pid: number | undefined;
  guard.on('message', (message: { pid: number }) => (pid = message.pid));
  const ended = new Promise<number | null>((resolve, reject) => {
    guard.once('error', reject).once('exit', (code, signal) => {
      if (signal) void killWorker(pid, mark).finally(() => resolve(code));
      else setTimeout(resolve, DRAIN_MS, code);
    });
  });
  const { stdin, stdout, stderr } = guard;
  return { stdin, stdout, stderr, ended, stop: () => void (guard.connected && guard.disconnect()) };
}
