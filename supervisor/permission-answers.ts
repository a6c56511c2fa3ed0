// The operator's answers to permission requests, and their place in history.
import type { HistoryEntry } from '../shared/history';
import type { Request } from '../shared/ipc';
import { ANSWER_FORMAT, type PermissionRequest } from '../shared/records';
import { clip, fenced } from '../shared/text';
import { gistOf } from '../shared/tool-call';
import { writePrivate } from '../state/private-file';
import { stampOf } from '../state/read';
import { Agents } from './agents';
import type { Basics } from './basics';

export class PermissionAnswers {
  readonly #basics: Basics;
  readonly #agents: Agents;
  readonly #sent = new Set<HistoryEntry>();

  constructor(basics: Basics, agents: Agents) {
    this.#basics = basics;
    this.#agents = agents;
  }

  answer({ agentId, requestId, allow, note }: Request<'answerRequest'>): void {
    const { folder, problems, clock } = this.#basics;
    const { store, reader } = this.#agents;
    const agent = this.#agents.current(agentId);
    reader.requests.refresh(requestId);
    const request = this.#unanswered(agentId).find(({ id }) => id === requestId);
    if (!agent || !request) throw new Error(`${agentId}: that request has been answered already.`);
    writePrivate(folder.decision(agentId, requestId), ANSWER_FORMAT, { allow, note }, { flush: false });

    const now = clock.now();
    const common = { at: now, agentId: agent.row.agent_id } as const;
    const entry: HistoryEntry = {
      ...common,
      type: 'gate',
      id: requestId,
      task: agent.row.task,
      stage: agent.row.stage,
      label: clip(`Permission for ${request.call.tool}: ${gistOf(request.call)}`, 300),
      hash: requestId,
      openedAt: request.at,
      decidedAt: now,
      action: allow ? 'allow' : 'deny',
      note,
      review: null,
      findings: null,
      outcome: 'sent',
    };
    // Reconcile does not see requests, so the timeline learns of this wait here.
    const wait = [
      { ...common, type: 'phase', phase: 'waiting', at: request.at },
      { ...common, type: 'phase', phase: 'working' },
    ] as const;
    store.update(store.memory, [entry, ...(agent.phase === 'working' ? wait : [])]);
    this.#sent.add(entry);
    const text = fenced(request.call.details.map((each) => `${each.name}: ${each.text}`).join('\n'));
    problems.attempt('save', () => store.history.keepContent(requestId, { text, diff: null, problem: null }));
  }

  denyAll(agentId: string, note: string): void {
    for (const { id } of this.#unanswered(agentId)) this.answer({ agentId, requestId: id, allow: false, note });
  }

  /** An agent removes its request when that is settled, and first the answer if it acted on that. */
  noteReceived(): void {
    const { reader, store } = this.#agents;
    for (const entry of this.#sent) {
      if (reader.requests.values.has(entry.id)) continue;
      this.#sent.delete(entry);
      const outcome = stampOf(this.#basics.folder.decision(entry.agentId, entry.id)) ? 'abandoned' : 'received';
      store.update(store.memory, [{ ...entry, at: this.#basics.clock.now(), outcome }]);
    }
  }

  #unanswered(agentId: string): PermissionRequest[] {
    const { folder } = this.#basics;
    return this.#agents
      .requestsOf(agentId)
      .filter(({ id, state }) => state === 'open' && !stampOf(folder.decision(agentId, id)));
  }
}
