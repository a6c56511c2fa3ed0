// Decides when each agent of a mission is prepared, gets a worker, and loses it.
import type { Worker } from '../../adapters/runner';
import { isReady } from '../../shared/mission/assignment';
import type { Launch, Member } from '../../shared/mission/launched';
import type { MissionAgent } from '../../shared/mission/schema';
import { keyOf } from '../../shared/names';
import { idsOf, unheard, WAKING } from '../../shared/notes';
import type { Decision } from '../../shared/records';
import { isFinished } from '../../shared/row';
import { messageOf } from '../../shared/text';
import { putOnHold } from '../../state/holds';
import { killWorker } from '../../system/processes/kill-worker';
import { StartConflict } from './footing';
import type { MissionHost } from './host';
import { Launches } from './launches';
import { Places, standingOf } from './places';
import { prepare } from './prepare';
import { applyWithoutWorker, isStillAtGate, needsNoWorker, restAfterMs } from './resting';
import { markOf, REST, runWorker } from './run-worker';
import { isBlocked, isMet } from './waits';
import { failToStart } from './worker-end';

/** The time that a worker gets for its last words, once its work is over. */
const LAST_WORDS_MS = 5000;

interface Active {
  control: AbortController;
  settled: Promise<void>;
  /** What holds its worker up. */
  note: string | null;
  /** Cancels the timer that will end a worker whose work is over. */
  spare: (() => void) | null;
  worker: Worker | null;
  /** Since when its worker has done nothing but wait. */
  stillSince: number | null;
}

export const startTopic = (agentId: string): string => `start ${keyOf(agentId)}`;

export class Scheduler {
  readonly places: Places;
  readonly #host: MissionHost;
  readonly #launches: Launches;
  /** Each agent that is being prepared or has a worker. None of it makes any other command wait. */
  readonly #active = new Map<string, Active>();

  /** What each agent was last woken for, so that one which does not take it up is not woken for ever. */
  readonly #wokenFor = new Map<string, string>();

  /** Each is tried once without a worker. */
  readonly #applied = new WeakSet<Decision>();

  /** Agents that could go on, but for the mission's limit on workers. */
  readonly #queued = new Set<string>();

  constructor(host: MissionHost, launches: Launches) {
    this.#host = host;
    this.#launches = launches;
    this.places = new Places(host);
  }

  /** Workers die with the app that started them. Nothing spends again until the operator resumes the mission. */
  recover(launch: Launch): void {
    if (launch.state === 'archiving') return;
    if (!launch.members.some(({ state }) => state === 'running' || state === 'pending')) return;
    const members = launch.members.map((member): Member => {
      if (member.state !== 'running') return member;
      void killWorker(undefined, markOf(launch, member.agentId, member.attempts));
      this.places.seat(member.agentId);
      return { ...member, state: isMet(this.#host, { agentId: member.agentId, stage: null }) ? 'ended' : 'pending' };
    });
    this.#launches.change(launch.id, { state: 'paused', members });
  }

  get size(): number {
    return this.#active.size;
  }

  has(agentId: string): boolean {
    return this.#active.has(keyOf(agentId));
  }

  isQueued(agentId: string): boolean {
    return this.#queued.has(keyOf(agentId));
  }

  noteOf(agentId: string): string | null {
    if (this.isQueued(agentId)) return 'It goes on as soon as another worker of its mission ends or waits.';
    return this.#active.get(keyOf(agentId))?.note ?? null;
  }

  /** Resolves when its processes are gone and the mission says so. */
  async stop(agentId: string): Promise<void> {
    const active = this.#active.get(keyOf(agentId));
    active?.control.abort();
    await active?.settled;
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.#active.keys()].map((key) => this.stop(key)));
  }

  advance(missionId: string): void {
    const { agents } = this.#launches.get(missionId).mission;
    for (const agent of agents) {
      this.#queued.delete(keyOf(agent.id));
      this.#rouse(missionId, agent);
      if (this.#launches.member(missionId, agent.id).state !== 'running') continue;
      this.#endIfOver(agent.id);
      this.#restIfStill(agent.id);
    }
    if (this.#launches.get(missionId).state !== 'running') return;
    // Work that is under way comes before work that has not begun.
    const isNew = ({ id }: MissionAgent): number => (this.#launches.member(missionId, id).attempts ? 0 : 1);
    for (const agent of agents.toSorted((a, b) => isNew(a) - isNew(b))) this.#letWork(missionId, agent);
  }

  /** For an agent that the operator runs. A failure is left in its member's `error`. */
  async prepareOnly(missionId: string, agent: MissionAgent): Promise<void> {
    const [host, launches] = [this.#host, this.#launches];
    if (!this.has(agent.id))
      this.#begin(
        missionId,
        agent,
        async (signal) => void (await prepare({ host, launches, missionId, agent, signal })),
      );
    await this.#active.get(keyOf(agent.id))?.settled;
  }

  #letWork(missionId: string, agent: MissionAgent): void {
    const [host, places] = [this.#host, this.places];
    const { state, error, attempts } = this.#launches.member(missionId, agent.id);
    const obstacles = this.#launches.obstacles(missionId);
    const getsPlace = (): boolean => {
      const found = places.makeRoom(this.#launches.get(missionId), obstacles);
      if (!found && attempts) this.#queued.add(keyOf(agent.id));
      return found;
    };
    const active = this.#active.get(keyOf(agent.id));
    if (active) {
      const standing =
        places.isAside(agent.id) && !active.control.signal.aborted ? standingOf(host, agent.id) : 'waiting';
      if (standing === 'answered' ? getsPlace() : standing !== 'waiting') places.seat(agent.id);
      return;
    }
    if (isBlocked(host, obstacles, agent)) return;
    if (state === 'manual' && !error && !isReady(host.assignment(agent.id))) void this.prepareOnly(missionId, agent);
    if (state !== 'pending') return;
    // At a gate it needs no place to answer a message, or to hear that its work is over.
    const standing = host.record(agent.id)?.gate ? standingOf(host, agent.id) : 'working';
    if (standing === 'waiting') places.setAside(agent.id);
    else if (standing === 'ending' || getsPlace()) places.seat(agent.id);
    else return;
    this.#begin(missionId, agent, (signal) => this.#work(missionId, agent, signal));
  }

  /** A message or a decision takes up a conversation that has come to rest. */
  #rouse(missionId: string, agent: MissionAgent): void {
    const [host, agentId] = [this.#host, agent.id];
    const { state, attempts } = this.#launches.member(missionId, agentId);
    const record = host.record(agentId);
    const move = (to: Member['state']): void => this.#launches.changeMember(missionId, agentId, { state: to });
    if (!record || state === 'manual' || state === 'ended' || (state === 'pending' && !attempts)) return;
    // One that failed keeps its error until the worker that retries it has started.
    const over = record.stopped || record.dismissed || (state !== 'pending' && isFinished(record.row));
    if (over) return void (state !== 'running' && move('ended'));
    const decision = host.known(agentId)?.gate?.decision;
    if (decision && !this.has(agentId) && !this.#applied.has(decision) && needsNoWorker(record, decision)) {
      this.#applied.add(decision);
      return this.#begin(missionId, agent, async () => {
        const left = await applyWithoutWorker(host, agentId, decision);
        if (left && isFinished(left.row)) move('ended');
      });
    }
    const call = idsOf(unheard(record)) + (decision?.gateId ?? '');
    const isRunning = this.#launches.get(missionId).state === 'running';
    if (!call && state === 'pending' && record.gate && isRunning) return move('resting');
    if (!call || state === 'pending' || call === this.#wokenFor.get(keyOf(agentId)) || record.halt?.cause === 'cap')
      return;
    if (state === 'resting') move('pending');
    if (state === 'resting' || this.#active.get(keyOf(agentId))?.worker?.wake(WAKING))
      this.#wokenFor.set(keyOf(agentId), call);
  }

  /** A server that a worker left in the background would keep it, and its place, for ever. */
  #endIfOver(agentId: string): void {
    const [active, record] = [this.#active.get(keyOf(agentId)), this.#host.record(agentId)];
    if (record?.stopped) void this.stop(agentId);
    else if (active && record?.owner && isFinished(record.row) && !this.#host.hasCompany(record))
      active.spare ??= this.#host.clock.after(LAST_WORDS_MS, () => active.control.abort());
  }

  #restIfStill(agentId: string): void {
    const [host, active] = [this.#host, this.#active.get(keyOf(agentId))];
    if (!active || active.control.signal.aborted) return;
    const standing = standingOf(host, agentId);
    const waits = standing === 'waiting' || (standing === 'answered' && this.places.isAside(agentId));
    const now = host.clock.now();
    active.stillSince =
      waits && isStillAtGate(host, agentId) && active.worker?.mayRest() ? (active.stillSince ?? now) : null;
    if (active.stillSince === null || now - active.stillSince < restAfterMs(host)) return;
    this.places.setAside(agentId);
    putOnHold(host.folder, agentId, 'rest');
    this.#wokenFor.delete(keyOf(agentId));
    active.control.abort(REST);
  }

  #begin(missionId: string, agent: MissionAgent, work: (signal: AbortSignal) => Promise<void>): void {
    const control = new AbortController();
    const attempt = work(control.signal).catch((cause: unknown) =>
      this.#onFailure(missionId, agent.id, cause, control.signal),
    );
    const settled = this.#host.problems.follow('worker', attempt).then(() => {
      this.#active.get(keyOf(agent.id))?.spare?.();
      this.#active.delete(keyOf(agent.id));
      this.#host.problems.attempt('worker', () => this.places.seat(agent.id));
      this.#host.changed();
    });
    this.#active.set(keyOf(agent.id), { control, settled, note: null, spare: null, worker: null, stillSince: null });
    this.#host.problems.withdraw(startTopic(agent.id));
  }

  async #onFailure(missionId: string, agentId: string, cause: unknown, { aborted }: AbortSignal): Promise<void> {
    const { state } = this.#launches.member(missionId, agentId);
    const waits =
      cause instanceof StartConflict || state === 'paused' || this.#launches.get(missionId).state !== 'running';
    const error = aborted ? 'It was stopped while its worktree was being prepared.' : messageOf(cause);
    this.#launches.changeMember(missionId, agentId, {
      state: state === 'manual' || state === 'paused' ? state : waits ? 'pending' : 'ended',
      error: waits ? null : error,
    });
    if (!aborted)
      this.#host.problems.notice(`${agentId} could not be started. ${error.split('\n')[0]}`, {
        topic: startTopic(agentId),
      });
    if (!waits && state !== 'manual') await failToStart(this.#host, agentId, error);
  }

  async #work(missionId: string, agent: MissionAgent, signal: AbortSignal): Promise<void> {
    const change = (fields: Partial<Active>): void =>
      void Object.assign(this.#active.get(keyOf(agent.id)) ?? {}, fields);
    await runWorker({
      host: this.#host,
      launches: this.#launches,
      missionId,
      agent,
      signal,
      onStart: (worker) => change({ worker }),
      onDelay: (note) => {
        if (note === this.noteOf(agent.id)) return;
        change({ note });
        this.#host.changed();
      },
    });
  }
}
