// What it takes to put our tools and hooks in the sessions that a user starts in one program.
import type { ConnectionState } from '../../../shared/runners';
import { writeAtomic } from '../../../state/write';
import type { Program } from '../../../system/processes/execute';

/** Longer than our server lets a call wait, so that our own answer comes first. */
export const CALL_LIMIT_MS = 65 * 60_000;

export interface Kit {
  /** Our own folder for this program's files. */
  dir: string;
  server: Program;
  hook: Program;
  /** The hook as a line for a shell. */
  hookLine: string;
  /** Runs one of the program's own commands, and gives all that it printed. Throws if that fails. */
  run(...args: string[]): Promise<string>;
}

export interface Terminal {
  /** What the user types to start it. */
  command: string;
  state(kit: Kit): Promise<Exclude<ConnectionState, 'missing'>>;
  add(kit: Kit): Promise<unknown>;
  remove(kit: Kit): Promise<unknown>;
  leftToDo?: string;
}

export const writeJson = (file: string, value: object): void =>
  writeAtomic(file, JSON.stringify(value, null, 2), { flush: false });

export const hooksFile = (events: string[], command: string) => ({
  hooks: Object.fromEntries(events.map((event) => [event, [{ hooks: [{ type: 'command', command }] }]])),
});
