// The operator's commands on missions. They run one at a time, since most of them wait on git or a process.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { findClaude } from '../../adapters/claude-code/find';
import { headOf, mergeInto } from '../../system/git';
import { inspectMission } from '../../system/mission-file';
import { agentIn, dependenciesOf, hasWorktree } from '../../shared/mission/plan';
import { newRun, type Run, type RunView } from '../../shared/mission/run';
import type { Mission } from '../../shared/mission/schema';
import { keyOf } from '../../shared/names';
import { withRow } from '../../shared/record-steps';
import type { BackendName } from '../../shared/payer';
import { messageOf } from '../../shared/text';
import { readRange, unlessMissing, withRegularFile } from '../../state/read';
import { changeRecord } from '../../state/records';
import { newId, removeFile } from '../../state/write';
import type { Supervisor } from '../supervisor/supervisor';
import { archive, vacate } from './archive';
import { Crew, type CrewNeeds } from './crew';
import { Runs } from './runs';
import { approvedWork, briefFor, isMet, logOf, recordOf, unblock, writeBlockedPlan } from './seats';
import { viewOf } from './views';

const LOG_TAIL_BYTES = 64 * 1024;
/** A request older than this was left by a `mission run` that has since given up. */
const REQUEST_LIFE_MS = 60_000;

export class Missions {
  readonly #supervisor: Supervisor;
  readonly #needs: CrewNeeds;
  readonly #runs: Runs;
  readonly #crew: Crew;
  #line: Promise<unknown> = Promise.resolve();
  #syncDue = false;
  #closed = false;

  constructor(supervisor: Supervisor, needs: CrewNeeds) {
    this.#supervisor = supervisor;
    this.#needs = needs;
    this.#runs = new Runs(supervisor.folder);
    this.#crew = new Crew(supervisor, this.#runs, needs);
    this.#runs.refresh();
    for (const run of this.#runs.launched) this.#crew.recover(run);
    this.#noteBenched();
  }

  get views(): RunView[] {
    return this.#runs.launched.map((run) => viewOf(this.#supervisor, run));
  }

  get workerCount(): number {
    return this.#crew.size;
  }

  /** Call after each supervisor step. */
  sync(): void {
    if (this.#syncDue || this.#closed) return;
    this.#syncDue = true;
    const work = this.#inTurn(async () => {
      this.#syncDue = false;
      if (this.#closed) return;
      if (!this.#supervisor.isSupervising) return this.#crew.stopAll();
      this.#runs.refresh();
      this.#supervisor.troubles.set('mission files', this.#runs.problems[0] ?? null);
      for (const run of this.#runs.requested) await this.#takeRequest(run);
      for (const { id } of this.#runs.launched) await this.#crew.advance(id);
      this.#noteBenched();
    }, false);
    void this.#supervisor.troubles.follow('missions', work);
  }

  launch(mission: Mission, backend: BackendName | null): Promise<void> {
    return this.#inTurn(() => this.#launch(newRun(newId(), mission, backend, Date.now())));
  }

  pause(runId: string): Promise<void> {
    return this.#inTurn(() => this.#pause(runId));
  }

  resume(runId: string): Promise<void> {
    return this.#inTurn(() => this.#runs.change(runId, { state: 'running' }));
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#inTurn(async () => {
      for (const { id, seats } of this.#runs.launched)
        if (seats.some(({ agentId }) => this.#crew.has(agentId))) await this.#pause(id);
    }).finally(() => this.#crew.stopAll());
  }

  describeContinuation(agentId: string) {
    const run = this.#runs.holding(agentId);
    const workspace = run?.mission.workspace ?? recordOf(this.#supervisor, agentId)?.owner?.cwd ?? '';
    return { workspace, inMission: run !== undefined, backend: run?.backend ?? null };
  }

  /** Gives the agent's row to a fresh worker. Retry is the same thing, after an error. */
  continueAgent(agentId: string, workspace: string, backend: BackendName): Promise<void> {
    return this.#inTurn(async () => {
      const supervisor = this.#supervisor;
      const held = this.#runs.holding(agentId);
      const halted =
        held &&
        viewOf(supervisor, held).seats.some(
          (seat) => keyOf(seat.agentId) === keyOf(agentId) && seat.state === 'halted',
        );
      if (!halted && !supervisor.board.card(agentId)?.canContinue)
        throw new Error(`${agentId} is not halted, so there is nothing to continue.`);
      if (
        held?.state === 'paused' &&
        held.seats.some((seat) => seat.state === 'pending' && keyOf(seat.agentId) !== keyOf(agentId))
      ) {
        throw new Error(`The mission "${held.mission.name}" is paused. Resume it under Missions.`);
      }
      findClaude(this.#needs.settings().claudePath);
      const run = held ?? (await this.#adoption(agentId, workspace, backend));
      await this.#crew.stop(agentId);
      await this.#release(agentId);
      this.#runs.save({ ...(held ? this.#runs.get(run.id) : run), state: 'running', backend: run.backend ?? backend });
      this.#runs.changeSeat(run.id, agentId, { state: 'pending', error: null });
    });
  }

  /** The agent becomes the operator's to run, so we do not also launch it. */
  promptFor(agentId: string): Promise<string> {
    return this.#inTurn(async () => {
      const run = this.#runs.holding(agentId);
      const agent = run && agentIn(run.mission, agentId);
      if (!run || !agent) throw new Error(`${agentId} is not in a mission.`);
      if (this.#crew.has(agentId)) throw new Error(`${agentId} already has a worker. Stop it first.`);
      if (!dependenciesOf(agent).every((each) => isMet(this.#supervisor, each)))
        throw new Error(`${agentId} must wait for work that is not approved yet.`);
      const plan = await unblock(this.#supervisor, run, agent);
      if (recordOf(this.#supervisor, agentId)?.stopped) await this.#release(agentId);
      this.#runs.changeSeat(run.id, agentId, { state: 'manual', error: null });
      return briefFor(this.#supervisor, run, agent, plan);
    });
  }

  activityLog(agentId: string): string {
    const run = this.#runs.holding(agentId);
    const tail = (fd: number, size: number): string => {
      const text = readRange(fd, Math.max(0, size - LOG_TAIL_BYTES), size).toString();
      return size > LOG_TAIL_BYTES ? text.slice(text.indexOf('\n') + 1) : text;
    };
    return (
      (run &&
        unlessMissing(() => withRegularFile(logOf(this.#supervisor, run, agentId), fs.constants.O_RDONLY, tail))) ??
      ''
    );
  }

  merge(runId: string): Promise<string> {
    return this.#inTurn(async () => {
      const { mission } = this.#runs.get(runId);
      const work = mission.agents.flatMap(({ id }) => approvedWork(this.#supervisor, { agentId: id, stage: null }));
      if (!work.length) throw new Error('No code has been approved yet.');
      await mergeInto(mission.workspace, work);
      const notice = `Merged the approved code of ${work.map(({ agentId }) => agentId).join(', ')} into ${mission.workspace}.`;
      this.#runs.change(runId, { notice });
      return notice;
    });
  }

  archive(runId: string): Promise<string> {
    return this.#inTurn(async () => {
      const busy = viewOf(this.#supervisor, this.#runs.get(runId)).seats.find(
        ({ agentId, state }) =>
          (state === 'working' || state === 'at-gate') && this.#supervisor.board.card(agentId)?.state !== 'gone',
      );
      if (busy) throw new Error(`${busy.agentId} is still at work. Stop it, or let it finish.`);
      await this.#pause(runId);
      const outcome = await archive(this.#supervisor, this.#runs.get(runId));
      this.#runs.remove(runId);
      return outcome;
    });
  }

  #noteBenched(): void {
    const { board } = this.#supervisor;
    const keys = this.#runs.launched.flatMap(({ seats }) =>
      seats.filter(({ state }) => state === 'pending').map(({ agentId }) => keyOf(agentId)),
    );
    if (keys.join() === [...board.benched].join()) return;
    board.benched = new Set(keys);
    this.#supervisor.schedule();
  }

  #inTurn<T>(work: () => Promise<T> | T, thenStep = true): Promise<T> {
    const result = this.#line.then(work);
    this.#line = result.catch(() => {}).then(() => thenStep && this.#supervisor.schedule());
    return result;
  }

  async #pause(runId: string): Promise<void> {
    this.#runs.change(runId, { state: 'paused' });
    await Promise.all(this.#runs.get(runId).seats.map(({ agentId }) => this.#crew.stop(agentId)));
  }

  /** Lets a new process take the row, even after Stop or Dismiss. */
  async #release(agentId: string): Promise<void> {
    await changeRecord(
      this.#supervisor.folder,
      agentId,
      (record) => record && withRow({ ...record, stopped: false, dismissed: false, timedOut: false, owner: null }, {}),
    );
    this.#supervisor.fresh(agentId);
  }

  async #takeRequest(run: Run): Promise<void> {
    if (Date.now() - run.startedAt > REQUEST_LIFE_MS) return this.#runs.remove(run.id);
    await this.#launch(run).catch((error: unknown) =>
      this.#runs.save({ ...run, state: 'refused', notice: messageOf(error) }),
    );
  }

  async #launch(run: Run): Promise<void> {
    const supervisor = this.#supervisor;
    const { mission } = run;
    if (run.backend) findClaude(this.#needs.settings().claudePath);
    for (const { id } of mission.agents) {
      const other = this.#runs.holding(id);
      if (other)
        throw new Error(`${id} belongs to the mission "${other.mission.name}". Archive that first, or use another id.`);
      const known = supervisor.fresh(id);
      if (known && !known.hidden && known.row.status !== 'complete')
        throw new Error(`${id} has an unfinished card. Dismiss it first, or use another id.`);
    }
    const base = mission.agents.some((agent) => hasWorktree(mission, agent)) ? await headOf(mission.workspace) : null;
    for (const { id } of mission.agents)
      await vacate(supervisor, id, path.join(supervisor.folder.archive, `before-${run.id}`));
    this.#runs.save({ ...run, base, state: 'running', startedAt: Date.now() });
    for (const agent of mission.agents) writeBlockedPlan(supervisor, run, agent);
  }

  /** We do not know which of a stranger's stages have gates, so all of them do. */
  async #adoption(agentId: string, workspace: string, backend: BackendName): Promise<Run> {
    const { row, run } = this.#supervisor.fresh(agentId) ?? {};
    if (!row) throw new Error(`${agentId} is no longer here.`);
    const stages = Array.from({ length: row.total_stages }, (_, at) => ({
      label: (at + 1 === row.stage && row.stage_label.slice(0, 500)) || `Stage ${at + 1}`,
      gate: true,
    }));
    const draft = {
      name: `Continuing ${agentId}`,
      workspace,
      agents: [{ id: agentId, domain: row.domain, task: row.task, stages }],
    };
    const { mission, faults } = await inspectMission(draft, os.homedir());
    if (!mission || faults.length) throw new Error(faults.map(({ message }) => message).join(' '));
    if (!run) {
      // Any record under this id is an earlier agent's.
      removeFile(this.#supervisor.folder.fileOf('agents', agentId));
      await this.#supervisor.writeRow(agentId, row);
    }
    return { ...newRun(newId(), mission, backend, Date.now()), adopted: true };
  }
}
