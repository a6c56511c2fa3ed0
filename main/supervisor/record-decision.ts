import { keyOf } from '../../shared/names';
import { DECISION_FORMAT } from '../../shared/records';
import { gateEvent } from '../../shared/supervision/events';
import type { Tracked } from '../../shared/supervision/memory';
import { fileApproval } from '../../state/approvals';
import { writePrivate } from '../../state/private-file';
import type { Supervisor } from './supervisor';

/** Makes a decided gate final. If this throws, the gate is still open. */
export function recordDecision(supervisor: Supervisor, decided: Tracked): void {
  const { folder, ledger, troubles } = supervisor;
  const { gate, row, run } = decided;
  if (!gate?.decision) return;
  const events = [gateEvent(decided, gate, 'sent', gate.decision.at)];
  // A file agent's decision is delivered from memory, so memory is what must be on disk.
  if (!run) return ledger.commit(new Map(ledger.memory).set(keyOf(row.agent_id), decided), events);
  const record = supervisor.recordOf(decided);
  if (record?.gate?.snapshot && gate.decision.action === 'advance') fileApproval(folder, record, gate.review);
  // A connected agent acts on this file the moment it appears, whatever happens to memory.
  writePrivate(folder.decision(row.agent_id, gate.id), DECISION_FORMAT, gate.decision);
  ledger.put(decided, events);
  troubles.attempt('save', () => ledger.save());
}
