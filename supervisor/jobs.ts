// Runs the reviews and research that memory asks for, a bounded number at a time.
import PQueue from 'p-queue';
import type { Backend } from '../adapters/backend';
import { findingsRef, keyOf, verdictRef } from '../shared/names';
import type { Row } from '../shared/row';
import { finishJob, isUndecided, withVerdictCapped, type AtGate, type JobResult } from '../shared/supervision/commands';
import { gateEvent } from '../shared/supervision/events';
import { isChecking, runningJob, type Job, type Tracked } from '../shared/supervision/memory';
import { clip, messageOf, oneLine } from '../shared/text';
import { findingsText, verdictFile } from '../shared/verdict';
import { writeOutput } from '../state/outputs';
import { Agents, researcherId } from './agents';
import type { Basics } from './basics';
import type { GateCode } from './code/gate-code';

function researcherRow(parent: Row, job: Job, finished: boolean, now: number): Row {
  return {
    agent_id: researcherId(parent.agent_id),
    domain: parent.domain,
    task: clip(oneLine(job.ask), 500) || `Check stage ${parent.stage} of ${parent.agent_id} against outside sources`,
    stage_label: finished ? 'Findings written' : 'Searching the web',
    stage: 1,
    total_stages: 1,
    progress_pct: finished ? 100 : 0,
    status: finished ? 'complete' : 'active',
    context_pct_used: 0,
    output_ref: finished ? findingsRef(parent.agent_id) : null,
    awaiting: null,
    error_msg: null,
    spawned_by: parent.agent_id,
    reviewer_verdict: null,
    // With milliseconds, so that the same question asked twice in a second is not taken for an old row.
    updated_at: new Date(now).toISOString(),
  };
}

/** A review waits for the checks, since their results are part of what it judges. */
const isReady = (agent: AtGate, job: Job): boolean => job.kind !== 'review' || !isChecking(agent.gate);

export class Jobs {
  readonly #basics: Basics;
  readonly #agents: Agents;
  readonly #code: GateCode;
  readonly #backend: () => Promise<Backend>;
  readonly #queue = new PQueue();
  readonly #taken = new Map<string, { control: AbortController; started: boolean }>();
  #stopped = false;

  constructor(basics: Basics, agents: Agents, code: GateCode, backend: () => Promise<Backend>) {
    this.#basics = basics;
    this.#agents = agents;
    this.#code = code;
    this.#backend = backend;
  }

  isQueued(job: Job | null): boolean {
    return job !== null && !this.#taken.get(job.id)?.started;
  }

  /** Memory is the only record of a job, so a restart resumes it and a closed gate cancels it. */
  sync(): void {
    const wanted = new Map<string, [AtGate, Job]>();
    for (const agent of this.#agents.memory.values()) {
      if (!isUndecided(agent)) continue;
      this.#followChecks(agent);
      const job = runningJob(agent.gate);
      if (job) wanted.set(job.id, [agent, job]);
    }
    for (const [id, { control }] of this.#taken) if (!wanted.has(id)) control.abort();
    this.#queue.concurrency = this.#basics.settings().parallelJobs;
    for (const [id, [agent, job]] of wanted)
      if (!this.#taken.has(id) && isReady(agent, job)) this.#enqueue(agent.row.agent_id, job);
  }

  stop(): void {
    this.#stopped = true;
    for (const { control } of this.#taken.values()) control.abort();
  }

  #enqueue(agentId: string, job: Job): void {
    const { problems, requestStep } = this.#basics;
    const taken = { control: new AbortController(), started: false };
    this.#taken.set(job.id, taken);
    void this.#queue.add(async () => {
      taken.started = true;
      requestStep();
      // The gate may have moved on while the job waited for its place.
      const agent = this.#agents.named(agentId);
      const isDue = agent && isUndecided(agent) && runningJob(agent.gate)?.id === job.id && isReady(agent, job);
      if (isDue && !taken.control.signal.aborted)
        await problems.follow('job', this.#carryOut(agent, job, taken.control.signal));
      this.#taken.delete(job.id);
      requestStep();
    });
  }

  async #carryOut(agent: AtGate, job: Job, signal: AbortSignal): Promise<void> {
    const { row } = agent;
    const { problems, clock } = this.#basics;
    const agents = this.#agents;
    const showResearcher = (finished: boolean): Promise<void> =>
      problems.follow(
        'researcher',
        agents.writeRow(researcherId(row.agent_id), researcherRow(row, job, finished, clock.now())),
      );
    if (job.kind === 'research') await showResearcher(false);
    let result = await this.#ask(agent, job, signal).catch((error: unknown): JobResult => ({
      error: messageOf(error),
    }));
    if (this.#stopped) return;

    const current = agents.observe() ? agents.memory.get(keyOf(row.agent_id)) : undefined;
    const stillWanted = current && !signal.aborted && runningJob(current.gate)?.id === job.id;
    if (stillWanted) {
      let next = finishJob(current, job.id, result, agents.moment);
      try {
        if (!('error' in result)) this.#writeFile(next, job.kind);
      } catch (error) {
        result = { error: messageOf(error) };
        next = finishJob(current, job.id, result, agents.moment);
      }
      this.#keep(next, !('error' in result));
    }
    if (job.kind !== 'research') return;
    await (stillWanted && 'findings' in result ? showResearcher(true) : agents.remove(researcherId(row.agent_id)));
  }

  /** The files that a file agent reads, and the operator may. */
  #writeFile({ row: { agent_id: id }, gate }: Tracked, kind: Job['kind']): void {
    const { folder } = this.#basics;
    if (kind === 'review' && gate?.review) writeOutput(folder, verdictRef(id), verdictFile(gate.review));
    if (kind === 'research' && gate) writeOutput(folder, findingsRef(id), `${findingsText(gate.findings)}\n`);
  }

  #keep(agent: Tracked, isNews: boolean): void {
    const { problems, clock, requestStep } = this.#basics;
    const { store } = this.#agents;
    store.put(agent, agent.gate && isNews ? [gateEvent(agent, agent.gate, 'open', clock.now())] : []);
    problems.attempt('save', () => store.save());
    requestStep();
  }

  /** Checks may be run again after a verdict. */
  #followChecks(agent: Tracked): void {
    const next = withVerdictCapped(agent);
    if (next === agent) return;
    this.#basics.problems.attempt('job', () => this.#writeFile(next, 'review'));
    this.#keep(next, true);
  }

  async #ask(agent: AtGate, job: Job, signal: AbortSignal): Promise<JobResult> {
    const { askAtGate } = await import('./reviewing/at-gate');
    const parts = { basics: this.#basics, agents: this.#agents, gates: this.#code };
    return askAtGate(parts, this.#backend, agent, job, signal);
  }
}
