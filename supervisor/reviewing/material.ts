// All that a reviewer may look at. The app does the looking, so the model needs no tool on any back end.
import type { Files } from '../../shared/attachments';
import { megabytes } from '../../shared/limits';
import { fenced, messageOf, plural, clip } from '../../shared/text';
import type { PlacedNote } from '../../shared/verdict';
import { readCopy } from '../../state/attachments/read';
import type { StateFolder } from '../../state/folder';
import { maskSecrets } from '../../state/secrets';
import type { Clock } from '../clock';
import type { Pictures } from './attached';
import type { Changes } from './changes';
import { MaskedLines, splitLines } from './masked-lines';
import { joined } from './prompt';
import type { Look, NoteAt } from './reply';
import { FILE_BYTES, pathInSnapshot, textOf, type SnapshotFiles } from './snapshot-files';

const PAGE_CHARS = 40_000;
const NAMES_LISTED = 500;
const FILES_SEARCHED = 40;
const MATCHES = 100;

interface Parts {
  clock: Clock;
  folder: StateFolder;
  files: Files;
  pictures: Pictures;
  changes: Changes | null;
  snapshot: SnapshotFiles | null;
}

const withRest = ({ text, end }: { text: string; end: number }, count: number): string =>
  end < count ? `${text}\n(${plural(count - end, 'more line')}: ask again with "from": ${end + 1})` : text;

export class Material {
  readonly #parts: Parts;
  readonly #texts = new Map<string, MaskedLines>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get canLook(): boolean {
    const { changes, snapshot, files } = this.#parts;
    return changes !== null || snapshot !== null || files.attached.length > 0;
  }

  get images(): Pictures['images'] {
    return this.#parts.pictures.images;
  }

  /** What the verdict cannot speak for. */
  get unseen(): string[] {
    const { changes, pictures } = this.#parts;
    return [...(changes?.unread.map(({ path }) => path) ?? []), ...pictures.unseen];
  }

  async opening(chars: number): Promise<string> {
    const { changes, files, pictures } = this.#parts;
    const names = (title: string, list: string[]) =>
      list.length > 0 && `${title}:\n${fenced(maskSecrets(list.join('\n')))}`;
    const [attached, shown] = [files.attached, this.images].map((list) => list.map(({ name }) => name));
    return joined([
      await changes?.opening(chars),
      names('Its attachments', attached ?? []),
      names('The images in this message, in order', shown ?? []),
      names('You cannot be shown these', pictures.unseen),
    ]);
  }

  remainder(): string {
    return this.#parts.changes?.remainder() ?? '';
  }

  /** A refusal is an answer too: the reviewer can try something else. */
  async look(look: Look, room: number): Promise<string> {
    const answer = await this.#answer(look, Math.min(room, PAGE_CHARS)).catch(messageOf);
    return fenced(`${clip(JSON.stringify(look), 500)}\n${answer}`);
  }

  /** Null if there is no such file. A line that is not there makes it a note on the whole file. */
  async place({ file: written, line: given, removed, text }: NoteAt): Promise<PlacedNote | null> {
    const { changes } = this.#parts;
    let file: string;
    try {
      file = pathInSnapshot(written);
    } catch {
      return null;
    }
    const lines = await this.#linesOf(file).catch(() => null);
    if (!lines && !changes?.has(file)) return null;
    const line = Math.trunc(given ?? 0);
    const old = removed || !lines ? await changes?.removedLine(file, line) : null;
    if (typeof old === 'string') return { file, side: 'old', line, quote: old, text };
    const isThere = lines && !removed && line >= 1 && line <= lines.count;
    return { file, side: 'new', line: isThere ? line : null, quote: isThere ? await lines.at(line - 1) : '', text };
  }

  async #answer({ action, path = '', words = '', from = 1 }: Look, chars: number): Promise<string> {
    const start = Math.max(0, Math.trunc(from) - 1);
    if (action === 'search') return this.#search(words, pathInSnapshot(path));
    if (action === 'list') {
      const names = await this.#snapshot.list(pathInSnapshot(path));
      const end = start + NAMES_LISTED;
      return withRest({ text: maskSecrets(names.slice(start, end).join('\n')), end }, names.length);
    }
    if (action === 'diff') {
      const page = await this.#parts.changes?.page(pathInSnapshot(path), start, chars);
      return page ? withRest(page, page.count) : 'This gate has no code changes.';
    }
    const lines = await (action === 'read' ? this.#linesOf(pathInSnapshot(path)) : this.#attachment(path));
    if (start >= lines.count) return `It has only ${plural(lines.count, 'line')}.`;
    return withRest(await lines.page(start, chars), lines.count);
  }

  get #snapshot(): SnapshotFiles {
    if (!this.#parts.snapshot) throw new Error('This gate has no snapshot of a project.');
    return this.#parts.snapshot;
  }

  async #linesOf(file: string): Promise<MaskedLines> {
    const lines =
      this.#texts.get(file) ?? new MaskedLines(this.#parts.clock, splitLines(await this.#snapshot.read(file)));
    this.#texts.set(file, lines);
    return lines;
  }

  async #attachment(name: string): Promise<MaskedLines> {
    const { files, folder, clock } = this.#parts;
    const file = files.attached.find((each) => each.name === name || each.paths.includes(name));
    if (!file) throw new Error('There is no such attachment.');
    if (file.bytes > FILE_BYTES) throw new Error(`It is over ${megabytes(FILE_BYTES)}.`);
    return new MaskedLines(clock, splitLines(textOf(file.mediaType, await readCopy(folder, file))));
  }

  async #search(words: string, under: string): Promise<string> {
    if (!words.trim() || words.includes('\n')) return 'Give "words" that stand on one line.';
    const files = await this.#snapshot.holding(words, under);
    const found: string[] = [];
    const andMore = (): string => [...found, '(There may be more. Search a folder, or for more words.)'].join('\n');
    for (const file of files.slice(0, FILES_SEARCHED)) {
      const lines = await this.#linesOf(file).catch(() => null);
      if (!lines) {
        found.push(`${maskSecrets(file)} may hold it, but cannot be read.`);
        continue;
      }
      for await (const index of lines.find(words))
        if (found.push(`${maskSecrets(file)}:${index + 1} ${clip(await lines.at(index), 200)}`) >= MATCHES)
          return andMore();
    }
    return files.length > FILES_SEARCHED ? andMore() : found.join('\n') || 'No line holds that.';
  }
}
