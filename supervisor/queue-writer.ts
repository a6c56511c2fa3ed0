// Carries decisions and verdicts from memory to the queue that file agents read.
import { verdictRef } from '../shared/names';
import { idOf } from '../shared/row';
import { inQueue, isSameEntry, unsend, updateQueue, withdraw, type QueueUpdate } from '../shared/supervision/delivery';
import { verdictFile } from '../shared/verdict';
import { peekList, updateList } from '../state/list-file';
import { writeOutput } from '../state/outputs';
import { peekRow } from '../state/rows';
import { Agents } from './agents';
import type { Basics } from './basics';

export class QueueWriter {
  readonly #basics: Basics;
  readonly #agents: Agents;
  #lastSent = '';
  #writing: Promise<void> | null = null;
  #closed = false;

  constructor(basics: Basics, agents: Agents) {
    this.#basics = basics;
    this.#agents = agents;
  }

  /** Call straight after `observe`. */
  deliver(): void {
    const { problems, clock } = this.#basics;
    const { memory, reader } = this.#agents;
    if (this.#writing || this.#closed) return;
    if (reader.queue && !updateQueue(memory, reader.queue, clock.now(), '').entries) return problems.set('queue', null);
    this.#writing = problems.follow('queue', this.#write()).finally(() => (this.#writing = null));
  }

  /** With the app closed nothing would take an entry back when its output changed, so none is left behind. */
  async close(): Promise<void> {
    const { folder, clock } = this.#basics;
    const { store } = this.#agents;
    this.#closed = true;
    await this.#writing;
    const entry = inQueue(store.memory)?.delivery.entry;
    if (!entry) return;
    let removed = false;
    await updateList(folder, folder.queue, {
      rebuild: () => [],
      apply(entries) {
        const others = entries.filter((raw) => !isSameEntry(raw, entry));
        removed = others.length < entries.length;
        return removed ? others : null;
      },
    });
    if (removed) store.update(withdraw(store.memory, clock.now()));
  }

  /** Call before the first look. After a kill, an approval may have been taken for work that it was not given to. */
  checkWhatPassed(): void {
    const { folder, problems } = this.#basics;
    const { key = '', delivery } = inQueue(this.#agents.memory) ?? {};
    const agent = this.#agents.memory.get(key);
    if (!agent?.gate || delivery?.entry.decision !== 'proceed' || agent.gate.decision?.action !== 'advance') return;
    if (peekList(folder.queue)?.some((raw) => isSameEntry(raw, delivery.entry))) return;
    const { agent_id: id, task } = agent.row;
    const reused = (peekRow(folder, id)?.task ?? task) !== task;
    if (!reused && this.#agents.contentOf(agent).hash === agent.gate.hash) return;
    problems.notice(
      `${id} took your approval of stage ${agent.gate.stage} while the app was closed, and its ${reused ? 'task' : 'output'} is no longer the one that you approved. Check its work.`,
      { holds: () => this.#agents.memory.get(key)?.hidden !== 'dismissed' },
    );
  }

  async #write(): Promise<void> {
    const { folder, problems, requestStep } = this.#basics;
    const { store } = this.#agents;
    const last: { strays?: unknown[]; damaged?: boolean; outdated?: boolean } = {};
    let waitedForLock = false;
    const writing = updateList(folder, folder.queue, {
      rebuild(text) {
        last.damaged = text.trim() !== '';
        return [];
      },
      apply: (entries, ticket) => {
        // An agent may have moved on meanwhile. The next step sees that, and starts again.
        last.outdated = waitedForLock && !this.#agents.isUpToDate;
        if (last.outdated) return null;
        const update = updateQueue(store.memory, entries, this.#basics.clock.now(), ticket);
        last.strays = this.#prepare(update);
        return update.entries;
      },
      undo: (ticket) => store.update(unsend(store.memory, ticket)),
    });
    waitedForLock = true;
    await writing;
    if (last.outdated) requestStep();
    const aside = folder.dir('damaged');
    if (last.damaged)
      problems.notice(`approval_queue.json could not be read, so it was emptied. Its text is in ${aside}.`);
    const ids = new Set(last.strays?.map(idOf));
    if (ids.size)
      problems.notice(
        `approval_queue.json held an entry for ${[...ids].join(', ')} that answers no open gate. It was moved to ${aside}.`,
        { topic: 'strays' },
      );
  }

  /** Puts on disk all that must be there before the queue is. Returns the entries that were not ours. */
  #prepare({ memory, sent, swept }: QueueUpdate): unknown[] {
    const { folder } = this.#basics;
    const agent = sent?.delivery.entry.decision === 'review' ? memory.get(sent.key) : undefined;
    if (agent?.gate?.review) writeOutput(folder, verdictRef(agent.row.agent_id), verdictFile(agent.gate.review));
    const strays = swept.filter((raw) => JSON.stringify(raw) !== this.#lastSent);
    if (strays.length) folder.keepAside(folder.queue, JSON.stringify(strays));
    if (sent) this.#lastSent = JSON.stringify(sent.delivery.entry);
    // Saved as sent before it is sent: after a crash an entry may be missing, but is never sent twice.
    if (memory !== this.#agents.memory) this.#agents.store.commit(memory);
    return strays;
  }
}
