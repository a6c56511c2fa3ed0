import fs from 'node:fs';
import { isObject } from '../../shared/validation';
import { namesIn, readRange, withRegularFile } from '../../state/read';
import type { Usage } from '../session';
import { claudeConfigFile } from './environment';

const CHUNK_BYTES = 4 * 1024 * 1024;

const TAIL_BYTES = 1024 * 1024;

/** Whether the end of a transcript holds some text. */
export function mentions(file: string, text: string): boolean {
  const inTail = (fd: number, size: number): boolean =>
    readRange(fd, Math.max(0, size - TAIL_BYTES), size).includes(text);
  return fs.existsSync(file) && withRegularFile(file, fs.constants.O_RDONLY, inTail);
}

export const transcriptOf = (session: string): string | undefined =>
  namesIn(claudeConfigFile('projects'))
    .map((dir) => claudeConfigFile('projects', dir, `${session}.jsonl`))
    .find((file) => fs.existsSync(file));

export const hasTranscript = (session: string): boolean => transcriptOf(session) !== undefined;

/** Follows one Claude Code transcript, reading only what was added. The format is internal, so any line may be skipped. */
export class Transcript {
  /** Tokens in the model's context at its last request. */
  context: number | null = null;
  /** What the model wrote in the lines that were last read. */
  said: Usage['said'] = [];
  readonly #file: string;
  #offset = 0;
  #earlier = 0;
  #last = { id: '', tokens: 0 };

  constructor(file: string) {
    this.#file = file;
  }

  get total(): number {
    return this.#earlier + this.#last.tokens;
  }

  catchUp(): void {
    this.said = [];
    if (!fs.existsSync(this.#file)) return;
    withRegularFile(this.#file, fs.constants.O_RDONLY, (fd, size) => {
      if (size < this.#offset) [this.#offset, this.#earlier, this.#last] = [0, 0, { id: '', tokens: 0 }];
      while (this.#offset < size) {
        const bytes = readRange(fd, this.#offset, Math.min(size, this.#offset + CHUNK_BYTES));
        // A line longer than a chunk is a tool result or an image, never a reply, and is passed over.
        const whole = bytes.lastIndexOf(10) + 1 || (bytes.length === CHUNK_BYTES ? CHUNK_BYTES : 0);
        if (!whole) return;
        for (const line of bytes.toString('utf8', 0, whole).split('\n')) if (line.includes('"usage"')) this.#take(line);
        this.#offset += whole;
      }
    });
  }

  #take(line: string): void {
    let entry: unknown;
    try {
      entry = JSON.parse(line);
    } catch {
      return;
    }
    if (!isObject(entry) || entry.type !== 'assistant' || !isObject(entry.message)) return;
    const { id, usage, content } = entry.message;
    for (const block of [content].flat().filter(isObject))
      if (block.type === 'text') this.said.push({ text: String(block.text), at: Date.parse(String(entry.timestamp)) });
    const count = (name: string): number => (isObject(usage) && Number(usage[name])) || 0;
    const context = count('input_tokens') + count('cache_creation_input_tokens') + count('cache_read_input_tokens');
    if (!context) return;
    // Each content block of a reply is a line of its own that repeats the reply's usage.
    if (id !== this.#last.id) this.#earlier += this.#last.tokens;
    this.#last = { id: String(id), tokens: context + count('output_tokens') };
    this.context = context;
  }
}
