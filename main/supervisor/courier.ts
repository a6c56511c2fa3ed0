// Carries decisions and verdicts from memory to the files that agents read.
import { verdictRef } from '../../shared/names';
import { ADVICE_FORMAT, type Advice } from '../../shared/records';
import { idOf } from '../../shared/row';
import { planQueue, unsend } from '../../shared/supervision/delivery';
import { runningJob, type Tracked } from '../../shared/supervision/memory';
import { verdictExcerpt, verdictFile } from '../../shared/verdict';
import type { StateFolder } from '../../state/folder';
import { updateList } from '../../state/list-file';
import { writeOutput } from '../../state/outputs';
import { writePrivate } from '../../state/private-file';
import type { Ledger } from './ledger';
import type { Troubles } from './troubles';

export class Courier {
  readonly #folder: StateFolder;
  readonly #ledger: Ledger;
  readonly #troubles: Troubles;
  /** Brings memory up to date with the folder. Returns false once this app no longer supervises it. */
  readonly #observe: () => boolean;
  readonly #advised = new Map<string, string>();
  #lastSent = '';
  #writing: Promise<void> | null = null;

  constructor(folder: StateFolder, ledger: Ledger, troubles: Troubles, observe: () => boolean) {
    this.#folder = folder;
    this.#ledger = ledger;
    this.#troubles = troubles;
    this.#observe = observe;
  }

  /** `queue` is the file as last read, or null if it could not be. */
  deliver(queue: unknown[] | null): void {
    this.#troubles.attempt('advice', () => this.#ledger.memory.forEach((agent, key) => this.#advise(key, agent)));
    if (this.#writing) return;
    const plan = planQueue(this.#ledger.memory, queue ?? [], Date.now(), '');
    if (queue && !plan.entries) return this.#troubles.set('queue', null);
    this.#writing = this.#troubles.follow('queue', this.#writeQueue()).finally(() => (this.#writing = null));
  }

  async idle(): Promise<void> {
    await this.#writing;
  }

  async #writeQueue(): Promise<void> {
    const ledger = this.#ledger;
    const last: { strays?: unknown[]; damaged?: boolean } = {};
    await updateList(this.#folder, this.#folder.queue, {
      rebuild(text) {
        last.damaged = text.trim() !== '';
        return [];
      },
      apply: (entries, ticket) => {
        if (!this.#observe()) return null;
        const plan = planQueue(ledger.memory, entries, Date.now(), ticket);
        const agent = plan.sent?.delivery.entry.decision === 'review' ? plan.memory.get(plan.sent.key) : undefined;
        if (agent?.gate?.review)
          writeOutput(this.#folder, verdictRef(agent.row.agent_id), verdictFile(agent.gate.review));
        last.strays = plan.swept.filter((raw) => JSON.stringify(raw) !== this.#lastSent);
        if (last.strays.length) this.#folder.keepAside(this.#folder.queue, JSON.stringify(last.strays));
        if (plan.sent) this.#lastSent = JSON.stringify(plan.sent.delivery.entry);
        // Saved as sent before it is sent: after a crash an entry may be missing, but is never sent twice.
        if (plan.memory !== ledger.memory) ledger.commit(plan.memory);
        return plan.entries;
      },
      undo: (ticket) => ledger.update(unsend(ledger.memory, ticket)),
    });
    const aside = this.#folder.dir('damaged');
    if (last.damaged)
      this.#troubles.notice(`approval_queue.json could not be read, so it was emptied. Its text is in ${aside}.`);
    const ids = new Set(last.strays?.map(idOf));
    if (ids.size)
      this.#troubles.notice(
        `approval_queue.json held an entry for ${[...ids].join(', ')} that answers no open gate. It was moved to ${aside}.`,
      );
  }

  #advise(key: string, { run, gate, row }: Tracked): void {
    if (!run || !gate || gate.decision) return void this.#advised.delete(key);
    if (!gate.attended && !this.#advised.has(key) && row.status === 'waiting_approval' && !row.reviewer_verdict) return;
    const advice: Advice = {
      gateId: gate.id,
      busy: runningJob(gate)?.kind ?? null,
      verdict: gate.review && verdictExcerpt(gate.review),
    };
    if (this.#advised.get(key) === JSON.stringify(advice)) return;
    writePrivate(this.#folder.advice(row.agent_id), ADVICE_FORMAT, advice, { flush: false });
    this.#advised.set(key, JSON.stringify(advice));
  }
}
