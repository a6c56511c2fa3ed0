// One open diff: what has been read of it, where the cursor is, and what is folded or viewed.
import { createContext, useContext } from 'react';
import { createStore, useStore } from 'zustand';
import { hunksOf, numberOf, sideOf, type Hunk, type Line } from '../../shared/diff/lines';
import type { DiffIndex, Spot } from '../../shared/diff/views';
import { messageOf } from '../../shared/text';
import { toast } from '../actions';
import { call } from '../bridge';
import { get, setDraft } from '../store';
import { viewedKey } from './comments';
import { widened } from './rows';

export interface Loaded {
  hunks: Hunk[];
  lines: Line[];
  /** The new version, once more context has been asked for. */
  whole: string[] | null;
}

export interface Cursor {
  file: number;
  /** Null on the file's heading. */
  line: Line | null;
  /** The lines that a comment would be on. */
  range: Line[];
  /** Where it is to be brought on screen. Null once it has been. */
  reveal: ScrollLogicalPosition | null;
}

interface State {
  loaded: Record<number, Loaded>;
  /** Why a file could not be read. */
  failure: string | null;
  /** Where the operator's choice differs from the default. */
  folded: Record<number, boolean>;
  viewed: ReadonlySet<string>;
  cursor: Cursor;
  /** The comment that is being written. */
  editing: string | null;
  query: string;
}

const withLines = (hunks: Hunk[], whole: string[] | null): Loaded => ({
  hunks,
  whole,
  lines: hunks.flatMap(({ lines }) => lines),
});

export class Session {
  readonly agentId: string;
  readonly index: DiffIndex;
  /** It is the open gate's, so it takes comments, and its viewed marks last. */
  readonly atGate: boolean;
  readonly store;
  commentEndedAt = -Infinity;
  readonly #loading = new Map<number, Promise<void>>();

  constructor(agentId: string, index: DiffIndex) {
    this.agentId = agentId;
    this.index = index;
    this.atGate = index.of === 'gate' || index.of === 'since';
    this.store = createStore<State>(() => ({
      loaded: {},
      failure: null,
      folded: {},
      viewed: new Set(this.atGate ? get().drafts[viewedKey(agentId)]?.split('\0') : []),
      cursor: { file: 0, line: null, range: [], reveal: null },
      editing: null,
      query: '',
    }));
  }

  get state(): State {
    return this.store.getState();
  }

  set(change: Partial<State>): void {
    this.store.setState(change);
  }

  refTo(file: number) {
    return { agentId: this.agentId, diffId: this.index.diffId, file };
  }

  /** Its lines, or none if they cannot be read. */
  async load(file: number): Promise<Line[]> {
    const loading =
      this.#loading.get(file) ??
      call('readDiffFile', this.refTo(file)).then(
        (text) => this.#keep(file, withLines(hunksOf(text), null)),
        (error: unknown) => this.set({ failure: messageOf(error) }),
      );
    this.#loading.set(file, loading);
    await loading;
    return this.state.loaded[file]?.lines ?? [];
  }

  /** Shows more of the gap that lies before `hunk`, or else after the last. */
  async widen(file: number, before: Line | undefined, count: number): Promise<void> {
    try {
      const whole = this.state.loaded[file]?.whole ?? (await this.#readWhole(file));
      const hunks = this.state.loaded[file]?.hunks ?? [];
      const at = before ? hunks.findIndex(({ lines }) => lines.includes(before)) : hunks.length;
      this.#keep(file, withLines(widened(hunks, at, whole, count), whole));
    } catch (error) {
      toast(`No more of this file can be shown. ${messageOf(error)}`, true);
    }
  }

  noteCommentEnded(at: number): void {
    this.commentEndedAt = at;
  }

  isViewed(file: number, { viewed } = this.state): boolean {
    return viewed.has(this.#markOf(file));
  }

  isFolded(file: number, state = this.state): boolean {
    return state.folded[file] ?? (this.isViewed(file, state) || Boolean(this.index.files[file]?.folded));
  }

  fold(file: number, folded: boolean): void {
    this.set({ folded: { ...this.state.folded, [file]: folded } });
    // Its heading may be all that is left of it on screen.
    if (folded) this.moveTo(file, null, 'nearest');
  }

  setViewed(file: number, isViewed: boolean): void {
    const viewed = new Set(this.state.viewed);
    if (isViewed) viewed.add(this.#markOf(file));
    else viewed.delete(this.#markOf(file));
    this.set({ viewed });
    this.fold(file, isViewed);
    if (this.atGate) setDraft(viewedKey(this.agentId), [...viewed].join('\0'));
  }

  moveTo(file: number, line: Line | null, reveal: Cursor['reveal'], extend = false): void {
    const { cursor, loaded, folded } = this.state;
    const lines = loaded[file]?.lines ?? [];
    const start = cursor.range[0] === cursor.line ? cursor.range.at(-1) : cursor.range[0];
    const ends = line && extend && start && cursor.file === file ? [lines.indexOf(start), lines.indexOf(line)] : null;
    const range = ends ? lines.slice(Math.min(...ends), Math.max(...ends) + 1) : line ? [line] : [];
    this.set({
      cursor: { file, line, range, reveal },
      ...(line && this.isFolded(file) && { folded: { ...folded, [file]: false } }),
    });
  }

  async goTo({ file, side, line: number }: Spot): Promise<void> {
    const line = (await this.load(file)).find((each) => sideOf(each) === side && numberOf(each) === number);
    this.moveTo(file, line ?? null, line ? 'center' : 'start');
  }

  #markOf(file: number): string {
    return `${this.index.files[file]?.version} ${this.index.files[file]?.path}`;
  }

  #keep(file: number, loaded: Loaded): void {
    this.set({ loaded: { ...this.state.loaded, [file]: loaded } });
  }

  async #readWhole(file: number): Promise<string[]> {
    const bytes = await call('readDiffBytes', { ...this.refTo(file), side: 'new' });
    return new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes).replace(/\n$/, '').split('\n');
  }
}

export const SessionContext = createContext<Session | null>(null);
export const useSession = (): Session => useContext(SessionContext) as Session;
export const useSessionState = <T>(select: (state: State) => T): T => useStore(useSession().store, select);
