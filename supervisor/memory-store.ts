// Holds the supervisor's memory, and puts it and its history on disk.
import fs from 'node:fs';
import { isNewerFormat } from '../shared/format';
import type { HistoryEvent } from '../shared/history';
import { LIMITS } from '../shared/limits';
import { keyOf } from '../shared/names';
import { DECISION_FORMAT } from '../shared/records';
import { unsend } from '../shared/supervision/delivery';
import { gateEvent } from '../shared/supervision/events';
import { MEMORY_FORMAT, withAgent, withGate, type Memory, type Tracked } from '../shared/supervision/memory';
import { messageOf } from '../shared/text';
import { scratchOf } from '../state/commit';
import type { StateFolder } from '../state/folder';
import { History } from '../state/history';
import { peekPrivate, readPrivate, writePrivate } from '../state/private-file';
import { namesIn, readBytes } from '../state/read';
import type { Basics } from './basics';
import type { Clock } from './clock';
import type { OutputCache } from './output-cache';
import { asItStands } from '../shared/supervision/standing';
import type { ProblemList } from './problem-list';

const SAVE_DELAY_MS = 300;
/** The disk is left to an agent that is taking its decision. */
const HEAD_START_MS = 20;
const UNSAVED_EVENTS_KEPT = 50_000;

export class MemoryStore {
  readonly history: History;
  readonly #folder: StateFolder;
  readonly #outputs: OutputCache;
  readonly #problems: ProblemList;
  readonly #clock: Clock;
  #memory: Memory = new Map();
  #saved = this.#memory;
  #events: HistoryEvent[] = [];
  #cancelSave: (() => void) | undefined;

  constructor({ folder, problems, clock }: Basics, outputs: OutputCache) {
    this.#clock = clock;
    this.history = new History(folder, (entry) => asItStands(entry, this.#memory));
    this.#folder = folder;
    this.#outputs = outputs;
    this.#problems = problems;
  }

  get memory(): Memory {
    return this.#memory;
  }

  load(): void {
    this.#saved = new Map(this.#read().map((agent) => [keyOf(agent.row.agent_id), agent]));
    // A temporary file that is still there was never renamed, so its entry never reached the queue.
    this.#memory = namesIn(scratchOf(this.#folder, this.#folder.queue)).reduce(unsend, this.#saved);
    for (const agent of this.#saved.values()) {
      if (agent.kind === 'file' || !agent.gate || agent.gate.decision) continue;
      const decision = peekPrivate(this.#folder.decision(agent.row.agent_id, agent.gate.id), DECISION_FORMAT);
      const change = { decision, review: decision?.review ?? null, job: null };
      if (decision)
        this.put(withGate(agent, change), [gateEvent(agent, { ...agent.gate, ...change }, 'sent', decision.at)]);
    }
    this.save();
  }

  /** What was only observed can be observed again after a crash, so it is saved a moment later. */
  update(memory: Memory, events: HistoryEvent[] = []): void {
    this.#memory = memory;
    for (const event of events) this.#events.push(event);
    if (!this.#cancelSave && (memory !== this.#saved || this.#events.length)) this.#saveIn(SAVE_DELAY_MS);
  }

  #saveIn(ms: number): void {
    this.cancelSave();
    this.#cancelSave = this.#clock.after(ms, () => this.#problems.attempt('save', () => this.save()));
  }

  put(agent: Tracked, events: HistoryEvent[] = []): void {
    this.update(withAgent(this.#memory, agent), events);
  }

  /** For a decision that has its own file. `load` finds it there, if the gate was saved as it was decided on. */
  putDecided(agent: Tracked, events: HistoryEvent[]): void {
    const key = keyOf(agent.row.agent_id);
    const gateIsSaved = this.#saved.get(key)?.gate === this.#memory.get(key)?.gate;
    this.put(agent, events);
    if (gateIsSaved) this.#saveIn(HEAD_START_MS);
    else this.#problems.attempt('save', () => this.save());
  }

  forget(key: string): void {
    this.#outputs.drop(key);
    this.update(new Map([...this.#memory].filter(([each]) => each !== key)));
  }

  /** For the operator's commands: on disk before it counts, or it throws and nothing changes. */
  commit(memory: Memory, events: HistoryEvent[] = []): void {
    this.#write(memory);
    this.update(memory, events);
    this.#problems.attempt('save', () => this.save());
  }

  save({ all = false } = {}): void {
    this.cancelSave();
    if (this.#events.length > UNSAVED_EVENTS_KEPT) this.#events = this.#events.slice(-UNSAVED_EVENTS_KEPT);
    for (const [key, { content, scanning, masked }] of this.#outputs.unsaved) {
      const gate = this.#memory.get(key)?.gate;
      // While its gate is open it can be read again after a crash, so it may wait for its scan.
      if (scanning && !all && gate?.hash === content.hash && !gate.decision) continue;
      this.history.keepContent(content.hash, content, masked);
      this.#outputs.unsaved.delete(key);
    }
    // History first: after a crash between the two an event is repeated, not lost.
    this.history.append(this.#events);
    this.#events = [];
    if (this.#memory !== this.#saved || (this.#memory.size && !fs.existsSync(this.#folder.memory)))
      this.#write(this.#memory);
  }

  cancelSave(): void {
    this.#cancelSave?.();
    this.#cancelSave = undefined;
  }

  #write(memory: Memory): void {
    writePrivate(this.#folder.memory, MEMORY_FORMAT, { agents: [...memory.values()] });
    this.#saved = memory;
  }

  #read(): Tracked[] {
    const file = this.#folder.memory;
    try {
      return readPrivate(file, MEMORY_FORMAT)?.agents ?? [];
    } catch (error) {
      if (isNewerFormat(error)) throw error;
      const copy = this.#folder.keepAside(file, readBytes(file, LIMITS.privateBytes) ?? '');
      fs.rmSync(file);
      this.#problems.notice(
        `${messageOf(error).slice(0, 300)} It was kept as ${copy}. Open gates need their decisions again.`,
        { holds: () => fs.existsSync(copy) },
      );
      return [];
    }
  }
}
