import { execFile } from 'node:child_process';
import { codeOf } from '../../state/read';

/** A program and its first arguments, to be run without a shell. */
export interface Program {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

export interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string;
  signal?: AbortSignal;
}

export interface Finished {
  code: number;
  stdout: string;
  stderr: string;
}

const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

/** Runs a program without a shell. Rejects only when it could not run to an exit code. */
export function run(program: Program, args: string[], { input = '', ...options }: RunOptions = {}): Promise<Finished> {
  return new Promise((resolve, reject) => {
    const env = { ...(options.env ?? process.env), ...program.env };
    const settings = { ...options, env, windowsHide: true, maxBuffer: MAX_OUTPUT_BYTES };
    const child = execFile(program.command, [...program.args, ...args], settings, (error, stdout, stderr) => {
      if (!error || typeof error.code === 'number') return resolve({ code: Number(error?.code ?? 0), stdout, stderr });
      const cause = error.signal ? `it was killed by ${error.signal}` : (codeOf(error) ?? error.message);
      reject(new Error(`${program.command} did not finish: ${cause}.`, { cause: error }));
    });
    // A program that exits early closes the pipe; its exit code tells the story.
    child.stdin?.on('error', () => {}).end(input);
  });
}
