// Holds the supervisor's memory, and puts it and its history on disk.
import fs from 'node:fs';
import { isNewerFormat } from '../../shared/format';
import type { HistoryEvent } from '../../shared/history';
import { LIMITS } from '../../shared/limits';
import { keyOf } from '../../shared/names';
import { DECISION_FORMAT } from '../../shared/records';
import { unsend } from '../../shared/supervision/delivery';
import { gateEvent } from '../../shared/supervision/events';
import { MEMORY_FORMAT, withGate, type Memory, type Tracked } from '../../shared/supervision/memory';
import { messageOf } from '../../shared/text';
import { scratchOf } from '../../state/commit';
import type { StateFolder } from '../../state/folder';
import { History } from '../../state/history';
import { peekPrivate, readPrivate, writePrivate } from '../../state/private-file';
import { namesIn, readBytes } from '../../state/read';
import type { OutputCache } from './output-cache';
import type { Troubles } from './troubles';

const SAVE_DELAY_MS = 300;
const FORGET_HIDDEN_MS = 30 * 24 * 3_600_000;
const UNSAVED_EVENTS_KEPT = 50_000;

export class Ledger {
  readonly history: History;
  readonly #folder: StateFolder;
  readonly #outputs: OutputCache;
  readonly #troubles: Troubles;
  #memory: Memory = new Map();
  #saved = this.#memory;
  #events: HistoryEvent[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(folder: StateFolder, outputs: OutputCache, troubles: Troubles) {
    this.history = new History(folder);
    this.#folder = folder;
    this.#outputs = outputs;
    this.#troubles = troubles;
  }

  get memory(): Memory {
    return this.#memory;
  }

  load(): void {
    const worthKeeping = (agent: Tracked): boolean =>
      !agent.hidden || agent.mark !== 'erased' || Date.now() - agent.changedAt < FORGET_HIDDEN_MS;
    this.#saved = new Map(
      this.#read()
        .filter(worthKeeping)
        .map((agent) => [keyOf(agent.row.agent_id), agent]),
    );
    // A temporary file that is still there was never renamed, so its entry never reached the queue.
    this.#memory = namesIn(scratchOf(this.#folder, this.#folder.queue)).reduce(unsend, this.#saved);
    for (const agent of this.#saved.values()) {
      if (!agent.run || !agent.gate || agent.gate.decision) continue;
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
    if (memory !== this.#saved || this.#events.length) {
      this.#timer ??= setTimeout(() => this.#troubles.attempt('save', () => this.save()), SAVE_DELAY_MS);
    }
  }

  put(agent: Tracked, events: HistoryEvent[] = []): void {
    this.update(new Map(this.#memory).set(keyOf(agent.row.agent_id), agent), events);
  }

  /** For the operator's commands: on disk before it counts, or it throws and nothing changes. */
  commit(memory: Memory, events: HistoryEvent[] = []): void {
    this.#write(memory);
    this.update(memory, events);
    this.#troubles.attempt('save', () => this.save());
  }

  save(): void {
    this.stop();
    if (this.#events.length > UNSAVED_EVENTS_KEPT) this.#events = this.#events.slice(-UNSAVED_EVENTS_KEPT);
    for (const [key, content] of this.#outputs.unsaved) {
      this.history.keepContent(content.hash, content);
      this.#outputs.unsaved.delete(key);
    }
    // History first: after a crash between the two an event is repeated, not lost.
    this.history.append(this.#events);
    this.#events = [];
    if (this.#memory !== this.#saved || (this.#memory.size && !fs.existsSync(this.#folder.memory)))
      this.#write(this.#memory);
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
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
      this.#troubles.notice(
        `${messageOf(error).slice(0, 300)} It was kept as ${copy}. Open gates need their decisions again.`,
      );
      return [];
    }
  }
}
