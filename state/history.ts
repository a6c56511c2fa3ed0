// An append-only log, read from its end in chunks, so neither start-up nor memory depends on its size.
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import { filesSchema, NO_FILES } from '../shared/attachments';
import { decode, encode, format, isNewerFormat } from '../shared/format';
import {
  EVENT_FORMAT,
  type HistoryEntry,
  type HistoryEvent,
  type HistoryPage,
  type HistoryStart,
  type Kind,
  type PhaseEvent,
} from '../shared/history';
import { matcherFor } from '../shared/history-search';
import { keyOf } from '../shared/names';
import type { StateFolder } from './folder';
import type { GateContent } from './gate-content';
import { peekPrivate, writePrivate } from './private-file';
import { readRange, unlessMissing, withRegularFile } from './read';
import { maskedThroughout } from './secrets';
import { writeFailure } from './write';

const CHUNK_BYTES = 512 * 1024;
const PAGE_ENTRIES = 50;
const PAGE_BUDGET_MS = 60;
const TIMELINE_EVENTS = 20_000;
const SLICE_LINES = 500;
const NEWLINE = 10;
const AGENT_ID = /"agentId":"([^"]*)"/;

export const CONTENT_FORMAT = format(
  z.object({ text: z.string(), diff: z.nullable(z.string()), problem: z.nullable(z.string()), files: filesSchema }),
  (stored) => ({ ...stored, files: NO_FILES }),
);

function parseEvent(line: string): HistoryEvent | { type: 'newer' | 'damaged' } {
  try {
    return decode(EVENT_FORMAT, JSON.parse(line));
  } catch (error) {
    return { type: isNewerFormat(error) ? 'newer' : 'damaged' };
  }
}

const mayMoveOn = ({ outcome }: HistoryEntry): boolean => outcome === 'open' || outcome === 'sent';

export class History {
  readonly folder: StateFolder;
  readonly #dir: string;
  readonly #log: string;
  readonly #asItStands: (entry: HistoryEntry) => HistoryEntry;

  constructor(folder: StateFolder, asItStands = (entry: HistoryEntry) => entry) {
    this.#asItStands = asItStands;
    this.folder = folder;
    this.#dir = folder.dir('history');
    this.#log = path.join(this.#dir, 'events.jsonl');
  }

  /** For work that began at `at`, and whose entries from now on must all be found. */
  startAt(at: number): HistoryStart {
    return { at, offset: fs.lstatSync(this.#log, { throwIfNoEntry: false })?.size ?? 0 };
  }

  append(events: HistoryEvent[]): void {
    if (!events.length) return;
    const { O_APPEND, O_CREAT, O_RDWR } = fs.constants;
    try {
      withRegularFile(this.#log, O_RDWR | O_APPEND | O_CREAT, (fd, size) => {
        // A crash may have cut the last line short. It must not take the next one with it.
        const cut = size > 0 && readRange(fd, size - 1, size)[0] !== NEWLINE;
        fs.writeFileSync(
          fd,
          `${cut ? '\n' : ''}${events.map((event) => encode(EVENT_FORMAT, event.type === 'gate' ? maskedThroughout(event) : event)).join('\n')}\n`,
        );
        fs.fsyncSync(fd);
      });
    } catch (error) {
      throw writeFailure(this.#log, error);
    }
  }

  /** `masked` is its text and diff, if the caller has masked those already. */
  keepContent(hash: string, content: GateContent, masked?: Pick<GateContent, 'text' | 'diff'>): void {
    const { text, diff, problem, files = NO_FILES } = content;
    const file = this.contentFile(hash);
    // Its date says when it was last shown, which is what freeing space goes by.
    if (fs.existsSync(file)) return fs.utimesSync(file, new Date(), new Date());
    const kept = { ...(masked ?? maskedThroughout({ text, diff })), ...maskedThroughout({ problem, files }) };
    writePrivate(file, CONTENT_FORMAT, kept, { flush: false });
  }

  content(hash: string): GateContent | null {
    return peekPrivate(this.contentFile(hash), CONTENT_FORMAT);
  }

  /**
   * Newest first, and each entry only as it last stood. Every word must occur in the entry or, with `deep`, in its
   * stored content. Returns early with a cursor, so that a long search never holds up a decision.
   */
  search(query: string, cursor: number | null, deep: boolean, kind?: Kind): HistoryPage {
    const { mayBeIn, matches } = matcherFor(query, deep, kind);
    const page: HistoryPage = { entries: [], cursor: null, damagedLines: 0, newerLines: 0 };
    const deadline = performance.now() + PAGE_BUDGET_MS;
    const seen = new Set<string>();
    for (const { line, start } of this.#linesBefore(cursor, mayBeIn)) {
      const event = line.trim() && mayBeIn(line) ? parseEvent(line) : undefined;
      if (event?.type === 'damaged') page.damagedLines++;
      if (event?.type === 'newer') page.newerLines++;
      if (event?.type === 'gate') {
        const mayHaveMovedOn = mayMoveOn(event);
        const entry = this.#asItStands(event);
        const content = (): string => {
          const { text, diff, files } = this.content(entry.hash) ?? {};
          return [text, diff, ...(files?.attached.map(({ name }) => name) ?? [])].join('\n');
        };
        const isFound = !(mayHaveMovedOn && seen.has(entry.id)) && matches(entry, content);
        if (isFound && !(mayHaveMovedOn && this.#occursAfter(entry.id, start + Buffer.byteLength(line))))
          page.entries.push(entry);
        seen.add(entry.id);
      }
      if (page.entries.length >= PAGE_ENTRIES || performance.now() > deadline)
        return { ...page, cursor: start || null };
    }
    return page;
  }

  /** The entries of some agents, newest first and as they last stood. What came before `from` is not read. */
  async entriesOf(keys: ReadonlySet<string>, from: HistoryStart): Promise<HistoryEntry[]> {
    const found: HistoryEntry[] = [];
    const seen = new Set<string>();
    let lines = 0;
    for (const { line, start } of this.#linesBefore(null)) {
      if (++lines % SLICE_LINES === 0) await new Promise(setImmediate);
      const isTheirs = keys.has(keyOf(AGENT_ID.exec(line)?.[1] ?? ''));
      const event = isTheirs || start < from.offset ? parseEvent(line) : null;
      if (!event || !('at' in event)) continue;
      if (event.at < from.at && start < from.offset) break;
      if (event.type === 'phase' || !isTheirs || event.at < from.at) continue;
      if (!(mayMoveOn(event) && seen.has(event.id))) found.push(this.#asItStands(event));
      seen.add(event.id);
    }
    return found;
  }

  /** The latest phase changes, oldest first. It reads in slices, so that it never holds up a decision. */
  async phases(): Promise<PhaseEvent[]> {
    const found: PhaseEvent[] = [];
    let lines = 0;
    for (const { line } of this.#linesBefore(null)) {
      if (++lines % SLICE_LINES === 0) await new Promise(setImmediate);
      const event = line.includes('"phase"') ? parseEvent(line) : null;
      if (event?.type === 'phase' && found.push(event) >= TIMELINE_EVENTS) break;
    }
    return found.toReversed();
  }

  /** A gate's next line is seldom far away, so this looks a little way at first. */
  #occursAfter(id: string, offset: number): boolean {
    const mark = Buffer.from(`"id":${JSON.stringify(id)}`);
    return withRegularFile(this.#log, fs.constants.O_RDONLY, (fd, size) => {
      for (let from = offset, span = 8192; from < size; from += span, span = CHUNK_BYTES)
        if (readRange(fd, from, Math.min(size, from + span + mark.length)).includes(mark)) return true;
      return false;
    });
  }

  contentFile(hash: string): string {
    return path.join(this.#dir, `${hash.replace(/[^\w-]/g, '')}.json`);
  }

  /** Lines with their byte offsets, last first. A chunk that `worthSplitting` turns down is one empty line. */
  *#linesBefore(offset: number | null, worthSplitting?: (text: string) => boolean) {
    let end = offset ?? Infinity;
    for (let span = CHUNK_BYTES; end > 0;) {
      const chunk = unlessMissing(() =>
        withRegularFile(this.#log, fs.constants.O_RDONLY, (fd, size) => {
          const from = Math.max(0, Math.min(end, size) - span);
          return { from, bytes: readRange(fd, from, Math.min(end, size)) };
        }),
      );
      if (!chunk) return;
      const { from, bytes } = chunk;
      const first = from === 0 ? 0 : bytes.indexOf(NEWLINE) + 1;
      if (from > 0 && (first === 0 || first === bytes.length)) {
        span *= 2;
        continue;
      }
      if (worthSplitting?.(bytes.toString('utf8', first)) === false) yield { line: '', start: from + first };
      else {
        for (let stop = bytes.length; stop > first;) {
          const start = stop < 2 ? 0 : Math.max(first, bytes.lastIndexOf(NEWLINE, stop - 2) + 1);
          yield { line: bytes.toString('utf8', start, stop), start: from + start };
          stop = start;
        }
      }
      end = from + first;
      span = CHUNK_BYTES;
    }
  }
}
