// Brings approved work to agents that have already started: at a stage that comes after it, or when it is redone.
// What is wanted is in the assignment, so whatever a kill cuts short is taken up again.
import type { Assignment } from '../../shared/mission/assignment';
import { lacksInputs } from '../../shared/mission/inputs';
import type { Launch } from '../../shared/mission/launched';
import type { Obstacle } from '../../shared/mission/obstacles';
import type { MissionAgent } from '../../shared/mission/schema';
import { reopen } from '../../shared/record-steps';
import { messageOf } from '../../shared/text';
import { changeAssignment, readAssignment } from '../../state/assignments';
import { changeRecord } from '../../state/records';
import { maskSecrets } from '../../state/secrets';
import { StartConflict } from './footing';
import { outdated } from './give-inputs';
import type { MissionHost } from './host';
import { Launches } from './launches';
import { prepare } from './prepare';
import type { Scheduler } from './scheduler';
import { isBlocked, whyInVain } from './waits';

export class CatchUp {
  readonly #host: MissionHost;
  readonly #launches: Launches;
  readonly #scheduler: Scheduler;
  readonly #jobs = new Map<string, { missionId: string; control: AbortController; settled: Promise<void> }>();
  /** Why the last try failed. Nothing is tried again until the operator asks. */
  readonly #failures = new Map<string, string>();

  constructor(host: MissionHost, launches: Launches, scheduler: Scheduler) {
    this.#host = host;
    this.#launches = launches;
    this.#scheduler = scheduler;
  }

  advance(missionId: string): void {
    const launch = this.#launches.get(missionId);
    if (launch.state === 'archiving') return;
    const obstacles = this.#launches.obstacles(missionId);
    for (const agent of launch.mission.agents) {
      const assignment = this.#host.assignment(agent.id);
      if (assignment?.blockedBy.length !== 0 || this.#jobs.has(agent.id)) continue;
      this.#mark(launch, obstacles, agent, assignment);
      if (!this.#failures.has(agent.id)) this.#moveOn(launch, obstacles, agent, assignment);
    }
  }

  /** Bring up to date, and Try again. An agent at work is held at its next tool call, and one at a gate after that. */
  async request(missionId: string, agentId: string): Promise<void> {
    const host = this.#host;
    const agent = this.#launches.get(missionId).mission.agents.find(({ id }) => id === agentId);
    const complete = host.current(agentId)?.row.status === 'complete';
    const assignment = readAssignment(host.folder, agentId);
    if (!agent || !assignment) throw new Error(`${agentId} is not in this mission.`);
    if (this.#failures.delete(agentId) || assignment.inputs.asked) return host.changed();
    if (!outdated(host, agent, assignment).length) throw new Error(`${agentId} already has the latest approved work.`);
    changeAssignment(host.folder, agentId, { inputs: { ...assignment.inputs, asked: true } });
    if (complete) await this.#begin(missionId, agentId, () => this.#reopen(missionId, agentId));
    host.changed();
  }

  /** Of one mission, or of all. */
  async stop(missionId?: string): Promise<void> {
    const jobs = [...this.#jobs.values()].filter((job) => job.missionId === (missionId ?? job.missionId));
    for (const { control } of jobs) control.abort();
    await Promise.all(jobs.map(({ settled }) => settled));
  }

  /** Keeps what the card says true. */
  #mark(launch: Launch, obstacles: Obstacle[], agent: MissionAgent, assignment: Assignment): void {
    const host = this.#host;
    const behind = [...new Set(outdated(host, agent, assignment).map(({ agentId }) => agentId))];
    const waits = lacksInputs(assignment, host.record(agent.id)) || Boolean(assignment.worktree?.next);
    if (!waits && !assignment.inputs.asked) this.#failures.delete(agent.id);
    const text = this.#failures.get(agent.id) ?? (waits ? whyInVain(host, obstacles, launch, agent) : null);
    // It is not to hear the same news again if it is reopened.
    if (assignment.inputs.news && !assignment.inputs.asked && host.record(agent.id)?.row.status === 'complete') {
      changeAssignment(host.folder, agent.id, { inputs: { ...assignment.inputs, news: '' } });
      host.changed();
    }
    if (`${behind}` === `${assignment.behind}` && text === (assignment.holdUp?.text ?? null)) return;
    const holdUp = text ? { text, at: host.clock.now(), failed: this.#failures.has(agent.id) } : null;
    changeAssignment(host.folder, agent.id, { behind, holdUp });
    host.changed();
  }

  #moveOn(launch: Launch, obstacles: Obstacle[], agent: MissionAgent, assignment: Assignment): void {
    const [host, launches, missionId] = [this.#host, this.#launches, launch.id];
    const record = host.record(agent.id);
    if (assignment.inputs.asked && record?.row.status === 'complete')
      return void this.#begin(missionId, agent.id, () => this.#reopen(missionId, agent.id));
    const held = record?.waitingFor?.held;
    if (!(lacksInputs(assignment, record) || (held && assignment.worktree?.next))) return;
    if (record?.row.status !== 'active' || isBlocked(host, obstacles, agent)) return;
    // An agent that awaits a worker is prepared when it gets one.
    const { state } = launches.member(missionId, agent.id);
    const mayMove = state === 'manual' ? held || !record.owner : state === 'running' && held;
    if (!mayMove || (state === 'running' && !this.#hasRoom(launch, obstacles, agent.id))) return;
    void this.#begin(missionId, agent.id, (signal) => prepare({ host, launches, missionId, agent, signal }));
  }

  #hasRoom(launch: Launch, obstacles: Obstacle[], waiter: string): boolean {
    const host = this.#host;
    const waits = (id: string): boolean =>
      id === waiter || (!this.#jobs.has(id) && lacksInputs(host.assignment(id), host.record(id)));
    return this.#scheduler.places.makeRoom(launch, obstacles, waits);
  }

  async #reopen(missionId: string, agentId: string): Promise<void> {
    // A complete agent's worker may still be saying its last words.
    await this.#scheduler.stop(agentId);
    await changeRecord(this.#host.folder, agentId, (record) => record && reopen(record, 'Catching up with newer work'));
    this.#host.current(agentId);
    const manual = this.#launches.member(missionId, agentId).state === 'manual';
    this.#launches.changeMember(missionId, agentId, { state: manual ? 'manual' : 'pending', error: null });
  }

  #begin(missionId: string, agentId: string, work: (signal: AbortSignal) => Promise<unknown>): Promise<void> {
    const control = new AbortController();
    const settled = work(control.signal)
      .catch((cause: unknown) => {
        if (cause instanceof StartConflict || control.signal.aborted) return;
        this.#failures.set(agentId, `The approved work could not be brought in. ${maskSecrets(messageOf(cause))}`);
      })
      .then(() => {
        this.#jobs.delete(agentId);
        this.#host.changed();
      });
    this.#jobs.set(agentId, { missionId, control, settled });
    return settled;
  }
}
