// Carries a supervised agent's permission requests to the operator.

import type { SessionAnswer, SessionEvent, SessionProtocol } from '../../adapters/session';
import { ANSWER_FORMAT, REQUEST_FORMAT, type PermissionAnswer, type PermissionRequest } from '../../shared/records';
import { toolCallSchema } from '../../shared/tool-call';
import type { StateFolder } from '../../state/folder';
import { runningApp } from '../../state/presence';
import { peekPrivate, writePrivate } from '../../state/private-file';
import { processRef } from '../../state/processes';
import { waitFor } from '../../state/watch';
import { makeDir, newId, removeFile } from '../../state/write';
import { logError } from '../../system/log';
import { holdOf, isWorker } from '../operations/claims';

const CALLS_KEPT = 32;
const LOOK_MS = 250;
/** Within the hook's own time, so that a worker gets a denial and not silence. */
const WORKER_PATIENCE_MS = 60 * 60_000;

interface Open {
  request: PermissionRequest;
  /** The event before the same call, which has the id that a permission event may lack. */
  call: SessionEvent;
  waiting: AbortController;
  timer: NodeJS.Timeout;
  /** No other request has been open beside it, so the session's status speaks of this one. */
  alone: boolean;
  dialogSeen: boolean;
  /** The words of our denial, once it is sent. The session ignores it if the terminal answered first. */
  denial: string | null;
}

const signatureOf = ({ caller, call }: SessionEvent): string => JSON.stringify([caller, call.tool, call.details]);

export class Permissions {
  readonly #folder: StateFolder;
  readonly #protocol: SessionProtocol;
  readonly #open = new Set<Open>();
  #calls: SessionEvent[] = [];

  constructor(folder: StateFolder, protocol: SessionProtocol) {
    this.#protocol = protocol;
    this.#folder = folder;
  }

  expect(event: SessionEvent): void {
    this.#calls = [...this.#calls.slice(1 - CALLS_KEPT), event];
  }

  /** The operator's answer, or null to let the session ask in its own way. */
  async ask(event: SessionEvent, agentId: string, cancel: AbortSignal): Promise<SessionAnswer | null> {
    const folder = this.#folder;
    const call = toolCallSchema.parse(event.call);
    const request: PermissionRequest = {
      id: newId(),
      agentId,
      call,
      cwd: event.cwd,
      at: Date.now(),
      process: processRef(),
      state: 'open',
    };
    const open: Open = {
      request,
      call: this.#calls.findLast((call) => signatureOf(call) === signatureOf(event)) ?? event,
      waiting: new AbortController(),
      timer: setInterval(() => this.#look(open), LOOK_MS).unref(),
      alone: true,
      dialogSeen: false,
      denial: null,
    };
    this.#open.add(open);
    for (const each of this.#open) each.alone &&= this.#open.size === 1;
    // The session cancels the hook when the request is denied in the terminal, and also when the hook runs out of time.
    cancel.addEventListener('abort', () => open.waiting.abort());
    if (isWorker()) setTimeout(() => open.waiting.abort(), WORKER_PATIENCE_MS).unref();

    if (runningApp(folder)) {
      makeDir(folder.inbox(agentId));
      this.#save(open, 'open');
      const given = () => peekPrivate(folder.decision(agentId, request.id), ANSWER_FORMAT);
      const taken = await waitFor([folder.inbox(agentId)], open.waiting.signal, () => {
        const found = given();
        return found ? (holdOf(folder, agentId) ? null : found) : runningApp(folder) ? null : 'closed';
      });
      // A worker that ran out of time as it waited for a place must not take an Allow for a denial.
      const answer = taken ?? (isWorker() && !cancel.aborted ? given() : null);
      if (answer && answer !== 'closed' && this.#open.has(open)) return this.#pass(open, answer);
    }
    // The agent still needs the operator, so the card says so, even if the app is opened only later.
    if (isWorker()) this.#close(open, false);
    else if (this.#open.has(open)) this.#save(open, 'in-terminal');
    return null;
  }

  /** A caller whose turn has ended has no request open. */
  settle({ caller }: SessionEvent): void {
    for (const open of this.#open) {
      if (open.call.caller !== caller) continue;
      // A denial's fate shows in the session's records a moment later.
      if (open.denial) setTimeout(() => this.#look(open, true), LOOK_MS).unref();
      else this.#close(open, false);
    }
  }

  #pass(open: Open, { allow, note, choices }: PermissionAnswer): SessionAnswer {
    this.#save(open, 'answered');
    if (allow) {
      this.#close(open, true);
      return { kind: 'permit', choices };
    }
    open.denial = `The operator denied this (request ${open.request.id}).`;
    return { kind: 'refuse', reason: `${open.denial} ${note}`.trim() };
  }

  #save({ request }: Open, state: PermissionRequest['state']): void {
    writePrivate(this.#folder.request(request.id), REQUEST_FORMAT, { ...request, state }, { flush: false });
  }

  #look(open: Open, over = false): void {
    try {
      if (!this.#open.has(open) || !(over || this.#hasOutcome(open))) return;
      this.#close(open, open.denial !== null && this.#protocol.wasTold(open.call, open.denial));
    } catch (error) {
      clearInterval(open.timer);
      logError(error);
    }
  }

  /** No hook tells of a request that was allowed in the terminal, so we look for its effects. */
  #hasOutcome(open: Open): boolean {
    const showsDialog = this.#protocol.showsDialog();
    open.dialogSeen ||= showsDialog === true;
    if (!open.denial && open.alone && open.dialogSeen && showsDialog === false) return true;
    return this.#protocol.hasResult(open.call);
  }

  /** Taking the answer's file away is the receipt for it. */
  #close(open: Open, tookAnswer: boolean): void {
    const { id, agentId } = open.request;
    this.#open.delete(open);
    clearInterval(open.timer);
    open.waiting.abort();
    if (tookAnswer) removeFile(this.#folder.decision(agentId, id));
    removeFile(this.#folder.request(id));
  }
}
