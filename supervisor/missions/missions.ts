// The operator's commands on missions.
import PQueue from 'p-queue';
import type { Continuation, Request } from '../../shared/ipc';
import { isReady } from '../../shared/mission/assignment';
import { agentIn } from '../../shared/mission/implied';
import type { LandingChoice, LandingOrder, LandingOutcome, LandingPreview } from '../../shared/mission/landing';
import { newLaunch, type Launch } from '../../shared/mission/launched';
import { WORKER_STATES, type Member } from '../../shared/mission/members';
import type { Mission } from '../../shared/mission/schema';
import type { MissionView } from '../../shared/mission/views';
import { keyOf } from '../../shared/names';
import type { BackendName } from '../../shared/payer';
import { release } from '../../shared/record-steps';
import type { WorkerFacts } from '../../shared/supervision/condition';
import { messageOf } from '../../shared/text';
import { readAssignment } from '../../state/assignments';
import { changeRecord } from '../../state/records';
import { newId } from '../../state/write';
import { sweepSealedKeys } from '../../system/sealed-key';
import { readActivity } from './activity-log';
import { archive } from './archive';
import { briefFor } from './briefing';
import { CatchUp } from './catch-up';
import { openApprovedCode } from './combine';
import {
  continueAgent,
  describeContinuation,
  holdsOthersBack,
  pauseAgent,
  resumeAgent,
  type MissionParts,
} from './continuing';
import type { MissionHost } from './host';
import { land } from './landing';
import { previewLanding } from './landing-preview';
import { Launches } from './launches';
import { begin, relocate } from './launching';
import { reopenOnObstacle, settleByHand } from './obstacles';
import { Scheduler, startTopic } from './scheduler';
import { membersOf, viewOf } from './views';
import { isBlocked } from './waits';

/** A request older than this was left by a `mission run` that has since given up. */
const REQUEST_LIFE_MS = 60_000;

export class Missions {
  readonly #host: MissionHost;
  readonly #launches: Launches;
  readonly #scheduler: Scheduler;
  readonly #catchUp: CatchUp;
  /** Commands that give an agent's id or row to someone, so that two cannot both have it. Pause and Stop never wait here. */
  readonly #claims = new PQueue({ concurrency: 1 });
  /** The landing, resolving or archiving that each mission has under way. */
  readonly #gitWork = new Map<string, { control: AbortController; settled: Promise<unknown> }>();
  readonly #taken = new Set<string>();
  #closed = false;

  constructor(host: MissionHost) {
    this.#host = host;
    this.#launches = new Launches(host.folder);
    this.#scheduler = new Scheduler(host, this.#launches);
    this.#catchUp = new CatchUp(host, this.#launches, this.#scheduler);
    for (const launch of this.#launches.launched) this.#scheduler.recover(launch);
    sweepSealedKeys();
  }

  get views(): MissionView[] {
    return this.#launches.launched.map((launch) => viewOf(this.#host, this.#launches, launch, this.#scheduler));
  }

  get workerCount(): number {
    return this.#scheduler.size;
  }

  /** By agent key. */
  get workers(): Map<string, WorkerFacts> {
    const factsOf = ({ agentId, state }: Member): WorkerFacts => ({
      state: this.#scheduler.isQueued(agentId) ? 'queued' : WORKER_STATES[state],
      note: this.#scheduler.noteOf(agentId),
    });
    const members = this.#launches.launched.flatMap((launch) => launch.members);
    return new Map(members.map((member) => [keyOf(member.agentId), factsOf(member)]));
  }

  /** Another app has the folder. */
  standBy(): void {
    void this.#scheduler.stopAll();
    void this.#catchUp.stop();
  }

  /** Call in each step of the supervisor. */
  sync(): void {
    if (this.#closed) return;
    this.#launches.refresh();
    this.#host.problems.set('mission files', this.#launches.problems[0] ?? null);
    for (const request of this.#launches.requested)
      void this.#host.problems.follow('launch', this.#takeRequest(request));
    for (const { id } of this.#launches.launched)
      this.#host.problems.attempt(`mission ${id}`, () => {
        this.#catchUp.advance(id);
        this.#scheduler.advance(id);
      });
  }

  launch(mission: Mission, backend: BackendName | null, isTask = false): Promise<string> {
    return this.#claim(() =>
      begin(this.#host, this.#launches, { ...newLaunch(newId(), mission, backend, this.#host.clock.now()), isTask }),
    );
  }

  async pause(missionId: string): Promise<void> {
    await this.#halt(missionId, 'paused');
  }

  async resume(missionId: string): Promise<void> {
    const { members } = this.#launches.inProgress(missionId);
    for (const { agentId, state } of members)
      if (state === 'pending' && this.#host.record(agentId)?.halt) await this.#lift(agentId);
    this.#launches.change(this.#launches.inProgress(missionId).id, { state: 'running' });
    this.#host.changed();
  }

  /** For an agent that has no card yet. */
  stopPreparing(agentId: string): Promise<void> {
    return this.#scheduler.stop(agentId);
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const { control } of this.#gitWork.values()) control.abort();
    await this.#catchUp.stop();
    const busy = this.#launches.launched.filter(({ members }) => members.some(({ state }) => state === 'running'));
    await Promise.allSettled(busy.map(({ id }) => this.pause(id)));
    await Promise.allSettled([this.#scheduler.stopAll(), ...[...this.#gitWork.values()].map(({ settled }) => settled)]);
  }

  describeContinuation(agentId: string): Promise<Continuation> {
    return describeContinuation(this.#parts, agentId);
  }

  continueAgent(request: Request<'continueAgent'>): Promise<void> {
    return this.#claim(() => continueAgent(this.#parts, request));
  }

  async pauseAgent(agentId: string): Promise<void> {
    await pauseAgent(this.#parts, agentId).finally(() => this.#host.changed());
  }

  /** With `capUsd`, under a higher cap. */
  resumeAgent(agentId: string, capUsd?: number): Promise<void> {
    return this.#claim(() => resumeAgent(this.#parts, agentId, capUsd));
  }

  /** The agent becomes the operator's to run, so we do not also launch it. */
  async briefForTerminal(agentId: string): Promise<string> {
    const launch = this.#launches.holding(agentId);
    const agent = launch && agentIn(this.#launches.inProgress(launch.id).mission, agentId);
    if (!launch || !agent) throw new Error(`${agentId} is not in a mission.`);
    await this.#claim(async () => {
      this.#host.current(agentId);
      if (this.#launches.member(launch.id, agentId).state === 'running')
        throw new Error(`${agentId} already has a worker. Stop it first.`);
      if (isBlocked(this.#host, this.#launches.obstacles(launch.id), agent))
        throw new Error(`${agentId} must wait for work that is not approved yet.`);
      this.#launches.changeMember(launch.id, agentId, { state: 'manual', error: null });
      this.#host.problems.withdraw(startTopic(agentId));
      const record = this.#host.record(agentId);
      if (record?.stopped || record?.dismissed) await this.#release(agentId);
    });
    await this.#scheduler.prepareOnly(launch.id, agent);
    const assignment = readAssignment(this.#host.folder, agentId);
    const { error } = this.#launches.member(launch.id, agentId);
    if (error || !assignment || !isReady(assignment)) throw new Error(error ?? `${agentId} cannot start yet.`);
    return briefFor(this.#host, launch, agent, assignment);
  }

  activity(agentId: string): string {
    const launch = this.#launches.holding(agentId);
    return launch ? readActivity(this.#host.folder, launch.id, agentId) : '';
  }

  async previewLanding(choice: LandingChoice): Promise<LandingPreview> {
    return (await previewLanding(await openApprovedCode(this.#launches, choice.missionId), choice)).preview;
  }

  land(order: LandingOrder): Promise<LandingOutcome> {
    return this.#withGit(order.missionId, async (signal) => {
      const code = await openApprovedCode(this.#launches, order.missionId, signal);
      return land({ host: this.#host, launches: this.#launches, code, order, signal });
    });
  }

  cancelLanding(missionId: string): void {
    this.#gitWork.get(missionId)?.control.abort();
  }

  askToResolve(missionId: string, agentId: string): Promise<void> {
    return this.#withGit(missionId, async (signal) => {
      const code = await openApprovedCode(this.#launches, this.#launches.inProgress(missionId).id, signal);
      // A complete agent's worker may still be saying its last words.
      if (this.#host.current(agentId)?.row.status === 'complete') await this.#scheduler.stop(agentId);
      await reopenOnObstacle(this.#host, this.#launches, code, agentId);
      this.#host.current(agentId);
      const manual = this.#launches.member(missionId, agentId).state === 'manual';
      this.#launches.changeMember(missionId, agentId, { state: manual ? 'manual' : 'pending', error: null });
      if (!holdsOthersBack(this.#launches.get(missionId), agentId)) await this.resume(missionId);
    });
  }

  async bringUpToDate(missionId: string, agentId: string): Promise<void> {
    await this.#catchUp.request(this.#launches.inProgress(missionId).id, agentId);
    if (!holdsOthersBack(this.#launches.get(missionId), agentId)) await this.resume(missionId);
  }

  settleByHand(missionId: string, agentId: string): Promise<string> {
    return this.#withGit(missionId, async (signal) =>
      settleByHand(this.#launches, await openApprovedCode(this.#launches, missionId, signal), agentId),
    );
  }

  relocate(missionId: string, workspace: string): Promise<void> {
    return this.#withGit(missionId, () => relocate(this.#host, this.#launches, missionId, workspace));
  }

  archive(missionId: string): Promise<string> {
    return this.#withGit(missionId, async () => {
      const launch = this.#launches.get(missionId);
      for (const { agentId } of launch.members) this.#host.current(agentId);
      const busy = membersOf(this.#host, this.#launches, launch).find(({ agentId, state }) =>
        this.#launches.member(missionId, agentId).state === 'resting'
          ? state === 'at-gate'
          : (['working', 'needs-you', 'at-gate'].includes(state) ||
              (state === 'blocked' && this.#host.record(agentId)?.waitingFor)) &&
            !this.#host.situation(agentId)?.gone,
      );
      if (busy && launch.state !== 'archiving')
        throw new Error(`${busy.agentId} is still at work. Stop it, or let it finish.`);
      await this.#halt(missionId, 'archiving');
      await this.#catchUp.stop(missionId);
      return archive(this.#host, this.#launches, missionId);
    });
  }

  get #parts(): MissionParts {
    return { host: this.#host, launches: this.#launches, scheduler: this.#scheduler };
  }

  async #halt(missionId: string, state: 'paused' | 'archiving'): Promise<void> {
    if (this.#launches.get(missionId).state !== 'archiving') this.#launches.change(missionId, { state });
    this.#host.changed();
    await Promise.all(this.#launches.get(missionId).members.map(({ agentId }) => this.#scheduler.stop(agentId)));
  }

  #claim<T>(work: () => Promise<T>): Promise<T> {
    return this.#claims.add(work).finally(() => this.#host.changed());
  }

  async #withGit<T>(missionId: string, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    if (this.#closed) throw new Error('The app is closing.');
    if (this.#gitWork.has(missionId))
      throw new Error('This mission is being merged or archived. Wait for that to end.');
    const control = new AbortController();
    const settled = work(control.signal);
    this.#gitWork.set(missionId, { control, settled });
    try {
      return await settled;
    } finally {
      this.#gitWork.delete(missionId);
      this.#host.changed();
    }
  }

  async #lift(agentId: string): Promise<void> {
    await changeRecord(this.#host.folder, agentId, (record) => record && { ...record, halt: null });
  }

  async #release(agentId: string): Promise<void> {
    await changeRecord(this.#host.folder, agentId, (record) => record && release(record));
    this.#host.current(agentId);
  }

  async #takeRequest(request: Launch): Promise<void> {
    if (this.#taken.has(request.id)) return;
    if (this.#host.clock.now() - request.startedAt > REQUEST_LIFE_MS) return this.#launches.remove(request.id);
    this.#taken.add(request.id);
    await this.#claim(() => begin(this.#host, this.#launches, request)).catch((error: unknown) =>
      this.#launches.save({ ...request, state: 'refused', notice: messageOf(error) }),
    );
  }
}
