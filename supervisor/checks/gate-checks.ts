// Runs the checks that memory has as unfinished. So a restart runs them again, and a closed gate ends them.
import type { GateRef } from '../../shared/card';
import { checksAreRunning, failedChecks, queuedCheck, type Evidence } from '../../shared/evidence/evidence';
import type { Handlers } from '../../shared/ipc';
import type { AgentRecord } from '../../shared/records';
import { atGate, isUndecided, settle, withChecksEnded, type AtGate } from '../../shared/supervision/commands';
import { gateEvent } from '../../shared/supervision/events';
import { withAgent, withEvidence } from '../../shared/supervision/memory';
import { messageOf } from '../../shared/text';
import type { Agents } from '../agents';
import type { Basics } from '../basics';
import type { CheckRunner } from './check-runner';
import { declaredChecks } from './observe';

const FILES_NAMED = 50;

export class GateChecks {
  readonly #basics: Basics;
  readonly #agents: Agents;
  readonly #runner: CheckRunner;
  /** By gate id. */
  readonly #running = new Map<string, { control: AbortController; settled: Promise<void> }>();
  #stopped = false;

  constructor(basics: Basics, agents: Agents, runner: CheckRunner) {
    this.#basics = basics;
    this.#agents = agents;
    this.#runner = runner;
  }

  get commands() {
    const agents = this.#agents;
    const change = (agent: AtGate): void => agents.store.commit(withAgent(agents.memory, agent));
    const openGate = (click: GateRef): AtGate => atGate(agents.current(click.agentId), click);
    return {
      cancelChecks: (click) => {
        change(withChecksEnded(openGate(click)));
        // At once, or a rerun before the next step would be taken for this run.
        this.#running.get(click.gateId)?.control.abort();
      },
      rerunChecks(click) {
        const agent = openGate(click);
        const { evidence } = agent.gate;
        if (checksAreRunning(evidence)) throw new Error('Its checks are running already.');
        const record = agents.recordOf(agent);
        const commands = record ? declaredChecks(record, agents.assignmentOf(click.agentId)).commands : [];
        // The operator is looking, so a failure stays with them.
        change(withEvidence(agent, { checks: commands.map(queuedCheck), retries: 0, changedAfter: [] }));
      },
      readCheckLog: ({ log }) => this.#runner.readLog(log),
    } satisfies Partial<Handlers>;
  }

  sync(): void {
    const wanted = new Map<string, AtGate>();
    for (const agent of this.#stopped ? [] : this.#agents.memory.values()) {
      if (!isUndecided(agent)) continue;
      if (agent.gate.evidence.returned) this.#sendBack(agent);
      else if (checksAreRunning(agent.gate.evidence)) wanted.set(agent.gate.id, agent);
    }
    for (const [id, { control }] of this.#running) if (!wanted.has(id)) control.abort();
    for (const [id, agent] of wanted) if (!this.#running.has(id)) this.#begin(agent);
    // Not while a gate's checks run: they are about to take the spare, or would have to share the machine with a new one.
    if (this.#stopped || wanted.size) return;
    const expected = this.#agents.reader.records.values.values().some((record) => this.#worksTowardsCheck(record));
    void this.#basics.problems.follow('spare', this.#runner.expect(expected));
  }

  #worksTowardsCheck({ row, gate }: AgentRecord): boolean {
    const stage = this.#agents.assignmentOf(row.agent_id)?.stages[row.stage - 1];
    return !gate && row.status === 'active' && Boolean(stage?.run.length);
  }

  /** Resolves when their processes are gone. */
  async stop({ forGood }: { forGood: boolean }): Promise<void> {
    this.#stopped ||= forGood;
    for (const { control } of this.#running.values()) control.abort();
    await Promise.all([this.#runner.expect(false), ...[...this.#running.values()].map(({ settled }) => settled)]);
  }

  #sendBack(agent: AtGate): void {
    // Saved first, so that after a crash the decision is not taken for the operator's.
    this.#agents.store.save();
    this.#agents.recordDecision(settle(agent, 'redo', '', this.#basics.clock.now()));
  }

  #begin(agent: AtGate): void {
    const { problems, requestStep } = this.#basics;
    const { row, gate } = agent;
    const control = new AbortController();
    const update = (change: Partial<Evidence>): void => {
      const now = this.#agents.named(row.agent_id);
      if (control.signal.aborted || !now || !isUndecided(now) || now.gate.id !== gate.id) return;
      if (!checksAreRunning(now.gate.evidence)) return;
      const next = withEvidence(now, change);
      const ended = !checksAreRunning(next.gate.evidence);
      this.#agents.store.put(next, ended ? [gateEvent(next, next.gate, 'open', this.#basics.clock.now())] : []);
      requestStep();
    };
    const work = this.#carryOut(agent, control.signal, update).catch((error: unknown) =>
      update({ checks: gate.evidence.checks.map((check) => ({ ...check, state: 'failed', why: messageOf(error) })) }),
    );
    const settled = problems.follow('checks', work).then(() => (this.#running.delete(gate.id), requestStep()));
    this.#running.set(gate.id, { control, settled });
  }

  async #carryOut(agent: AtGate, signal: AbortSignal, update: (change: Partial<Evidence>) => void): Promise<void> {
    const record = this.#agents.recordOf(agent) as AgentRecord;
    const assignment = this.#agents.assignmentOf(agent.row.agent_id);
    const { evidence } = agent.gate;
    const checks = await this.#runner.run({
      commands: evidence.checks.map(({ command }) => command),
      cwd: declaredChecks(record, assignment).cwd,
      signal,
      onProgress: (now) => update({ checks: now }),
    });
    const { source, tree = '' } = record.gate?.snapshot ?? {};
    const { freshTree } = await import('../../system/git/stored-snapshot');
    const changedAfter = source
      ? await freshTree(source, tree, assignment?.worktree ?? null, signal).then(
          ({ changed }) => changed.slice(0, FILES_NAMED),
          () => ['its folder, which can no longer be read'],
        )
      : [];
    // A project's check that was red before this stage changed anything is not the agent's doing.
    const untouched = !assignment && source?.from === tree;
    const returned = evidence.retries > 0 && !untouched && failedChecks({ ...evidence, checks }).length > 0;
    update({ checks, changedAfter, returned });
  }
}
