// What the end of a worker means for its agent and its mission.
import type { WorkerEnd } from '../../adapters/runner';
import { workOf, type Assignment } from '../../shared/mission/assignment';
import { fail, firstRow, freshRecord } from '../../shared/record-steps';
import { isFinished } from '../../shared/row';
import { projectOf } from '../../state/project';
import { changeRecord, readRecord } from '../../state/records';
import { newId } from '../../state/write';
import { MissionHost } from './host';
import { Launches } from './launches';

interface Ended {
  host: MissionHost;
  launches: Launches;
  missionId: string;
  agentId: string;
  assignment: Assignment;
  log(text: string): void;
}

export async function endWorker(
  { host, launches, missionId, agentId, assignment, log }: Ended,
  { cause, atLimit, otherPayer }: WorkerEnd,
): Promise<void> {
  const wasPaused = launches.get(missionId).state !== 'running';
  const row = readRecord(host.folder, agentId)?.row;
  // Finished work has no card to say why. The next worker meets the same thing, and says so on its own.
  const hold = row?.status === 'complete' ? null : otherPayer ? 'other-payer' : atLimit ? 'limit' : null;
  // Resuming is the operator's consent to the new payer, whom the card and the mission then name.
  if (otherPayer) launches.change(missionId, { paidBy: otherPayer });
  if (hold && !wasPaused) launches.change(missionId, { state: 'paused' });
  const paused = wasPaused || hold !== null;
  const now = host.clock.now();
  const record = await changeRecord(host.folder, agentId, (stored) => {
    if (wasPaused && !hold) return stored;
    // A worker that never called `start` gets its card here.
    const known = stored ?? {
      ...freshRecord(newId(), firstRow(workOf(agentId, assignment)), now),
      project: projectOf(assignment.folder),
    };
    if (hold) return { ...known, halt: { cause: hold, text: cause, at: known.halt?.at ?? now } as const };
    // At a gate the row is left alone: the gate, and any decision on it, carry over to the next worker.
    return known.row.status === 'active' ? fail(known, `WorkerEnded: ${cause}`) : known;
  });
  const over = record !== null && isFinished(record.row);
  const why = wasPaused && !hold ? 'the mission was paused' : cause;
  log(record?.row.status === 'complete' ? 'Worker finished.' : `Worker ended: ${why}.`);
  launches.changeMember(missionId, agentId, {
    state: paused && !over ? 'pending' : 'ended',
    error: over || paused ? null : `Its worker ended: ${cause}`,
  });
}
