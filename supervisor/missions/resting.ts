// An agent at a gate needs no process: its conversation is stored, and the decision takes that up again.
import { runnerOfWork } from '../../shared/mission/runners';
import { unheard } from '../../shared/notes';
import { applyDecision, endsWork } from '../../shared/record-steps';
import type { AgentRecord, Decision } from '../../shared/records';
import { capabilitiesOf } from '../../shared/runners';
import { isChecking } from '../../shared/supervision/memory';
import { readGateContent } from '../../state/gate-content';
import { seemsAlive } from '../../state/processes';
import { changeRecord } from '../../state/records';
import { newId } from '../../state/write';
import type { MissionHost } from './host';

/** The time that a program is given to store the call that it waits in. */
const SAVING_MS = 2000;

export const restAfterMs = (host: MissionHost): number => Math.max(SAVING_MS, host.settings().restMinutes * 60_000);

/** Its worker does nothing but wait at its gate, and a check that fails will not send it back in a moment. */
export function isStillAtGate(host: MissionHost, agentId: string): boolean {
  const [record, gate] = [host.record(agentId), host.known(agentId)?.gate];
  if (!record?.gate?.waiter || !record.conversation || !gate || isChecking(gate)) return false;
  // A worker that rested left its wait on record, and the one that a message woke may still be answering.
  if (!seemsAlive(record.gate.waiter)) return false;
  return !unheard(record).length && !host.hasCompany(record) && !host.isAsking(agentId);
}

/** No worker is started only to hear that its work is over. */
export function needsNoWorker(record: AgentRecord, decision: Decision): boolean {
  if (!endsWork(record, decision)) return false;
  if (decision.action !== 'advance') return true;
  // Where calls cannot be held, the worker must first see that the files are as they were shown.
  const { holdCalls } = capabilitiesOf(runnerOfWork(record) ?? '');
  return holdCalls && !decision.note && !unheard(record).length;
}

export async function applyWithoutWorker(host: MissionHost, agentId: string, decision: Decision) {
  const { folder } = host;
  return changeRecord(
    folder,
    agentId,
    (record) =>
      record && {
        ...applyDecision(record, decision, readGateContent(folder, record.row, record).hash, newId),
        applied: decision.gateId,
      },
  );
}
