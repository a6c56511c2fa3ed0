// Hands the operator's notes to an agent. The record's lock makes sure that each is taken once.
import { nextToHear, tellingOf, unheard, type Note } from '../shared/notes';
import type { AgentRecord } from '../shared/records';
import type { StateFolder } from './folder';
import { changeRecord } from './records';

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
