import { NO_EVIDENCE } from '../evidence/evidence';
import type { HistoryEntry } from '../history';
import type { Note } from '../notes';
import type { Row } from '../row';
import { clip, oneLine } from '../text';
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
  evidence: gate.evidence,
  outcome,
});

/** For what is answered or said away from a gate. */
export const plainEntry = (row: Pick<Row, 'agent_id' | 'task' | 'stage'>, id: string, at: number): HistoryEntry => ({
  type: 'gate',
  at,
  agentId: row.agent_id,
  id,
  task: row.task,
  stage: row.stage,
  label: '',
  hash: id,
  openedAt: at,
  decidedAt: at,
  action: null,
  note: '',
  review: null,
  findings: [],
  evidence: NO_EVIDENCE,
  outcome: 'sent',
});

export const messageEvent = (row: Row, note: Note, outcome: HistoryEntry['outcome'], at: number): HistoryEntry => ({
  ...plainEntry(row, note.id, note.at),
  at,
  stage: note.stage,
  label: clip(oneLine(note.text), 120),
  action: note.kind === 'reopen' ? 'reopen' : 'message',
  note: note.text,
  outcome,
});
