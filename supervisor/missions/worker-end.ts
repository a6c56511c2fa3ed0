// What the end of a worker means for its agent and its mission.
import type { WorkerEnd } from '../../adapters/runner';
import { workOf, type Assignment } from '../../shared/mission/assignment';
import { fail, firstRow, freshRecord } from '../../shared/record-steps';
import { isFinished } from '../../shared/row';
import { projectOf } from '../../state/project';
import { changeRecord } from '../../state/records';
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
  { cause, atLimit }: WorkerEnd,
): Promise<void> {
  const wasPaused = launches.get(missionId).state !== 'running';
  // The limit would halt each queued agent in turn.
  if (atLimit && !wasPaused) launches.change(missionId, { state: 'paused' });
  const paused = wasPaused || atLimit;
  const now = host.clock.now();
  const record = await changeRecord(host.folder, agentId, (stored) => {
    if (wasPaused && !atLimit) return stored;
    // A worker that never called `start` gets its card here.
    const known = stored ?? {
      ...freshRecord(newId(), firstRow(workOf(agentId, assignment)), now),
      project: projectOf(assignment.folder),
    };
    if (atLimit) return { ...known, halt: { cause: 'limit', text: cause, at: known.halt?.at ?? now } as const };
    // At a gate the row is left alone: the gate, and any decision on it, carry over to the next worker.
    return known.row.status === 'active' ? fail(known, `WorkerEnded: ${cause}`) : known;
  });
  const over = record !== null && isFinished(record.row);
  const why = wasPaused && !atLimit ? 'the mission was paused' : cause;
  log(record?.row.status === 'complete' ? 'Worker finished.' : `Worker ended: ${why}.`);
  launches.changeMember(missionId, agentId, {
    state: paused && !over ? 'pending' : 'ended',
    error: over || paused ? null : `Its worker ended: ${cause}`,
  });
}
