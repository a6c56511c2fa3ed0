// Prepares each agent that is ready, starts its worker, and follows that to its end.
import { runnerFor } from '../../adapters/registry';
import type { Worker } from '../../adapters/runner';
import { isReady } from '../../shared/mission/assignment';
import { DEFAULT_PARALLEL } from '../../shared/mission/implied';
import { capOf, type Launch, type Member } from '../../shared/mission/launched';
import { resumption } from '../../shared/mission/resumption';
import { modelOf, needsPayer, runnerOf } from '../../shared/mission/runners';
import type { MissionAgent } from '../../shared/mission/schema';
import { keyOf } from '../../shared/names';
import { idsOf, unheard, WAKING } from '../../shared/notes';
import { isFinished } from '../../shared/row';
import { messageOf } from '../../shared/text';
import { maskSecrets } from '../../state/secrets';
import { killWorker } from '../../system/processes/kill-worker';
import { activityLogger } from './activity-log';
import { briefFor } from './briefing';
import { StartConflict } from './footing';
import type { MissionHost } from './host';
import { Launches } from './launches';
import { prepare } from './prepare';
import { holdingPlaces, isBlocked, isMet } from './waits';
import { endWorker, failToStart, stopAtGate } from './worker-end';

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
}

export const startTopic = (agentId: string): string => `start ${keyOf(agentId)}`;

const markOf = (launch: Launch, agentId: string, attempt: number): string =>
  `${launch.id}-${launch.members.findIndex((member) => member.agentId === agentId)}-${attempt}`;

export class Scheduler {
  readonly #host: MissionHost;
  readonly #launches: Launches;
  /** Each agent that is being prepared or has a worker. None of it makes any other command wait. */
  readonly #active = new Map<string, Active>();

  /** What each agent was last woken for, so that one which does not take it up is not woken for ever. */
  readonly #wokenFor = new Map<string, string>();

  /** Agents that could go on, but for the mission's limit on workers. */
  readonly #queued = new Set<string>();

  constructor(host: MissionHost, launches: Launches) {
    this.#host = host;
    this.#launches = launches;
  }

  /** Workers die with the app that started them. Nothing spends again until the operator resumes the mission. */
  recover(launch: Launch): void {
    if (launch.state === 'archiving') return;
    if (!launch.members.some(({ state }) => state === 'running' || state === 'pending')) return;
    const members = launch.members.map((member): Member => {
      if (member.state !== 'running') return member;
      void killWorker(undefined, markOf(launch, member.agentId, member.attempts));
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

  noteOf(agentId: string): string | null {
    if (this.#queued.has(keyOf(agentId))) return 'It goes on as soon as another worker of its mission ends.';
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
    const host = this.#host;
    const obstacles = this.#launches.obstacles(missionId);
    for (const agent of this.#launches.get(missionId).mission.agents) {
      this.#rouse(missionId, agent.id);
      const launch = this.#launches.get(missionId);
      const { state, error, attempts } = this.#launches.member(missionId, agent.id);
      this.#queued.delete(keyOf(agent.id));
      if (state === 'running') this.#endIfOver(agent.id);
      if (launch.state !== 'running' || this.has(agent.id) || isBlocked(host, obstacles, agent)) continue;
      if (
        state === 'pending' &&
        holdingPlaces(host, obstacles, launch).length < (launch.mission.parallel ?? DEFAULT_PARALLEL)
      )
        this.#begin(missionId, agent, (signal) => this.#work(missionId, agent, signal));
      else if (state === 'pending' && attempts) this.#queued.add(keyOf(agent.id));
      if (state === 'manual' && !error && !isReady(host.assignment(agent.id))) void this.prepareOnly(missionId, agent);
    }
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

  /** A message or a decision takes up a conversation that has come to rest. */
  #rouse(missionId: string, agentId: string): void {
    const { state, attempts } = this.#launches.member(missionId, agentId);
    const record = this.#host.record(agentId);
    const move = (to: Member['state']): void => this.#launches.changeMember(missionId, agentId, { state: to });
    if (!record || state === 'manual' || state === 'ended' || (state === 'pending' && !attempts)) return;
    // One that failed keeps its error until the worker that retries it has started.
    const over = record.stopped || record.dismissed || (state !== 'pending' && isFinished(record.row));
    if (over) return void (state !== 'running' && move('ended'));
    const decision = this.#host.known(agentId)?.gate?.decision;
    if (decision?.action === 'stop' && state !== 'running') return stopAtGate(this.#host, agentId, decision);
    const call = idsOf(unheard(record)) + (decision?.gateId ?? '');
    if (!call || state === 'pending' || call === this.#wokenFor.get(keyOf(agentId)) || record.halt?.cause === 'cap')
      return;
    if (state === 'resting') move('pending');
    if (state === 'resting' || this.#active.get(keyOf(agentId))?.worker?.wake(WAKING))
      this.#wokenFor.set(keyOf(agentId), call);
  }

  /** A server that a worker left in the background would keep it, and its place, for ever. */
  #endIfOver(agentId: string): void {
    const active = this.#active.get(keyOf(agentId));
    const { stopped, row, owner } = this.#host.record(agentId) ?? {};
    if (stopped) void this.stop(agentId);
    else if (active && row && owner && isFinished(row) && !this.#host.hasWorkIn(owner.process))
      active.spare ??= this.#host.clock.after(LAST_WORDS_MS, () => active.control.abort());
  }

  #begin(missionId: string, agent: MissionAgent, work: (signal: AbortSignal) => Promise<void>): void {
    const control = new AbortController();
    const attempt = work(control.signal).catch((cause: unknown) =>
      this.#onFailure(missionId, agent.id, cause, control.signal),
    );
    const settled = this.#host.problems.follow('worker', attempt).then(() => {
      this.#active.get(keyOf(agent.id))?.spare?.();
      this.#active.delete(keyOf(agent.id));
      this.#host.changed();
    });
    this.#active.set(keyOf(agent.id), { control, settled, note: null, spare: null, worker: null });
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
    const [host, launches] = [this.#host, this.#launches];
    const launch = launches.get(missionId);
    const { mission } = launch;
    const { costUsd: spent, attempts } = launches.member(missionId, agent.id);
    launches.changeMember(missionId, agent.id, { state: 'running', attempts: attempts + 1, error: null });
    const cap = capOf(mission, agent);
    const usesKey = launch.backend === 'api' && needsPayer([runnerOf(mission, agent)]);
    const apiKey = usesKey ? host.apiKey() : null;
    if (usesKey && !apiKey) throw new Error('No API key is set. Save one in Settings.');
    const assignment = await prepare({ host, launches, missionId, agent, signal });
    const runner = await runnerFor(runnerOf(mission, agent), host.settings());
    const account = apiKey ? null : (launches.get(missionId).paidBy ?? (await runner.findAccount()));
    if (account && account !== launch.paidBy) launches.change(missionId, { paidBy: account });
    signal.throwIfAborted();

    const log = activityLogger(host, missionId, agent.id);
    const ending = { host, launches, missionId, agentId: agent.id, assignment, log };
    if (cap !== undefined && spent >= cap) return endWorker(ending, { cause: '', kind: 'cap' });
    const record = host.record(agent.id);
    const session = record?.conversation?.session;
    const resumes = record && session && runner.canResume(session) ? session : null;
    const otherwise = (): string => briefFor(host, launch, agent, assignment);
    const worker = runner.startWorker({
      agentId: agent.id,
      brief: record && resumes ? resumption(record, assignment) : otherwise(),
      // A terminal may still have that conversation open.
      resume: resumes ? { session: resumes, copy: record?.conversation?.wakes === true, otherwise } : null,
      cwd: assignment.folder,
      alsoReads: assignment.inputs.copy ? [assignment.inputs.copy] : [],
      stateDir: host.folder.root,
      mark: markOf(launch, agent.id, attempts + 1),
      model: modelOf(mission, agent),
      spentUsd: spent,
      budgetUsd: cap === undefined ? undefined : cap - spent,
      permissionMode: mission.permission_mode ?? 'default',
      allow: mission.allow ?? [],
      apiKey,
      account,
      onActivity: log,
      onDelay: (note) => this.#note(agent.id, note),
      onCost: (usd) =>
        host.problems.attempt('cost', () => launches.changeMember(missionId, agent.id, { costUsd: spent + usd })),
    });
    const active = this.#active.get(keyOf(agent.id));
    if (active) active.worker = worker;
    log(`Worker ${attempts + 1} ${resumes ? 'took up the conversation' : 'started'}.`);
    signal.addEventListener('abort', () => worker.stop());
    const end = await worker.ended;
    await endWorker(ending, { ...end, cause: maskSecrets(end.cause) });
  }

  #note(agentId: string, note: string | null): void {
    const active = this.#active.get(keyOf(agentId));
    if (!active || active.note === note) return;
    active.note = note;
    this.#host.changed();
  }
}
