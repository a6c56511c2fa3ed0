// Tells a waiting connected agent of a review or research at its gate, so that it can keep its row true.
import { ADVICE_FORMAT, type Advice } from '../shared/records';
import { runningJob, type ConnectedAgent, type Memory } from '../shared/supervision/memory';
import { verdictExcerpt } from '../shared/verdict';
import { StateFolder } from '../state/folder';
import { writePrivate } from '../state/private-file';

export class AdviceWriter {
  readonly #folder: StateFolder;
  readonly #written = new Map<string, string>();

  constructor(folder: StateFolder) {
    this.#folder = folder;
  }

  sync(memory: Memory): void {
    for (const [key, agent] of memory) if (agent.kind === 'connected') this.#advise(key, agent);
  }

  #advise(key: string, { gate, row }: ConnectedAgent): void {
    if (!gate || gate.decision) return void this.#written.delete(key);
    if (!gate.attended && !this.#written.has(key) && row.status === 'waiting_approval' && !row.reviewer_verdict) return;
    const advice: Advice = {
      gateId: gate.id,
      busy: runningJob(gate)?.kind ?? null,
      verdict: gate.review && verdictExcerpt(gate.review),
    };
    if (this.#written.get(key) === JSON.stringify(advice)) return;
    writePrivate(this.#folder.advice(row.agent_id), ADVICE_FORMAT, advice, { flush: false });
    this.#written.set(key, JSON.stringify(advice));
  }
}
