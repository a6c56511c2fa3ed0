// Everything that the supervisor reads from the state folder, read again only when it may have changed.
import fs from 'node:fs';
import path from 'node:path';
import type { Problem } from '../shared/card';
import { ASSIGNMENT_FORMAT } from '../shared/mission/assignment';
import { ACTIVITY_FORMAT, DECISION_FORMAT, RECORD_FORMAT, REQUEST_FORMAT } from '../shared/records';
import { SESSION_FORMAT } from '../shared/sessions';
import type { World } from '../shared/supervision/tracking';
import { messageOf } from '../shared/text';
import { readAssignment } from '../state/assignments';
import { readDismissed } from '../state/dismissed';
import type { StateFolder } from '../state/folder';
import { FolderCache } from '../state/folder-cache';
import { corruptName, peekList, SETTLE_MS } from '../state/list-file';
import { peekPrivate } from '../state/private-file';
import { namesIn, stampOf } from '../state/read';
import { RowsReader, type ParsedRows } from '../state/rows-reader';
import { newId } from '../state/write';
import type { Basics } from './basics';
import { observe } from './checks/observe';
import type { Clock } from './clock';
import { OutputCache } from './output-cache';

const ROW_PROBLEMS_SHOWN = 20;

const modifiedAt = (file: string): number => (fs.existsSync(file) ? fs.statSync(file).mtimeMs : 0);

export class FolderReader {
  readonly records;
  readonly activity;
  readonly assignments;
  readonly requests;
  readonly sessions;
  readonly outputs;
  /** The keys under which a cleared agent's short record may be kept. */
  dismissed = new Set<string>();
  rows: ParsedRows | null = null;
  /** Null while the queue cannot be read. */
  queue: unknown[] | null = null;

  readonly #folder: StateFolder;
  readonly #rowsReader: RowsReader;
  readonly #clock: Clock;
  readonly #lookAgain: () => void;
  readonly #lastSaved: number;
  #rebuilds: string[] | null = null;
  #rowsStamp: string | null = null;
  #odd: { kind: 'empty' | 'unreadable'; settled: boolean; spent: boolean; cancel: () => void } | null = null;

  constructor(basics: Basics) {
    const { folder, clock, requestStep } = basics;
    this.#clock = clock;
    this.#folder = folder;
    this.#lookAgain = requestStep;
    this.#lastSaved = modifiedAt(folder.memory);
    this.#rowsReader = new RowsReader(folder.agents);
    this.records = new FolderCache(folder.dir('agents'), RECORD_FORMAT);
    this.activity = new FolderCache(folder.dir('activity'), ACTIVITY_FORMAT);
    this.assignments = new FolderCache(folder.dir('plans'), ASSIGNMENT_FORMAT);
    this.requests = new FolderCache(folder.dir('prompts'), REQUEST_FORMAT);
    this.sessions = new FolderCache(folder.dir('sessions'), SESSION_FORMAT);
    this.outputs = new OutputCache(basics);
  }

  get #caches() {
    return [this.records, this.activity, this.assignments, this.requests, this.sessions];
  }

  get dirs(): string[] {
    return [
      this.#folder.root,
      this.#folder.outputs,
      this.#folder.dir('missions'),
      ...this.#caches.map(({ dir }) => dir),
    ];
  }

  get rowsHaveChanged(): boolean {
    return stampOf(this.#folder.agents) !== this.#rowsStamp;
  }

  /** Only the app that has the folder writes them, so once is enough. */
  listDismissed(): void {
    const names = namesIn(this.#folder.dir('dismissed')).filter((name) => name.endsWith('.json'));
    this.dismissed = new Set(names.map((name) => path.basename(name, '.json')));
  }

  /** Takes in a file event. Null means that anything may have changed. */
  touch(file: string | null): void {
    if (file === null || file === this.#folder.agents) this.#rowsStamp = null;
    this.outputs.touch(file);
    for (const cache of this.#caches) {
      if (file === null) cache.refreshAll();
      else if (path.dirname(file) === cache.dir && file.endsWith('.json')) cache.refresh(path.basename(file, '.json'));
    }
  }

  read(): Omit<World, 'isGone'> {
    const stamp = stampOf(this.#folder.agents);
    const before = this.rows?.rows;
    const parsed = this.rows && stamp === this.#rowsStamp ? this.rows : this.#rowsReader.read();
    this.#rowsStamp = stamp;
    this.rows = parsed;
    // A connected agent writes its record before its row, and the two events may arrive in either order.
    if (parsed.rows !== before)
      for (const [key, row] of parsed.rows ?? []) if (before?.get(key) !== row) this.records.refresh(key);
    this.queue = peekList(this.#folder.queue);

    const odd = this.#follow(parsed.failure ? 'unreadable' : parsed.empty ? 'empty' : null);
    const reset = odd?.kind === 'empty' && odd.settled && !odd.spent;
    if (reset) odd.spent = true;
    return {
      now: this.#clock.now(),
      mintId: newId,
      rows: odd?.kind === 'empty' && !odd.settled ? null : parsed.rows,
      invalid: parsed.invalid,
      reset,
      records: this.records.values,
      dismissedRecord: (key) => (this.dismissed.has(key) ? readDismissed(this.#folder, key) : null),
      outputOf: (row, record) => this.outputs.get(row, record),
      evidenceOf: (record, returns) =>
        observe(this.#folder, record, readAssignment(this.#folder, record.row.agent_id), returns),
      savedDecision: (agentId, gateId) => peekPrivate(this.#folder.decision(agentId, gateId), DECISION_FORMAT),
    };
  }

  /** Copies of agents.json that a writer has kept aside to rebuild it, since this was last asked or the app last saved. */
  newRebuilds(): string[] {
    const dir = this.#folder.dir('damaged');
    const copies = namesIn(dir)
      .filter((name) => name.endsWith(corruptName(this.#folder.agents)))
      .map((name) => path.join(dir, name));
    const known = this.#rebuilds ?? copies.filter((copy) => modifiedAt(copy) < this.#lastSaved);
    this.#rebuilds = copies;
    return copies.filter((copy) => !known.includes(copy));
  }

  /** The app itself removed the last row, which is no reset. */
  excuseEmpty(): void {
    const odd = this.#rowsReader.read().empty ? this.#follow('empty') : null;
    if (odd) odd.spent = true;
  }

  get problems(): Problem[] {
    const failure = this.#odd?.settled ? this.rows?.failure : null;
    const rows = this.rows?.problems ?? [];
    const more = rows.length - ROW_PROBLEMS_SHOWN;
    const texts = [
      ...rows.slice(0, ROW_PROBLEMS_SHOWN),
      ...(more > 0 ? [`agents.json has ${more} more problems of this kind.`] : []),
      ...this.#caches.flatMap((cache) => [...cache.problems.values()].map(messageOf)),
    ];
    const text = `agents.json cannot be read: ${failure}. The cards show the last good view.`;
    return [
      ...(failure ? [{ id: 'agents', text, action: 'repair' } as const] : []),
      ...[...new Set(texts)].map((each) => ({ id: each, text: each })),
    ];
  }

  dispose(): void {
    this.#follow(null);
  }

  /** An empty or unreadable file is usually a write in progress, and means something only if it lasts. */
  #follow(kind: 'empty' | 'unreadable' | null) {
    if (kind !== (this.#odd?.kind ?? null)) {
      this.#odd?.cancel();
      const settle = (): void => {
        if (this.#odd) this.#odd.settled = true;
        this.#lookAgain();
      };
      this.#odd = kind && { kind, settled: false, spent: false, cancel: this.#clock.after(SETTLE_MS, settle) };
    }
    return this.#odd;
  }
}
