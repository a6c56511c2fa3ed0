// A gate's diff as a reviewer reads it: file by file, with line numbers, and with a record of what it has been shown.
import { linesOf, numberOf, type Line } from '../../shared/diff/lines';
import type { PatchFile } from '../../shared/diff/patch';
import { fenced, plural } from '../../shared/text';
import { maskSecrets } from '../../state/secrets';
import type { Clock } from '../clock';
import type { Patch } from '../code/read-patch';
import { MaskedLines } from './masked-lines';
import { joined } from './prompt';

const FILES_LISTED = 300;
const LINES_IN_SLICE = 5000;
const SIGNS = { added: '+', removed: '-', same: ' ' };

const headingOf = ({ path, oldPath, status, binary, mode, added, removed }: PatchFile): string =>
  `${path}: ${[status, oldPath && `from ${oldPath}`, mode, binary ? 'binary' : `+${added} -${removed}`].filter(Boolean).join(', ')}`;

export class Changes {
  readonly #clock: Clock;
  readonly #patch: Patch;
  /** `shownTo`: the rows before it have all been shown. */
  readonly #opened = new Map<PatchFile, { lines: Line[]; masked: MaskedLines; shownTo: number }>();

  constructor(clock: Clock, patch: Patch) {
    this.#clock = clock;
    this.#patch = patch;
  }

  /** The changed files of which some lines have not been shown. */
  get unread(): PatchFile[] {
    return this.#patch.files.filter((file) => {
      const opened = this.#opened.get(file);
      return file.lines > 0 && (!opened || opened.shownTo < opened.lines.length);
    });
  }

  /** As many whole files as fit in `chars`. Lock files and their likes wait until they are asked for. */
  async opening(chars: number): Promise<string> {
    const { files, summaries, notes } = this.#patch;
    let text = '';
    for (const [at, file] of files.entries()) {
      const size = file.path.length + file.hunks.length + file.lines * 6;
      if (text.length + size > chars || (file.lines && summaries[at]?.folded)) continue;
      text += `${(await this.page(file.path, 0, Infinity)).text}\n\n`;
    }
    const whole = joined([...notes, text.trimEnd() || (files.length ? '' : 'None.')]);
    return `Its code changes since the last approved gate, in ${plural(files.length, 'file')}. Each line has its number, then +, - or a space:\n${fenced(whole, 'diff')}`;
  }

  /** Empty once all has been shown. */
  remainder(): string {
    const { unread } = this;
    const list = maskSecrets(unread.slice(0, FILES_LISTED).map(headingOf).join('\n'));
    return list && `You have yet to see all the changes in ${plural(unread.length, 'file')}:\n${fenced(list)}`;
  }

  async page(path: string, start: number, chars: number): Promise<{ text: string; end: number; count: number }> {
    const { file, opened } = await this.#open(path);
    const labelOf = (index: number): string => {
      const line = opened.lines[index] as Line;
      const isGap = index > start && line.new > (opened.lines[index - 1] as Line).new + 1;
      return `${isGap ? '…\n' : ''}${numberOf(line)} ${SIGNS[line.kind]}`;
    };
    const { text, end } = await opened.masked.page(start, chars, labelOf);
    if (start <= opened.shownTo) opened.shownTo = Math.max(opened.shownTo, end);
    return { text: `=== ${maskSecrets(headingOf(file))}\n${text}`, end, count: opened.lines.length };
  }

  has(path: string): boolean {
    return this.#patch.files.some((file) => file.path === path);
  }

  async removedLine(path: string, number: number): Promise<string | null> {
    if (!this.has(path)) return null;
    const { lines, masked } = (await this.#open(path)).opened;
    const index = lines.findIndex(({ kind, old }) => kind === 'removed' && old === number);
    return index < 0 ? null : masked.at(index);
  }

  async #open(path: string) {
    const file = this.#patch.files.find((each) => each.path === path);
    if (!file) throw new Error('That file has not changed.');
    let opened = this.#opened.get(file);
    if (!opened) {
      const lines: Line[] = [];
      for (const [line] of linesOf(file.hunks))
        if (lines.push(line) % LINES_IN_SLICE === 0) await new Promise<void>((resolve) => this.#clock.soon(resolve));
      const texts = lines.map(({ text }) => text);
      opened = { lines, masked: new MaskedLines(this.#clock, texts), shownTo: 0 };
      this.#opened.set(file, opened);
    }
    return { file, opened };
  }
}
