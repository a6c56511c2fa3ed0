// Runs one of the operator's command lines, within limits, and ends all that it started.
import fs from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { megabytes } from '../../shared/limits';
import { duration, messageOf } from '../../shared/text';
import { newId } from '../../state/write';
import { childEnvironment } from '../environment';
import { startGuarded, type Guard } from './guarded';

const MOST_BYTES = 64 * 1024 * 1024;
const HEAD_CHARS = 128 * 1024;
const TAIL_CHARS = 384 * 1024;

/** The start and the end of what a command printed. */
export class Printed {
  #head = '';
  #tail: string[] = [];
  #tailChars = 0;
  #cut = false;

  add(text: string): void {
    const room = Math.max(0, HEAD_CHARS - this.#head.length);
    this.#head += text.slice(0, room);
    if (text.length <= room) return;
    this.#tail.push(text.slice(room));
    this.#tailChars += text.length - room;
    if (this.#tailChars < 2 * TAIL_CHARS) return;
    [this.#tail, this.#tailChars, this.#cut] = [[this.#tail.join('').slice(-TAIL_CHARS)], TAIL_CHARS, true];
  }

  /** As a terminal would leave it: without colours, and with only the last state of a line that was redrawn. */
  get text(): string {
    const all = this.#head + (this.#cut ? '\n[The middle of the log is not kept.]\n' : '') + this.#tail.join('');
    const lines = stripVTControlCharacters(all).split(/\r*\n/);
    return lines.map((line) => line.slice(line.trimEnd().lastIndexOf('\r') + 1)).join('\n');
  }
}

export interface CommandRun {
  command: string;
  cwd: string;
  limitMs: number;
  signal: AbortSignal;
  onText(text: string): void;
  /** Gives up a guard that is running already. */
  takeSpare?(): Guard | undefined;
}

export interface CommandEnd {
  code: number | null;
  /** Why it was ended, or never began. */
  why: string | null;
}

/** The exit codes of sh and of cmd for a program that is not there. */
const NOT_FOUND = [127, 9009];

/** Rejects only when `signal` does. */
export async function runCommand({
  command,
  cwd,
  limitMs,
  signal,
  onText,
  takeSpare,
}: CommandRun): Promise<CommandEnd> {
  signal.throwIfAborted();
  if (!fs.existsSync(cwd)) return { code: null, why: `its folder ${cwd} is gone` };
  const running = startGuarded({ program: command, cwd, env: childEnvironment(), mark: newId(), spare: takeSpare?.() });
  running.stdin.end();
  let why: string | null = null;
  function cutShort(cause: string): void {
    why ??= cause;
    running.stop();
  }
  let size = 0;
  for (const output of [running.stdout, running.stderr]) {
    output.setEncoding('utf8').on('data', (text: string) => {
      if ((size += text.length) <= MOST_BYTES) return onText(text);
      cutShort(`it printed more than ${megabytes(MOST_BYTES)}, and was stopped`);
      output.destroy();
    });
  }
  const timer = setTimeout(cutShort, limitMs, `it did not finish in ${duration(limitMs)}, and was stopped`);
  signal.addEventListener('abort', running.stop);
  const code = await running.ended.catch(
    (error: unknown) => ((why = `it could not be started (${messageOf(error)})`), null),
  );
  clearTimeout(timer);
  signal.removeEventListener('abort', running.stop);
  signal.throwIfAborted();
  return why
    ? { code: null, why }
    : { code, why: NOT_FOUND.includes(code ?? 0) ? `a command was not found (exit ${code})` : null };
}
