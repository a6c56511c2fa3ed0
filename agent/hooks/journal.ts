// Writes down what a supervised agent says and does.
import path from 'node:path';
import type { SessionEvent } from '../../adapters/session';
import type { JournalEntry } from '../../shared/journal';
import type { AgentRecord } from '../../shared/records';
import { clip } from '../../shared/text';
import { describeCall } from '../../shared/tool-call';
import type { StateFolder } from '../../state/folder';
import { appendToJournal } from '../../state/journal';
import { isInside } from '../../state/read';
import { logError } from '../../system/log';

const TEXT_CHARS = 4000;

/** A failure to write must not fail the agent's call. */
function write(folder: StateFolder, { row }: AgentRecord, entry: JournalEntry): void {
  try {
    appendToJournal(folder, row.agent_id, entry);
  } catch (error) {
    logError(error);
  }
}

const stampOf = ({ workId, row }: AgentRecord, at = Date.now()) => ({ at, workId, stage: row.stage });

export function journalWords(folder: StateFolder, record: AgentRecord, text: string, at?: number): void {
  if (text.trim()) write(folder, record, { ...stampOf(record, at), type: 'said', text: clip(text.trim(), TEXT_CHARS) });
}

export function journalEvent(folder: StateFolder, record: AgentRecord, event: SessionEvent): void {
  const { kind, call, ended } = event;
  if (ended) write(folder, record, { ...stampOf(record), type: 'ending', ...ended });
  if (kind === 'turn-ended') journalWords(folder, record, event.said);
  if (kind !== 'before-call' || event.mayWait || call.findsTools) return;
  const isCommand = call.kind === 'command';
  // An edit elsewhere, such as of its own plan, leaves the work as it was.
  const edits = call.kind === 'edit' && isInside(event.cwd, path.resolve(event.cwd, call.subject));
  const text = isCommand ? clip(call.subject, TEXT_CHARS) : describeCall(call);
  write(folder, record, {
    ...stampOf(record),
    type: 'call',
    id: call.id,
    kind: isCommand ? 'command' : edits ? 'edit' : 'call',
    text,
  });
}
