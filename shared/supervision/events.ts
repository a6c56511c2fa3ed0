import type { HistoryEntry } from '../history';
import type { Gate, Tracked } from './memory';

export const gateEvent = (
  { row }: Tracked,
  gate: Gate,
  outcome: HistoryEntry['outcome'],
  at: number,
): HistoryEntry => ({
  type: 'gate',
  at,
  agentId: row.agent_id,
  id: gate.id,
  task: row.task,
  stage: gate.stage,
  label: gate.label,
  hash: gate.hash,
  openedAt: gate.openedAt,
  decidedAt: gate.decision?.at ?? null,
  action: gate.decision?.action ?? null,
  note: gate.decision?.note ?? '',
  review: gate.review,
  findings: gate.findings,
  outcome,
});
