// Carries a supervised agent's permission requests to the operator.

import type { SessionEvent, SessionProtocol } from '../../adapters/session';
import { ANSWER_FORMAT, REQUEST_FORMAT, type PermissionAnswer, type PermissionRequest } from '../../shared/records';
import { toolCallSchema } from '../../shared/tool-call';
import type { StateFolder } from '../../state/folder';
import { runningApp } from '../../state/presence';
import { peekPrivate, writePrivate } from '../../state/private-file';
import { processRef } from '../../state/processes';
import { waitFor } from '../../state/watch';
import { makeDir, newId, removeFile } from '../../state/write';

const CALLS_KEPT = 32;
const LOOK_MS = 250;

interface Open {
  id: string;
  /** The event before the same call, which has the id that a permission event may lack. */
  call: SessionEvent;
  waiting: AbortController;
  timer: NodeJS.Timeout;
  /** No other request has been open beside it, so the session's status speaks of this one. */
  alone: boolean;
  dialogSeen: boolean;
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
  async ask(event: SessionEvent, agentId: string, cancel: AbortSignal): Promise<PermissionAnswer | null> {
    const folder = this.#folder;
    const call = toolCallSchema.parse(event.call);
    const request: PermissionRequest = {
      id: newId(),
      agentId,
      call,
      at: Date.now(),
      process: processRef(),
      answerable: true,
    };
    const open: Open = {
      id: request.id,
      call: this.#calls.findLast((call) => signatureOf(call) === signatureOf(event)) ?? event,
      waiting: new AbortController(),
      timer: setInterval(() => this.#wasAnsweredThere(open) && this.#close(open), LOOK_MS).unref(),
      alone: true,
      dialogSeen: false,
    };
    this.#open.add(open);
    for (const each of this.#open) each.alone &&= this.#open.size === 1;
    // The session cancels the hook when the request is denied in the terminal.
    cancel.addEventListener('abort', () => open.waiting.abort());

    if (runningApp(folder) && call.kind !== 'dialog') {
      makeDir(folder.inbox(agentId));
      writePrivate(folder.request(request.id), REQUEST_FORMAT, request, { flush: false });
      const answer = await waitFor([folder.inbox(agentId)], open.waiting.signal, () => {
        return (
          peekPrivate(folder.decision(agentId, request.id), ANSWER_FORMAT) ?? (runningApp(folder) ? null : 'closed')
        );
      });
      if (answer !== 'closed') {
        this.#close(open);
        return answer;
      }
    }
    // The agent still needs the operator, so the card says so if the app is opened meanwhile.
    if (this.#open.has(open))
      writePrivate(folder.request(request.id), REQUEST_FORMAT, { ...request, answerable: false }, { flush: false });
    return null;
  }

  /** A caller whose turn has ended has no request open. */
  settle({ caller }: SessionEvent): void {
    for (const open of this.#open) if (open.call.caller === caller) this.#close(open);
  }

  /** No hook tells of a request that was allowed in the terminal, so we look for its effects. */
  #wasAnsweredThere(open: Open): boolean {
    const showsDialog = this.#protocol.showsDialog();
    open.dialogSeen ||= showsDialog === true;
    if (open.alone && open.dialogSeen && showsDialog === false) return true;
    return this.#protocol.hasResult(open.call);
  }

  #close(open: Open): void {
    this.#open.delete(open);
    clearInterval(open.timer);
    open.waiting.abort();
    removeFile(this.#folder.request(open.id));
  }
}
