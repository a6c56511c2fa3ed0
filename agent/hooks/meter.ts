// Measures what a supervised agent is doing, off the path of its tool calls.
import { setTimeout as sleep } from 'node:timers/promises';
import { ACTIVITY_FORMAT, type Activity, type AgentRecord } from '../../shared/records';
import { describeCall } from '../../shared/tool-call';
import type { StateFolder } from '../../state/folder';
import { writePrivate } from '../../state/private-file';
import { loadSettings } from '../../state/settings-file';
import type { HookEvent } from './event';
import { mentions, Transcript } from './transcript';

/** Claude Code writes its transcript a moment after it calls the hook. */
const DELAY_MS = 200;
const POLL_MS = 10;
const MOST_LOOKS = 10;

const isWritten = ({ transcript, toolUseId }: HookEvent): boolean => mentions(transcript, `"${toolUseId}"`);

export class Meter {
  readonly #folder: StateFolder;
  readonly #transcripts = new Map<string, Transcript>();
  readonly #due = new Map<string, { event: HookEvent; record: AgentRecord; look: number }>();

  constructor(folder: StateFolder) {
    this.#folder = folder;
  }

  soon(event: HookEvent, record: AgentRecord, look = 1): void {
    if (!this.#due.size) setTimeout(() => this.#measureDue(), DELAY_MS);
    this.#due.set(record.run, { event, record, look });
  }

  /** For the context gate, which needs the figure for the very reply that ends the stage. */
  async exactly(event: HookEvent, record: AgentRecord): Promise<void> {
    for (let waited = 0; waited < 2 * DELAY_MS && !isWritten(event); waited += POLL_MS) await sleep(POLL_MS);
    this.#measure(event, record);
  }

  /** An agent at a gate makes no further call, so a look that came too early is repeated. */
  #measureDue(): void {
    const due = [...this.#due.values()];
    this.#due.clear();
    for (const { event, record, look } of due) {
      if (this.#measure(event, record) === 'early' && look < MOST_LOOKS) this.soon(event, record, look + 1);
    }
  }

  #measure(event: HookEvent, { run, row }: AgentRecord): 'early' | 'done' {
    const transcript = this.#transcripts.get(event.transcript) ?? new Transcript(event.transcript);
    this.#transcripts.set(event.transcript, transcript);
    try {
      const early = event.toolUseId !== '' && !isWritten(event);
      transcript.catchUp();
      // Claude Code compacts well before a large model's full window, and hooks do not say where.
      const window = event.contextWindow && Math.min(event.contextWindow, loadSettings().settings.contextWindow);
      const activity: Activity = {
        run,
        tool: event.name === 'PreToolUse' ? describeCall(event.tool, event.input) : null,
        at: Date.now(),
        contextPct: window && transcript.context && Math.min(99, Math.round((transcript.context / window) * 100)),
        tokens: transcript.total,
      };
      writePrivate(this.#folder.fileOf('activity', row.agent_id), ACTIVITY_FORMAT, activity, { flush: false });
      return early ? 'early' : 'done';
    } catch (error) {
      // A failed measurement must not fail the agent's call. Claude Code logs our stderr.
      console.error(error);
      return 'done';
    }
  }
}
