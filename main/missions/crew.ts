// Starts a worker for each agent that is ready, and follows it to its end.
import fs from 'node:fs';
import path from 'node:path';
import { findClaude } from '../../adapters/claude-code/find';
import { killWorker } from '../../system/processes/kill-worker';
import { claudeEnv } from '../../adapters/claude-code/payers';
import { writePlugin } from '../../adapters/claude-code/plugin';
import { loginPath } from '../../system/login-path';
import { DEFAULT_PARALLEL, dependenciesOf } from '../../shared/mission/plan';
import type { Run, Seat } from '../../shared/mission/run';
import type { MissionAgent } from '../../shared/mission/schema';
import { keyOf } from '../../shared/names';
import { fail } from '../../shared/record-steps';
import type { Settings } from '../../shared/settings';
import { messageOf, timestamp } from '../../shared/text';
import { changeRecord } from '../../state/records';
import { makeDir } from '../../state/write';
import type { Supervisor } from '../supervisor/supervisor';
import type { Runs } from './runs';
import { briefFor, isMet, logOf, recordOf, unblock } from './seats';
import { Worker } from './worker';

export interface CrewNeeds {
  settings(): Settings;
  apiKey(): string | null;
}

const markOf = (run: Run, agentId: string, attempt: number): string =>
  `${run.id}-${run.seats.findIndex((seat) => seat.agentId === agentId)}-${attempt}`;

export class Crew {
  readonly #supervisor: Supervisor;
  readonly #runs: Runs;
  readonly #needs: CrewNeeds;
  readonly #workers = new Map<string, { worker: Worker; settled: Promise<void> }>();

  constructor(supervisor: Supervisor, runs: Runs, needs: CrewNeeds) {
    this.#supervisor = supervisor;
    this.#runs = runs;
    this.#needs = needs;
  }

  /** Workers die with the app that started them. Nothing spends again until the operator resumes the mission. */
  recover(run: Run): void {
    if (!run.seats.some(({ state }) => state === 'running' || state === 'pending')) return;
    const seats = run.seats.map((seat): Seat => {
      if (seat.state !== 'running') return seat;
      void killWorker(undefined, markOf(run, seat.agentId, seat.attempts));
      return { ...seat, state: isMet(this.#supervisor, { agentId: seat.agentId, stage: null }) ? 'ended' : 'pending' };
    });
    this.#runs.change(run.id, { state: 'paused', seats });
  }

  get size(): number {
    return this.#workers.size;
  }

  has(agentId: string): boolean {
    return this.#workers.has(keyOf(agentId));
  }

  /** Resolves when the process tree is gone and the seat says so. */
  async stop(agentId: string): Promise<void> {
    const running = this.#workers.get(keyOf(agentId));
    await Promise.all([running?.worker.stop(), running?.settled]);
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.#workers.keys()].map((key) => this.stop(key)));
  }

  async advance(runId: string): Promise<void> {
    const supervisor = this.#supervisor;
    for (const agent of this.#runs.get(runId).mission.agents) {
      const run = this.#runs.get(runId);
      const { state, error } = this.#runs.seat(runId, agent.id);
      if (state === 'running' && recordOf(supervisor, agent.id)?.stopped) void this.stop(agent.id);
      if (run.state !== 'running' || !dependenciesOf(agent).every((each) => isMet(supervisor, each))) continue;
      const hasRoom =
        run.seats.filter((seat) => seat.state === 'running').length < (run.mission.parallel ?? DEFAULT_PARALLEL);
      try {
        if (state === 'pending' && hasRoom) await this.#start(run, agent);
        const blocked = supervisor.observer.plans.values.get(keyOf(agent.id))?.blockedBy.length;
        if (state === 'manual' && blocked && !error) await unblock(supervisor, run, agent);
      } catch (cause) {
        this.#runs.changeSeat(runId, agent.id, {
          state: state === 'manual' ? state : 'ended',
          error: messageOf(cause),
        });
        supervisor.troubles.notice(`${agent.id} could not be started. ${messageOf(cause)}`);
      }
    }
  }

  #flags({ mission }: Run, agent: MissionAgent, spent: number): string[] {
    const model = agent.model ?? mission.model;
    const cap = agent.budget_usd ?? mission.budget_usd;
    if (cap !== undefined && spent >= cap)
      throw new Error(`It has spent its cap of $${cap}. Use Copy prompt to go on in a terminal.`);
    // Given outright, so that the user's own settings cannot bypass prompts or turn the hooks off.
    const settings = { disableAllHooks: false, permissions: { allow: mission.allow ?? [] } };
    return [
      ...[
        '--plugin-dir',
        writePlugin(),
        '--permission-mode',
        mission.permission_mode ?? 'default',
        '--settings',
        JSON.stringify(settings),
      ],
      ...(model ? ['--model', model] : []),
      ...(cap === undefined ? [] : ['--max-budget-usd', String(cap - spent)]),
    ];
  }

  async #start(run: Run, agent: MissionAgent): Promise<void> {
    const supervisor = this.#supervisor;
    const { costUsd: spent, attempts } = this.#runs.seat(run.id, agent.id);
    const apiKey = run.backend === 'api' ? this.#needs.apiKey() : null;
    if (run.backend === 'api' && !apiKey) throw new Error('No API key is set. Save one in Settings.');
    const claude = findClaude(this.#needs.settings().claudePath);
    const flags = this.#flags(run, agent, spent);
    const [plan, PATH] = await Promise.all([unblock(supervisor, run, agent), loginPath()]);
    const brief = briefFor(supervisor, run, agent, plan);
    const logFile = logOf(supervisor, run, agent.id);
    makeDir(path.dirname(logFile));
    const log = (text: string): void =>
      supervisor.troubles.attempt('activity log', () =>
        fs.appendFileSync(logFile, `${timestamp(Date.now())} ${text}\n`, { mode: 0o600 }),
      );

    this.#runs.changeSeat(run.id, agent.id, { state: 'running', attempts: attempts + 1, error: null });
    log(`Worker ${attempts + 1} started.`);
    const worker = new Worker({
      claude,
      flags,
      brief,
      mark: markOf(run, agent.id, attempts + 1),
      cwd: plan.folder,
      env: { ...claudeEnv(apiKey), PATH, AGENTICOS_STATE_DIR: supervisor.folder.root, AGENTICOS_AGENT_ID: agent.id },
      onActivity: log,
      onCost: (usd) =>
        supervisor.troubles.attempt('cost', () => this.#runs.changeSeat(run.id, agent.id, { costUsd: spent + usd })),
    });
    const ending = worker.ended.then((cause) => this.#onEnd(run.id, agent.id, cause, log));
    this.#workers.set(keyOf(agent.id), { worker, settled: supervisor.troubles.follow('worker', ending) });
  }

  async #onEnd(runId: string, agentId: string, cause: string, log: (text: string) => void): Promise<void> {
    const supervisor = this.#supervisor;
    const paused = this.#runs.get(runId).state === 'paused';
    try {
      // At a gate the row is left alone: the gate, and any decision on it, carry over to the next worker.
      const record = await changeRecord(supervisor.folder, agentId, (stored) =>
        stored?.row.status === 'active' && !paused ? fail(stored, `WorkerEnded: ${cause}`) : stored,
      );
      const status = record?.row.status;
      const over = status === 'complete' || status === 'error';
      log(status === 'complete' ? 'Worker finished.' : `Worker ended: ${paused ? 'the mission was paused' : cause}.`);
      this.#runs.changeSeat(runId, agentId, {
        state: paused && !over ? 'pending' : 'ended',
        error: over || paused ? null : `Its worker ended: ${cause}`,
      });
      if (!record && !paused) supervisor.troubles.notice(`The worker for ${agentId} never called start: ${cause}.`);
    } finally {
      this.#workers.delete(keyOf(agentId));
      void supervisor.checkUp();
    }
  }
}
