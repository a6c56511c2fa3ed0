// Runs the reviews and research that memory asks for, a bounded number at a time.
import PQueue from 'p-queue';
import type { Backend } from '../adapters/backend';
import { reviewerFor } from '../adapters/registry';
import { findingsRef, keyOf, verdictRef } from '../shared/names';
import type { Row } from '../shared/row';
import { finishJob, type JobResult } from '../shared/supervision/commands';
import { gateEvent } from '../shared/supervision/events';
import { runningJob, type Job, type Tracked } from '../shared/supervision/memory';
import { clip, messageOf, oneLine } from '../shared/text';
import { verdictFile } from '../shared/verdict';
import { readOutput, writeOutput } from '../state/outputs';
import { Agents, researcherId } from './agents';
import type { Basics } from './basics';
import { research, review } from './reviews';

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

export class Jobs {
  readonly #basics: Basics;
  readonly #agents: Agents;
  readonly #backend: () => Promise<Backend>;
  readonly #queue = new PQueue();
  readonly #taken = new Map<string, { control: AbortController; started: boolean }>();
  #stopped = false;

  constructor(basics: Basics, agents: Agents, backend: () => Promise<Backend>) {
    this.#basics = basics;
    this.#agents = agents;
    this.#backend = backend;
  }

  isQueued(job: Job | null): boolean {
    return job !== null && !this.#taken.get(job.id)?.started;
  }

  /** Memory is the only record of a job, so a restart resumes it and a closed gate cancels it. */
  sync(): void {
    const wanted = new Map<string, [Tracked, Job]>();
    for (const agent of this.#agents.memory.values()) {
      const job = agent.hidden ? null : runningJob(agent.gate);
      if (job) wanted.set(job.id, [agent, job]);
    }
    for (const [id, { control }] of this.#taken) if (!wanted.has(id)) control.abort();
    this.#queue.concurrency = this.#basics.settings().parallelJobs;
    for (const [id, [agent, job]] of wanted) if (!this.#taken.has(id)) this.#enqueue(agent, job);
  }

  stop(): void {
    this.#stopped = true;
    for (const { control } of this.#taken.values()) control.abort();
  }

  #enqueue(agent: Tracked, job: Job): void {
    const { problems, requestStep } = this.#basics;
    const taken = { control: new AbortController(), started: false };
    this.#taken.set(job.id, taken);
    void this.#queue.add(async () => {
      taken.started = true;
      requestStep();
      if (!taken.control.signal.aborted) await problems.follow('job', this.#carryOut(agent, job, taken.control.signal));
      this.#taken.delete(job.id);
      requestStep();
    });
  }

  async #carryOut(agent: Tracked, job: Job, signal: AbortSignal): Promise<void> {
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
      result = this.#saved(row, result);
      const next = finishJob(current, job.id, result, agents.moment);
      agents.store.put(
        next,
        next.gate && !('error' in result) ? [gateEvent(next, next.gate, 'open', clock.now())] : [],
      );
      problems.attempt('save', () => agents.store.save());
      this.#basics.requestStep();
    }
    if (job.kind !== 'research') return;
    await (stillWanted && 'findings' in result ? showResearcher(true) : agents.remove(researcherId(row.agent_id)));
  }

  #saved({ agent_id: id }: Row, result: JobResult): JobResult {
    const { folder } = this.#basics;
    try {
      if ('review' in result) writeOutput(folder, verdictRef(id), verdictFile(result.review));
      if ('findings' in result) writeOutput(folder, findingsRef(id), `${result.findings.text}\n`);
      return result;
    } catch (error) {
      return { error: messageOf(error) };
    }
  }

  async #ask(agent: Tracked, job: Job, signal: AbortSignal): Promise<JobResult> {
    const { folder, settings } = this.#basics;
    const content = this.#agents.contentOf(agent);
    if (content.problem && !job.file) throw new Error(content.problem);
    const { source, tree = '' } = this.#agents.recordOf(agent)?.gate?.snapshot ?? {};
    const copyFiles = source
      ? async (dir: string) => (await import('../system/git/copy-snapshot')).copySnapshot(source, tree, dir, signal)
      : undefined;
    const subject = {
      row: agent.row,
      text: content.text,
      diff: content.diff,
      extra: job.file === null ? null : { name: job.file, text: readOutput(folder, `state/outputs/${job.file}`).text },
      copyFiles,
      check: this.#agents.checkOf(agent),
      ask: job.ask,
    };
    return job.kind === 'review'
      ? { review: await review(...(await reviewerFor(settings(), this.#backend)), subject, signal) }
      : { findings: await research(await this.#backend(), settings().researcherModel, subject, signal) };
  }
}
