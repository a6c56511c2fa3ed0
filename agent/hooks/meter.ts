// Measures what a supervised agent is doing, off the path of its tool calls.
import { setTimeout as sleep } from 'node:timers/promises';
import type { SessionEvent, SessionProtocol, Usage } from '../../adapters/session';
import { ACTIVITY_FORMAT, type Activity, type AgentRecord } from '../../shared/records';
import { describeCall } from '../../shared/tool-call';
import type { StateFolder } from '../../state/folder';
import { writePrivate } from '../../state/private-file';
import { loadSettings } from '../../state/settings-file';
import { logError } from '../../system/log';
import { journalWords } from './journal';

/** A session writes its transcript a moment after it calls the hook. */
const DELAY_MS = 200;
const POLL_MS = 10;
const MOST_LOOKS = 10;

export class Meter {
  readonly #folder: StateFolder;
  readonly #protocol: SessionProtocol;
  readonly #usages = new Map<string, () => Usage>();
  /** The latest call of each agent's work. */
  readonly #tools = new Map<string, string>();
  readonly #due = new Map<string, { event: SessionEvent; record: AgentRecord; look: number }>();

  constructor(folder: StateFolder, protocol: SessionProtocol) {
    this.#protocol = protocol;
    this.#folder = folder;
  }

  soon(event: SessionEvent, record: AgentRecord, look = 1): void {
    if (event.kind === 'before-call' && look === 1) this.#tools.set(record.workId, describeCall(event.call));
    if (!this.#due.size) setTimeout(() => this.#measureDue(), DELAY_MS);
    this.#due.set(record.workId, { event, record, look });
  }

  /** For the context gate, which needs the figure for the very reply that ends the stage. */
  async exactly(event: SessionEvent, record: AgentRecord): Promise<void> {
    for (let waited = 0; waited < 2 * DELAY_MS && !this.#protocol.hasRecorded(event); waited += POLL_MS)
      await sleep(POLL_MS);
    this.#tools.set(record.workId, describeCall(event.call));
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

  #measure(event: SessionEvent, record: AgentRecord): 'early' | 'done' {
    const { workId, row } = record;
    const readUsage = this.#usages.get(event.transcript) ?? this.#protocol.followUsage(event);
    this.#usages.set(event.transcript, readUsage);
    try {
      const early = event.call.id !== '' && !this.#protocol.hasRecorded(event);
      const usage = readUsage();
      // A resumed conversation's earlier words are in the journal already.
      for (const { text, at } of usage.said)
        if (at >= Math.max(record.startedAt, performance.timeOrigin)) journalWords(this.#folder, record, text, at);
      // A session compacts well before a large model's full window, and hooks do not say where.
      const window = event.contextWindow && Math.min(event.contextWindow, loadSettings().settings.contextWindow);
      const activity: Activity = {
        workId,
        tool: event.kind === 'turn-ended' ? null : (this.#tools.get(workId) ?? null),
        at: Date.now(),
        contextPct: window && usage.context && Math.min(99, Math.round((usage.context / window) * 100)),
        tokens: usage.total,
      };
      writePrivate(this.#folder.fileOf('activity', row.agent_id), ACTIVITY_FORMAT, activity, { flush: false });
      return early ? 'early' : 'done';
    } catch (error) {
      // A failed measurement must not fail the agent's call.
      logError(error);
      return 'done';
    }
  }
}
