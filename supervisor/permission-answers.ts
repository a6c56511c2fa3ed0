// The operator's answers to permission requests, and their place in history.
import { checkedRules } from '../shared/grants';
import type { HistoryEntry } from '../shared/history';
import type { Request } from '../shared/ipc';
import { ANSWER_FORMAT, type PermissionAnswer, type PermissionRequest } from '../shared/records';
import { plainEntry } from '../shared/supervision/events';
import { clip, fenced } from '../shared/text';
import { gistOf, type ToolCall } from '../shared/tool-call';
import { writePrivate } from '../state/private-file';
import { stampOf } from '../state/read';
import { removeFile } from '../state/write';
import type { Agents } from './agents';
import type { Basics } from './basics';
import type { Grants } from './grants';
import { addMessage } from './messages';

function labelOf(call: ToolCall): string {
  const about = !call.dialog ? `Permission for ${call.tool}` : 'plan' in call.dialog ? 'Plan' : 'Question';
  return clip(`${about}: ${gistOf(call)}`, 300);
}

export class PermissionAnswers {
  readonly #basics: Basics;
  readonly #agents: Agents;
  readonly #grants: Grants;
  readonly #sent = new Set<HistoryEntry>();
  /** Requests whose note is being saved. A second click or a rule must not answer them meanwhile. */
  readonly #answering = new Set<string>();

  constructor(basics: Basics, agents: Agents, grants: Grants) {
    this.#basics = basics;
    this.#agents = agents;
    this.#grants = grants;
  }

  async answer({ agentId, requestId, allow, note, choices, grant }: Request<'answerRequest'>): Promise<void> {
    const request = this.#open(agentId, requestId);
    const { dialog } = request.call;
    const questions = allow && dialog && 'questions' in dialog ? dialog.questions : [];
    // One text may answer them all.
    const given = questions.map((_, at) => choices?.[choices.length === 1 ? 0 : at] ?? '');
    if (given.includes('')) throw new Error('Choose an option for each question, or write an answer.');
    const rules = allow && grant ? checkedRules(grant.rules, this.#grants.asked(request)) : null;
    // A session takes words only with a denial, so these go as a message, which it gets with the call's result.
    if (allow && note) {
      this.#answering.add(requestId);
      await addMessage(this.#basics, this.#agents, agentId, 'message', note).finally(() =>
        this.#answering.delete(requestId),
      );
    }
    if (grant && rules) this.#grants.add(agentId, grant.scope, rules);
    const action = !allow ? 'deny' : rules ? 'grant' : dialog ? 'answer' : 'allow';
    const said = [...(rules ?? given), note].filter(Boolean);
    const answer = { allow, note: allow ? '' : note, choices: given };
    this.#send(this.#open(agentId, requestId), answer, action, said.join('\n'));
  }

  /** Call before cards are drawn, so that a request which a rule covers never shows. */
  answerByRule(): void {
    const { values } = this.#agents.reader.requests;
    if (!values.size || !this.#grants.all.length) return;
    for (const agentId of new Set([...values.values()].map((each) => each.agentId))) {
      for (const request of this.#unanswered(agentId)) {
        const rules = this.#grants.allowing(request);
        if (rules) this.#send(request, { allow: true, note: '', choices: [] }, 'rule', rules.join('\n'));
      }
    }
  }

  denyAll(agentId: string, note: string): void {
    for (const request of this.#unanswered(agentId))
      this.#send(request, { allow: false, note, choices: [] }, 'deny', note);
  }

  /** An agent removes its request when that is settled, and first the answer if it acted on that. */
  noteReceived(): void {
    const { reader, store, answered } = this.#agents;
    for (const entry of this.#sent) {
      if (reader.requests.values.has(entry.id)) continue;
      this.#sent.delete(entry);
      answered.delete(entry.id);
      const outcome = stampOf(this.#basics.folder.decision(entry.agentId, entry.id)) ? 'abandoned' : 'received';
      store.update(store.memory, [{ ...entry, at: this.#basics.clock.now(), outcome }]);
    }
  }

  /** A process that was killed could not remove its own request. History hears first that the answer was not taken. */
  forgetDead(): void {
    const { folder } = this.#basics;
    const { requests } = this.#agents.reader;
    for (const { id, agentId, process } of requests.values.values()) {
      if (this.#agents.isAlive(process)) continue;
      removeFile(folder.request(id));
      requests.refresh(id);
      this.noteReceived();
      removeFile(folder.decision(agentId, id));
    }
  }

  #open(agentId: string, requestId: string): PermissionRequest {
    this.#agents.current(agentId);
    this.#agents.reader.requests.refresh(requestId);
    const request = this.#unanswered(agentId).find(({ id }) => id === requestId);
    if (!request) throw new Error(`${agentId}: that request has been answered already.`);
    return request;
  }

  #send(request: PermissionRequest, answer: PermissionAnswer, action: HistoryEntry['action'], note: string): void {
    const { folder, problems, clock } = this.#basics;
    const { store, answered } = this.#agents;
    const { id, call } = request;
    const agent = this.#agents.named(request.agentId);
    if (!agent) return;
    writePrivate(folder.decision(request.agentId, id), ANSWER_FORMAT, answer, { flush: false });
    answered.add(id);
    const now = clock.now();
    const common = { at: now, agentId: agent.row.agent_id } as const;
    const entry: HistoryEntry = {
      ...plainEntry(agent.row, id, request.at),
      ...common,
      label: labelOf(call),
      decidedAt: now,
      action,
      note,
    };
    // Reconcile does not see requests, so the timeline learns of this wait here.
    const wait = [
      { ...common, type: 'phase', phase: 'waiting', at: request.at },
      { ...common, type: 'phase', phase: 'working' },
    ] as const;
    store.update(store.memory, [entry, ...(agent.phase === 'working' && action !== 'rule' ? wait : [])]);
    this.#sent.add(entry);
    const text =
      call.dialog && 'plan' in call.dialog
        ? call.dialog.plan
        : fenced(call.details.map((each) => `${each.name}: ${each.text}`).join('\n'));
    problems.attempt('save', () => store.history.keepContent(id, { text, diff: null, problem: null }));
  }

  #unanswered(agentId: string): PermissionRequest[] {
    const { folder } = this.#basics;
    return this.#agents
      .requestsOf(agentId)
      .filter(
        ({ id, state }) => state === 'open' && !this.#answering.has(id) && !stampOf(folder.decision(agentId, id)),
      );
  }
}
