// The state of every agent: what the folder holds, and what is remembered of it. Events come in here, and all else reads it.
import type { WorkerState } from '../shared/card';
import type { Assignment } from '../shared/mission/assignment';
import { keyOf, parseDependency } from '../shared/names';
import { dismiss } from '../shared/record-steps';
import {
  DECISION_FORMAT,
  isGone,
  type AgentRecord,
  type Owner,
  type PermissionRequest,
  type ProcessRef,
} from '../shared/records';
import { isFinished, shownStage, type Row } from '../shared/row';
import { hide } from '../shared/supervision/commands';
import type { Situation } from '../shared/supervision/condition';
import { noteTaken } from '../shared/supervision/delivery';
import { gateEvent } from '../shared/supervision/events';
import { withAgent, type Memory, type Moment, type Tracked } from '../shared/supervision/memory';
import { lostLink, vainWait, type Need } from '../shared/supervision/needs';
import { reconcile } from '../shared/supervision/reconcile';
import { fileApproval } from '../state/approvals';
import { readGateContent, type HashedContent } from '../state/gate-content';
import { writePrivate } from '../state/private-file';
import { seemsAlive } from '../state/processes';
import { changeRecord } from '../state/records';
import { putRow } from '../state/rows';
import { newId } from '../state/write';
import type { Basics } from './basics';
import { FolderClaim } from './folder-claim';
import { FolderReader } from './folder-reader';
import { MemoryStore } from './memory-store';

/** A session that is closing ends its server first. */
const CLOSING_MS = 1000;
const NO_REQUESTS: PermissionRequest[] = [];

export const researcherId = (agentId: string): string => `${agentId.slice(0, 55)}-research`;

export class Agents {
  readonly reader: FolderReader;
  readonly store: MemoryStore;
  /** Requests whose answer is written, though their agent may not have seen it yet. */
  readonly answered = new Set<string>();
  readonly #basics: Basics;
  readonly #claim: FolderClaim;
  readonly #touched = new Set<string | null>();
  #alive = new Map<string, boolean>();
  /** When each record's server was first seen to have ended, in a session that lives on. */
  readonly #unlinked = new WeakMap<Owner, number>();

  constructor(basics: Basics, claim: FolderClaim) {
    this.#basics = basics;
    this.#claim = claim;
    this.reader = new FolderReader(basics);
    this.store = new MemoryStore(basics, this.reader.outputs);
  }

  get memory(): Memory {
    return this.store.memory;
  }

  get moment(): Moment {
    return { now: this.#basics.clock.now(), mintId: newId };
  }

  /** Nothing has changed that `observe` has yet to see. */
  get isUpToDate(): boolean {
    return this.#claim.isHeld && !this.#touched.size && !this.reader.rowsHaveChanged;
  }

  /** Call when the folder becomes ours. */
  load(): void {
    this.store.load();
    this.reader.listDismissed();
    const agents = [...this.memory.values()];
    // A reset would have hidden these, so if the file is empty, that is our own last write.
    if (agents.length && agents.every(({ mark, hidden }) => hidden || mark === 'erased')) this.reader.excuseEmpty();
  }

  /** Takes in a file event. Null means that anything may have changed, processes included. */
  touch(file: string | null): void {
    this.#touched.add(file);
    if (file === null) this.#alive = new Map();
  }

  /** Brings memory up to date with the folder. Returns false if this app does not supervise it. */
  observe(): boolean {
    if (!this.#claim.isHeld) return false;
    for (const file of this.#touched) this.reader.touch(file);
    this.#touched.clear();
    const world = { ...this.reader.read(), isGone: (record: AgentRecord) => this.#isGone(record) };
    const { queue } = this.reader;
    const { memory, events } = reconcile(queue ? noteTaken(this.memory, queue, world.now) : this.memory, world);
    this.store.update(memory, events);
    return true;
  }

  /** One agent as it stands on disk this instant, for a command to be checked against. */
  current(agentId: string): Tracked | undefined {
    const key = keyOf(agentId);
    if (!this.#claim.isStillHeld) {
      const problem = this.#claim.problem ?? this.#basics.problems.all[0];
      throw new Error(problem?.text ?? 'The state folder changed. Try again in a moment.');
    }
    this.reader.records.refresh(key);
    this.reader.outputs.forget(key);
    this.observe();
    this.#basics.requestStep();
    return this.memory.get(key);
  }

  /** As last seen. */
  named(agentId: string): Tracked | undefined {
    return this.memory.get(keyOf(agentId));
  }

  recordNamed(agentId: string): AgentRecord | undefined {
    return this.reader.records.values.get(keyOf(agentId));
  }

  recordOf(agent: Tracked): AgentRecord | null {
    return (agent.kind === 'connected' && this.recordNamed(agent.row.agent_id)) || null;
  }

  assignmentOf(agentId: string): Assignment | null {
    return this.reader.assignments.values.get(keyOf(agentId)) ?? null;
  }

  /** What the agent's mission says to check at its present stage. */
  checkOf({ row }: Tracked): string {
    return this.assignmentOf(row.agent_id)?.stages[shownStage(row) - 1]?.check ?? '';
  }

  contentOf(agent: Tracked): HashedContent {
    return readGateContent(this.#basics.folder, agent.row, this.recordOf(agent));
  }

  /** Those of live processes, oldest first. */
  requestsOf(agentId: string): PermissionRequest[] {
    const all = this.reader.requests.values;
    const own = all.size ? [...all.values()].filter((each) => keyOf(each.agentId) === keyOf(agentId)) : [];
    return own.length
      ? own
          .filter(({ id, process, state }) => state !== 'answered' && !this.answered.has(id) && this.isAlive(process))
          .toSorted((a, b) => a.at - b.at)
      : NO_REQUESTS;
  }

  situationOf(agent: Tracked, worker: WorkerState = 'none'): Situation {
    const { agent_id: agentId } = agent.row;
    const record = this.recordOf(agent);
    const activity = record && this.reader.activity.values.get(keyOf(agentId));
    return {
      agent,
      record,
      activity: activity && activity.workId === record.workId ? activity : null,
      requests: this.requestsOf(agentId),
      need: record && this.#needOf(record),
      gone: record !== null && this.#isGone(record),
      worker,
      quietMs: this.#basics.settings().quietMinutes * 60_000,
      now: this.#basics.clock.now(),
    };
  }

  /** Makes a decided gate final. If this throws, the gate is still open. */
  recordDecision(decided: Tracked): void {
    const { folder } = this.#basics;
    const { gate, row } = decided;
    if (!gate?.decision) return;
    const events = [gateEvent(decided, gate, 'sent', gate.decision.at)];
    // A file agent's decision is delivered from memory, so memory is what must be on disk.
    if (decided.kind === 'file') return this.store.commit(withAgent(this.memory, decided), events);
    const record = this.recordOf(decided);
    if (record?.gate?.snapshot && gate.decision.action === 'advance') fileApproval(folder, record, gate);
    // A connected agent acts on this file the moment it appears, whatever happens to memory.
    writePrivate(folder.decision(row.agent_id, gate.id), DECISION_FORMAT, gate.decision);
    this.store.putDecided(decided, events);
  }

  async writeRow(agentId: string, row: Row | null): Promise<void> {
    await putRow(this.#basics.folder, agentId, row);
    this.reader.excuseEmpty();
    this.#basics.requestStep();
  }

  /** Takes away an agent's card and row, and its researcher's. Outputs and history stay. */
  async remove(agentId: string): Promise<void> {
    const agent = this.current(agentId);
    if (agent && agent.hidden !== 'dismissed') {
      const events = agent.gate ? [gateEvent(agent, agent.gate, 'abandoned', this.moment.now)] : [];
      this.store.commit(withAgent(this.memory, hide(agent)), events);
      if (this.recordOf(agent)) {
        await changeRecord(this.#basics.folder, agentId, (record) => record && dismiss(record));
        this.reader.excuseEmpty();
      } else await this.writeRow(agentId, null);
    }
    const researcher = this.memory.get(keyOf(researcherId(agentId)));
    const isOwn = keyOf(researcher?.row.spawned_by ?? '') === keyOf(agentId);
    if (researcher && isOwn && !researcher.hidden) await this.remove(researcher.row.agent_id);
  }

  #isGone(record: AgentRecord): boolean {
    return isGone(record, (ref) => this.isAlive(ref));
  }

  #needOf(record: AgentRecord): Need | null {
    const { owner, halt, row } = record;
    if (isFinished(row) || this.#isGone(record)) return halt;
    const now = this.#basics.clock.now();
    if (owner?.host && !this.isAlive(owner.process)) {
      const since = this.#unlinked.get(owner) ?? now;
      this.#unlinked.set(owner, since);
      if (now - since >= CLOSING_MS) return lostLink(since);
    }
    const recordOf = (agentId: string) => this.recordNamed(agentId);
    const blockersOf = (agentId: string) =>
      this.assignmentOf(agentId)?.blockedBy.flatMap((name) => parseDependency(name) ?? []) ?? [];
    const holdUp = this.assignmentOf(row.agent_id)?.holdUp;
    if (holdUp && !halt) return { cause: 'held-up', text: holdUp.text, at: holdUp.at };
    return halt ?? vainWait(record, { recordOf, blockersOf }, now);
  }

  /** As of the last check-up. */
  isAlive(ref: ProcessRef): boolean {
    const name = `${ref.pid}:${ref.born}`;
    const alive = this.#alive.get(name) ?? seemsAlive(ref);
    this.#alive.set(name, alive);
    return alive;
  }
}
