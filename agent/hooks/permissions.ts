// Carries a supervised agent's permission prompts to the desk.

import fs from 'node:fs';
import { PERMISSION_FORMAT, PROMPT_FORMAT, type Permission, type Prompt } from '../../shared/records';
import { isObject } from '../../shared/validation';
import type { StateFolder } from '../../state/folder';
import { runningApp } from '../../state/presence';
import { peekPrivate, writePrivate } from '../../state/private-file';
import { processRef } from '../../state/processes';
import { claudeConfigFile } from '../../state/settings-file';
import { waitFor } from '../../state/watch';
import { makeDir, newId, removeFile } from '../../state/write';
import type { HookEvent } from './event';
import { mentions } from './transcript';

/** These ask for more than yes or no, so only Claude Code's own dialog can answer them. */
const DIALOGS = ['AskUserQuestion', 'ExitPlanMode'];
const CALLS_KEPT = 32;
const LOOK_MS = 250;

interface Open {
  id: string;
  /** The PreToolUse of the same call, which has the tool use id that a PermissionRequest lacks. */
  call: HookEvent;
  waiting: AbortController;
  timer: NodeJS.Timeout;
  /** No other prompt has been open beside it, so the session's status speaks of this one. */
  alone: boolean;
  dialogSeen: boolean;
}

const signatureOf = ({ caller, tool, input }: HookEvent): string => JSON.stringify([caller, tool, input]);

/** What `claude agents` reports. It is internal to Claude Code, so it may be missing. */
function sessionStatus(): unknown {
  try {
    const session: unknown = JSON.parse(fs.readFileSync(claudeConfigFile('sessions', `${process.ppid}.json`), 'utf8'));
    return isObject(session) ? session.status : undefined;
  } catch {
    return undefined;
  }
}

export class Permissions {
  readonly #folder: StateFolder;
  readonly #open = new Set<Open>();
  #calls: HookEvent[] = [];

  constructor(folder: StateFolder) {
    this.#folder = folder;
  }

  expect(event: HookEvent): void {
    this.#calls = [...this.#calls.slice(1 - CALLS_KEPT), event];
  }

  /** The operator's answer, or null to let Claude Code ask in its own way. */
  async ask(event: HookEvent, agentId: string, cancel: AbortSignal): Promise<Permission | null> {
    const folder = this.#folder;
    const { tool, input } = event;
    const prompt: Prompt = {
      id: newId(),
      agentId,
      tool,
      input,
      at: Date.now(),
      process: processRef(),
      answerable: true,
    };
    const open: Open = {
      id: prompt.id,
      call: this.#calls.findLast((call) => signatureOf(call) === signatureOf(event)) ?? event,
      waiting: new AbortController(),
      timer: setInterval(() => this.#wasAnsweredThere(open) && this.#close(open), LOOK_MS).unref(),
      alone: true,
      dialogSeen: false,
    };
    this.#open.add(open);
    for (const each of this.#open) each.alone &&= this.#open.size === 1;
    // Claude Code cancels the hook when the prompt is denied in the terminal.
    cancel.addEventListener('abort', () => open.waiting.abort());

    if (runningApp(folder) && !DIALOGS.includes(tool)) {
      makeDir(folder.inbox(agentId));
      writePrivate(folder.prompt(prompt.id), PROMPT_FORMAT, prompt, { flush: false });
      const answer = await waitFor([folder.inbox(agentId)], open.waiting.signal, () => {
        return (
          peekPrivate(folder.decision(agentId, prompt.id), PERMISSION_FORMAT) ?? (runningApp(folder) ? null : 'closed')
        );
      });
      if (answer !== 'closed') {
        this.#close(open);
        return answer;
      }
    }
    // The agent still needs the operator, so the card says so if the app is opened meanwhile.
    if (this.#open.has(open))
      writePrivate(folder.prompt(prompt.id), PROMPT_FORMAT, { ...prompt, answerable: false }, { flush: false });
    return null;
  }

  /** A caller whose turn has ended has no prompt open. */
  settle({ caller }: HookEvent): void {
    for (const open of this.#open) if (open.call.caller === caller) this.#close(open);
  }

  /** No hook tells of a prompt that was allowed in the terminal, so we look for its effects. */
  #wasAnsweredThere(open: Open): boolean {
    const status = sessionStatus();
    open.dialogSeen ||= status === 'waiting';
    if (open.alone && open.dialogSeen && (status === 'busy' || status === 'idle')) return true;
    return mentions(open.call.transcript, `"tool_use_id":"${open.call.toolUseId}"`);
  }

  #close(open: Open): void {
    this.#open.delete(open);
    clearInterval(open.timer);
    open.waiting.abort();
    removeFile(this.#folder.prompt(open.id));
  }
}
