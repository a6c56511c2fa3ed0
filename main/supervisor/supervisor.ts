// The loop for one state folder: file event -> read -> reconcile -> deliver -> changed cards. No Electron here.
import fs from 'node:fs';
import type { Problem } from '../../shared/card';
import { keyOf } from '../../shared/names';
import { dismiss } from '../../shared/record-steps';
import type { AgentRecord } from '../../shared/records';
import { shownStage, type Row } from '../../shared/row';
import { dismiss as dismissCard } from '../../shared/supervision/commands';
import { noteTaken } from '../../shared/supervision/delivery';
import { gateEvent } from '../../shared/supervision/events';
import { MEMORY_FORMAT, type Moment, type Tracked } from '../../shared/supervision/memory';
import { reconcile } from '../../shared/supervision/reconcile';
import type { StateFolder } from '../../state/folder';
import { readGateContent, type HashedContent } from '../../state/gate-content';
import { claimFolder, releaseFolder, runningApp } from '../../state/presence';
import { refuseIfNewer } from '../../state/private-file';
import { changeRecord } from '../../state/records';
import { putRow } from '../../state/rows';
import { watchFolders } from '../../state/watch';
import { newId } from '../../state/write';
import { Board, type CardChanges } from './board';
import { Courier } from './courier';
import { Jobs, type JobNeeds } from './jobs';
import { Ledger } from './ledger';
import { Observer } from './observer';
import { applyPolicies } from './policies';
import { Prompts } from './prompts';
import { Troubles } from './troubles';

export interface SupervisorOptions extends JobNeeds {
  demo: boolean;
  /** Tells this app from a second one on the same folder. */
  profile: string;
  /** Called after every step, whether or not a card changed. */
  onStep(changes: CardChanges): void;
  log(text: string): void;
}

export class Supervisor {
  readonly folder: StateFolder;
  readonly troubles: Troubles;
  readonly observer: Observer;
  readonly ledger: Ledger;
  readonly board: Board;
  readonly prompts = new Prompts(this);
  readonly #options: SupervisorOptions;
  readonly #courier: Courier;
  readonly #jobs: Jobs;
  readonly #touched = new Set<string | null>();
  #state: 'waiting' | 'supervising' | 'stopped' = 'waiting';
  #rival: number | null = null;
  #scheduled = false;
  #stopWatching = (): void => {};

  constructor(folder: StateFolder, options: SupervisorOptions) {
    this.folder = folder;
    this.#options = options;
    this.troubles = new Troubles((added) => {
      if (added) options.log(added);
      this.#publishSoon();
    });
    this.observer = new Observer(folder, () => this.schedule());
    this.ledger = new Ledger(folder, this.observer.outputs, this.troubles);
    this.board = new Board(this.observer, options.demo);
    this.#courier = new Courier(folder, this.ledger, this.troubles, () => this.observe());
    this.#jobs = new Jobs(this, options);
  }

  get isSupervising(): boolean {
    return this.#state === 'supervising';
  }

  get problems(): Problem[] {
    const text = `Another Command Center (process ${this.#rival}) supervises ${this.folder.root}. This one takes over when that one quits.`;
    const rival = this.#rival === null ? [] : [{ id: 'rival', text, action: 'take-over' } as const];
    return [...rival, ...this.troubles.problems, ...(this.isSupervising ? this.observer.problems : [])];
  }

  async start(): Promise<void> {
    await this.checkUp();
    if (this.#state === 'stopped') return;
    this.#stopWatching = watchFolders(this.observer.dirs, (file) => {
      if (file === null) return void this.checkUp();
      this.#touched.add(file);
      this.schedule();
    });
  }

  async stop(): Promise<void> {
    this.#stopWatching();
    this.#jobs.stop();
    // A decision made a moment before quitting should still reach the queue.
    await this.#courier.idle();
    if (this.isSupervising) this.troubles.attempt('save', () => this.ledger.save());
    this.#state = 'stopped';
    this.ledger.stop();
    this.observer.dispose();
    this.troubles.attempt('folder', () => releaseFolder(this.folder));
  }

  /** The slow path: is the folder there and ours, and did anything change without an event? */
  async checkUp({ takeOver = false } = {}): Promise<void> {
    await this.troubles.follow('folder', this.#holdFolder(takeOver));
    this.troubles.attempt('rebuilds', () => {
      for (const copy of this.troubles.has('folder') ? [] : this.observer.newRebuilds())
        this.troubles.notice(
          `agents.json could not be read and was rebuilt, so an agent's latest change may be missing. Its text is in ${copy}.`,
        );
    });
    this.#touched.add(null);
    this.board.age();
    this.step();
  }

  moment(): Moment {
    return { now: Date.now(), mintId: newId };
  }

  /** Brings memory up to date with the folder. Returns false if this app does not supervise it. */
  observe(): boolean {
    if (!this.isSupervising) return false;
    for (const file of this.#touched) this.observer.touch(file);
    this.#touched.clear();
    const world = this.observer.read();
    const { queue } = this.observer;
    const { memory, events } = reconcile(
      queue ? noteTaken(this.ledger.memory, queue, world.now) : this.ledger.memory,
      world,
    );
    this.ledger.update(memory, events);
    return true;
  }

  /** One agent as it stands on disk this instant, for a click to be checked against. */
  fresh(agentId: string): Tracked | undefined {
    const key = keyOf(agentId);
    if (runningApp(this.folder)?.pid !== process.pid || !this.isSupervising) {
      throw new Error(this.problems[0]?.text ?? 'The state folder changed. Try again in a moment.');
    }
    this.observer.records.refresh(key);
    this.observer.outputs.forget(key);
    this.observe();
    this.schedule();
    return this.ledger.memory.get(key);
  }

  schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    setImmediate(() => {
      this.#scheduled = false;
      this.step();
    });
  }

  step(): void {
    this.troubles.attempt('step', () => {
      if (!this.observe()) return;
      applyPolicies(this, this.#options.settings());
      this.prompts.noteReceived();
      this.#jobs.sync();
      this.#courier.deliver(this.observer.queue);
    });
    this.#publish();
  }

  recordOf({ run, row }: Tracked): AgentRecord | null {
    return (run && this.observer.records.values.get(keyOf(row.agent_id))) || null;
  }

  /** What the agent's mission says to check at its present stage. */
  checkOf({ row }: Tracked): string {
    return this.observer.assignments.values.get(keyOf(row.agent_id))?.stages[shownStage(row) - 1]?.check ?? '';
  }

  contentOf(agent: Tracked): HashedContent {
    return readGateContent(this.folder, agent.row, this.recordOf(agent));
  }

  async writeRow(agentId: string, row: Row | null): Promise<void> {
    await putRow(this.folder, agentId, row);
    this.observer.excuseEmpty();
    this.schedule();
  }

  /** Takes an agent's card away and its row out of agents.json. Its outputs and history stay. */
  async remove(agentId: string): Promise<void> {
    const agent = this.fresh(agentId);
    if (!agent || agent.hidden === 'dismissed') return;
    const events = agent.gate ? [gateEvent(agent, agent.gate, 'abandoned', Date.now())] : [];
    this.ledger.commit(new Map(this.ledger.memory).set(keyOf(agentId), dismissCard(agent)), events);
    if (this.recordOf(agent)) {
      await changeRecord(this.folder, agentId, (record) => record && dismiss(record));
      this.observer.excuseEmpty();
    } else await this.writeRow(agentId, null);
  }

  async #holdFolder(takeOver: boolean): Promise<void> {
    if (this.#state === 'stopped') return;
    if (!this.isSupervising) refuseIfNewer(this.folder.memory, MEMORY_FORMAT);
    const remembers = this.ledger.memory.size > 0 || fs.existsSync(this.folder.memory);
    this.folder.ensure({ seedAgents: !remembers || (this.isSupervising && !this.board.cards.length) });
    await claimFolder(this.folder, this.#options.profile, takeOver);
    if ((this.#state as string) === 'stopped') return;
    const holder = runningApp(this.folder)?.pid ?? null;
    this.#rival = holder === process.pid ? null : holder;
    if (holder !== process.pid) {
      this.#state = 'waiting';
      this.ledger.stop();
    } else if (this.isSupervising) this.troubles.attempt('save', () => this.ledger.save());
    else {
      this.ledger.load();
      // A reset would have hidden these, so if the file is empty, that is our own last write.
      if (
        this.ledger.memory.size &&
        [...this.ledger.memory.values()].every(({ mark, hidden }) => hidden || mark === 'erased')
      )
        this.observer.excuseEmpty();
      this.#state = 'supervising';
    }
  }

  #publish(): void {
    if (this.#state === 'stopped') return;
    const quietMs = this.#options.settings().quietMinutes * 60_000;
    const memory = this.isSupervising ? this.ledger.memory : new Map<string, Tracked>();
    this.#options.onStep(this.board.draw(memory, quietMs, (job) => this.#jobs.isQueued(job)));
  }

  #publishSoon(): void {
    setImmediate(() => this.#publish());
  }
}
