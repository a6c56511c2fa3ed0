// What the end of a worker means for its agent and its mission.
import type { WorkerEnd } from '../../adapters/runner';
import { pausesMission, questionIn, type Halt } from '../../shared/halt';
import { workOf, type Assignment } from '../../shared/mission/assignment';
import { fail, firstRow, freshRecord, takeUp } from '../../shared/record-steps';
import { isFinished } from '../../shared/row';
import { projectOf } from '../../state/project';
import { changeRecord, readRecord } from '../../state/records';
import { maskSecrets } from '../../state/secrets';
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

function haltOf({ kind, cause: text }: WorkerEnd, at: number): Halt | null {
  if (kind === 'idle') return { cause: questionIn(text) ? 'question' : 'turn-ended', text, at };
  return kind === 'failed' || kind === 'rested' ? null : { cause: kind, text, at };
}

export async function endWorker({ host, launches, missionId, agentId, assignment, log }: Ended, end: WorkerEnd) {
  const { kind, cause, otherPayer } = end;
  const alonePaused = launches.member(missionId, agentId).state === 'paused';
  const wasPaused = alonePaused || launches.get(missionId).state !== 'running';
  const row = readRecord(host.folder, agentId)?.row;
  // Finished work has no card to say why. The next worker meets the same thing, and says so on its own.
  const holds = pausesMission(kind) && row?.status !== 'complete';
  // Resuming is the operator's consent to the new payer, whom the card and the mission then name.
  if (otherPayer) launches.change(missionId, { paidBy: otherPayer });
  if (holds && launches.get(missionId).state === 'running') launches.change(missionId, { state: 'paused' });

  const now = host.clock.now();
  let rests = false;
  const record = await changeRecord(host.folder, agentId, (stored) => {
    // A worker that never called `start` gets its card here.
    const known = stored ?? {
      ...freshRecord(newId(), firstRow(workOf(agentId, assignment)), now),
      project: projectOf(assignment.folder),
    };
    const halt = haltOf(end, known.halt?.at ?? now);
    const retried = kind === 'cap' && known.row.status === 'error' && !known.stopped;
    rests = (kind === 'idle' || kind === 'rested' || kind === 'cap') && (retried || !isFinished(known.row));
    if (holds || rests) return { ...(rests ? takeUp(known) : known), halt };
    if (wasPaused) return stored;
    // At a gate the row is left alone: the gate, and any decision on it, carry over to the next worker.
    return known.row.status === 'active' ? fail(known, `WorkerEnded: ${cause}`) : known;
  });

  const over = record !== null && isFinished(record.row);
  const waits = alonePaused ? 'paused' : rests ? 'resting' : wasPaused || holds ? 'pending' : null;
  const why = rests
    ? kind === 'cap'
      ? 'it has spent its cap'
      : 'it waits for you'
    : wasPaused && !holds
      ? 'it was paused'
      : cause;
  log(record?.row.status === 'complete' ? 'Worker finished.' : `Worker ended: ${why}.`);
  launches.changeMember(missionId, agentId, {
    state: (!over && waits) || 'ended',
    error: over || waits ? null : `Its worker ended: ${cause}`,
  });
}

/** Its card would otherwise wait for ever for a worker that is not coming. */
export async function failToStart({ folder }: MissionHost, agentId: string, error: string): Promise<void> {
  await changeRecord(folder, agentId, (record) =>
    record?.row.status === 'active' ? fail(record, `WorkerEnded: ${maskSecrets(error)}`) : record,
  );
}
