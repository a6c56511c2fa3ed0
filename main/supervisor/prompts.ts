// The operator's answers to permission prompts, and their place in history.
import type { HistoryEntry } from '../../shared/history';
import { keyOf } from '../../shared/names';
import { PERMISSION_FORMAT, type Prompt } from '../../shared/records';
import { clip, fenced } from '../../shared/text';
import { gistOf } from '../../shared/tool-call';
import { writePrivate } from '../../state/private-file';
import { stampOf } from '../../state/read';
import type { Supervisor } from './supervisor';

export class Prompts {
  readonly #supervisor: Supervisor;
  readonly #sent = new Set<HistoryEntry>();

  constructor(supervisor: Supervisor) {
    this.#supervisor = supervisor;
  }

  answer({
    agentId,
    promptId,
    allow,
    note,
  }: {
    agentId: string;
    promptId: string;
    allow: boolean;
    note: string;
  }): void {
    const { folder, observer, ledger, troubles } = this.#supervisor;
    const agent = this.#supervisor.fresh(agentId);
    observer.prompts.refresh(promptId);
    const prompt = this.#unanswered(agentId).find(({ id }) => id === promptId);
    if (!agent || !prompt) throw new Error(`${agentId}: that request has been answered already.`);
    writePrivate(folder.decision(agentId, promptId), PERMISSION_FORMAT, { allow, note }, { flush: false });

    const now = Date.now();
    const common = { at: now, agentId: agent.row.agent_id } as const;
    const entry: HistoryEntry = {
      ...common,
      type: 'gate',
      id: promptId,
      task: agent.row.task,
      stage: agent.row.stage,
      label: clip(`Permission for ${prompt.tool}: ${gistOf(prompt.input)}`, 300),
      hash: promptId,
      openedAt: prompt.at,
      decidedAt: now,
      action: allow ? 'allow' : 'deny',
      note,
      review: null,
      findings: null,
      outcome: 'sent',
    };
    // Reconcile does not see prompts, so the timeline learns of this wait here.
    const wait = [
      { ...common, type: 'phase', phase: 'waiting', at: prompt.at },
      { ...common, type: 'phase', phase: 'working' },
    ] as const;
    ledger.update(ledger.memory, [entry, ...(agent.phase === 'working' ? wait : [])]);
    this.#sent.add(entry);
    const text = fenced(JSON.stringify(prompt.input, null, 2), 'json');
    troubles.attempt('save', () => ledger.history.keepContent(promptId, { text, diff: null, problem: null }));
  }

  denyAll(agentId: string, note: string): void {
    for (const { id } of this.#unanswered(agentId)) this.answer({ agentId, promptId: id, allow: false, note });
  }

  /** An agent removes its prompt once it has read the answer. */
  noteReceived(): void {
    const { observer, ledger } = this.#supervisor;
    for (const entry of this.#sent) {
      if (observer.prompts.values.has(entry.id)) continue;
      this.#sent.delete(entry);
      ledger.update(ledger.memory, [{ ...entry, at: Date.now(), outcome: 'received' }]);
    }
  }

  #unanswered(agentId: string): Prompt[] {
    const { board, folder } = this.#supervisor;
    const open = board.prompts().get(keyOf(agentId)) ?? [];
    return open.filter(({ id, answerable }) => answerable && !stampOf(folder.decision(agentId, id)));
  }
}
