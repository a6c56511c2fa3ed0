// Hands the operator's notes to an agent. The record's lock makes sure that each is taken once.
import { isMessage, nextToHear, tellingOf, unheard, type Note } from '../shared/notes';
import type { AgentRecord } from '../shared/records';
import type { StateFolder } from './folder';
import { changeRecord, readRecord } from './records';

/** The words to put in the agent's conversation now. Empty if nothing waits. */
export async function takeNotes(folder: StateFolder, known: AgentRecord): Promise<string> {
  if (known.stopped || !unheard(known).length) return '';
  let told: Note[] = [];
  await changeRecord(folder, known.row.agent_id, (stored) => {
    const next = stored?.workId === known.workId ? nextToHear(stored) : null;
    told = next?.told ?? [];
    return next?.record ?? stored;
  });
  return tellingOf(told);
}

/** A process that is killed may not have saved what it was just told. Such messages wait again. */
export async function restoreUnsaved(
  folder: StateFolder,
  agentId: string,
  missingFrom: (session: string, ids: string[]) => string[],
): Promise<void> {
  const { conversation, notes = [], row } = readRecord(folder, agentId) ?? {};
  const told = notes.filter(
    (note) => note.heard && note.stage === row?.stage && (isMessage(note) || note.kind === 'stop'),
  );
  const lost =
    conversation && told.length
      ? missingFrom(
          conversation.session,
          told.map(({ id }) => id),
        )
      : [];
  const restored = (note: Note): Note => (lost.includes(note.id) ? { ...note, heard: false } : note);
  if (lost.length)
    await changeRecord(folder, agentId, (record) => record && { ...record, notes: record.notes.map(restored) });
}
