// A text that is read a few lines at a time, with likely secrets masked and every line keeping its number.
import { clip } from '../../shared/text';
import { maskSecrets, scanForSecrets } from '../../state/secrets';
import type { Clock } from '../clock';
import { inSlices } from '../slices';

const BLOCK_LINES = 400;
/** A private key spans lines, and is known only by its first and last. */
const OVERLAP_LINES = 150;
const SHOWN_CHARS = 2000;
/** More than is shown, so that a secret is not cut before it is known for one. */
const SCANNED_CHARS = 12_000;

function* mask(lines: string[]): Generator<void, string[]> {
  const text = lines.map((line) => line.slice(0, SCANNED_CHARS)).join('\n');
  const byLine = (yield* scanForSecrets(text)).flatMap(({ start, end, kind }) =>
    [...text.slice(start, end).matchAll(/[^\n]+/g)].map(({ 0: part, index }) => ({
      start: start + index,
      end: start + index + part.length,
      kind,
    })),
  );
  return maskSecrets(text, byLine).split('\n');
}

export class MaskedLines {
  readonly #clock: Clock;
  readonly #lines: string[];
  readonly #blocks = new Map<number, string[]>();

  constructor(clock: Clock, lines: string[]) {
    this.#clock = clock;
    this.#lines = lines;
  }

  get count(): number {
    return this.#lines.length;
  }

  /** Counts from 0. Only what is asked for is scanned, a block at a time. */
  async at(index: number): Promise<string> {
    const start = index - (index % BLOCK_LINES);
    if (!this.#blocks.has(start)) {
      await new Promise<void>((resolve) => this.#clock.soon(resolve));
      const from = Math.max(0, start - OVERLAP_LINES);
      const masked = await inSlices(this.#clock, mask(this.#lines.slice(from, start + BLOCK_LINES + OVERLAP_LINES)));
      this.#blocks.set(start, masked.slice(start - from));
    }
    return clip(this.#blocks.get(start)?.[index - start] ?? '', SHOWN_CHARS);
  }

  /** Where the masked text holds `words`, so that no search can spell out a secret. */
  async *find(words: string): AsyncGenerator<number> {
    const holds = (line: string): boolean => line.toLowerCase().includes(words.toLowerCase());
    for (const [index, line] of this.#lines.entries()) if (holds(line) && holds(await this.at(index))) yield index;
  }

  /** As many lines from `start` as fit in `chars`, each after its label. `end` is the first that did not. */
  async page(start: number, chars: number, labelOf = (index: number) => `${index + 1} `) {
    let [text, end] = ['', start];
    for (; end < this.count && text.length < chars; end++) text += `${labelOf(end)}${await this.at(end)}\n`;
    return { text: text.slice(0, -1), end };
  }
}

export const splitLines = (text: string): string[] => text.replace(/\r?\n$/, '').split(/\r?\n/);
