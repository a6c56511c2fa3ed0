// How a connected agent's record moves. Pure: agent/ and the app add the files and locks.
import { CONTEXT_GATE_PCT } from './context-gate';
import { stageRef } from './names';
import { withNote } from './notes';
import { notesOf, type Advice, type AgentRecord, type Decision } from './records';
import { errorCodeIn, isWaiting, progressAt, shownStage, type Row } from './row';
import { clip, oneLine } from './text';

const CONTEXT_GATE_LABEL = `Context at ${CONTEXT_GATE_PCT}%, awaiting approval to continue`;

export const withRow = (record: AgentRecord, row: Partial<Row>): AgentRecord => ({
  ...record,
  row: { ...record.row, ...row },
});

export type Work = Pick<Row, 'agent_id' | 'domain' | 'task' | 'stage_label' | 'total_stages' | 'spawned_by'>;

export const firstRow = (work: Work): Row => ({
  agent_id: work.agent_id,
  domain: work.domain,
  task: work.task,
  stage_label: work.stage_label,
  stage: 1,
  total_stages: work.total_stages,
  progress_pct: work.total_stages >= 1 ? progressAt(1, work.total_stages) : 0,
  status: 'active',
  context_pct_used: 0,
  output_ref: stageRef(work.agent_id, 1),
  awaiting: null,
  error_msg: null,
  spawned_by: work.spawned_by,
  reviewer_verdict: null,
  updated_at: '',
});

export const freshRecord = (workId: string, row: Row, startedAt: number): AgentRecord => ({
  workId,
  startedAt,
  timedOut: false,
  row,
  project: null,
  halt: null,
  owner: null,
  gate: null,
  approvedTree: null,
  mustGate: false,
  contextGated: false,
  acknowledged: null,
  waitingFor: null,
  notes: [],
  conversation: null,
  stopped: false,
  dismissed: false,
});

/** For work that a file agent began. A stage that stood at a gate must end at one. */
export const recordFromRow = (row: Row, workId: string, now: number): AgentRecord => ({
  ...freshRecord(workId, { ...row, stage: shownStage(row) }, now),
  mustGate: isWaiting(row) || errorCodeIn(row) === 'ApprovalTimeout',
});

/** Takes in a measurement. Falling below the threshold arms the context gate again. */
export const withContext = (record: AgentRecord, pct: number): AgentRecord => ({
  ...withRow(record, { context_pct_used: pct }),
  contextGated: record.contextGated && pct >= CONTEXT_GATE_PCT,
});

export const needsContextGate = ({ row, contextGated }: AgentRecord): boolean =>
  row.context_pct_used >= CONTEXT_GATE_PCT && !contextGated;

export function openGate(record: AgentRecord, gate: NonNullable<AgentRecord['gate']>): AgentRecord {
  const forContext = needsContextGate(record);
  const waiting = withRow(record, {
    status: 'waiting_approval',
    awaiting: 'proceed',
    reviewer_verdict: null,
    output_ref: stageRef(record.row.agent_id, record.row.stage),
    stage_label: forContext ? CONTEXT_GATE_LABEL : gate.label,
  });
  return { ...waiting, gate, mustGate: true, timedOut: false, contextGated: record.contextGated || forContext };
}

export const withAdvice = (record: AgentRecord, { busy, verdict }: Advice): AgentRecord =>
  withRow(record, {
    status: busy ? 'waiting_review' : 'waiting_approval',
    awaiting: busy ?? 'proceed',
    reviewer_verdict: busy === 'review' ? null : verdict,
  });

function leaveGate(record: AgentRecord): AgentRecord {
  const stage_label = record.gate?.label ?? record.row.stage_label;
  return { ...withRow(record, { status: 'active', awaiting: null, reviewer_verdict: null, stage_label }), gate: null };
}

/** On to the next stage, or complete after the last. */
export function advance(record: AgentRecord, label: string | null): AgentRecord {
  const left = { ...leaveGate(record), mustGate: false };
  const { agent_id, stage, total_stages } = record.row;
  if (stage >= total_stages) {
    return withRow(left, { status: 'complete', progress_pct: 100, output_ref: stageRef(agent_id, stage) });
  }
  return withRow(left, {
    stage: stage + 1,
    stage_label: label ?? `Stage ${stage + 1}`,
    progress_pct: progressAt(stage + 1, total_stages),
    output_ref: stageRef(agent_id, stage + 1),
  });
}

export const fail = (record: AgentRecord, message: string): AgentRecord =>
  withRow(leaveGate(record), { status: 'error', error_msg: clip(oneLine(message), 2000) });

const stopped = (record: AgentRecord, why: string): AgentRecord => ({
  ...fail(record, `Stopped: by the operator at stage ${record.row.stage}. ${why}`),
  stopped: true,
});

/** A worker is ended before it can read the note, so that waits for whoever goes on. */
export const stop = (record: AgentRecord, text: string, at: number): AgentRecord =>
  withNote(stopped(record, ''), { id: `stop-${at}`, kind: 'stop', stage: record.row.stage, text, at, heard: false });

/** A decision that the agent will never take still has words for whoever goes on. */
export function overtaking(record: AgentRecord, decision: Decision | null): AgentRecord {
  if (!decision || decision.gateId !== record.gate?.id) return record;
  const { action: kind, gateId: id, note, at } = decision;
  const text = kind === 'redo' ? notesOf(decision) : note;
  return kind === 'timeout' ? record : withNote(record, { id, kind, stage: record.row.stage, text, at, heard: false });
}

export const timeoutMessage = (stage: number): string =>
  `ApprovalTimeout: No decision within the gate limit at stage ${stage}`;

export const endsWork = ({ row }: AgentRecord, { action }: Decision): boolean =>
  action === 'advance' ? row.stage >= row.total_stages : action !== 'redo';

/** An approval counts only for the output that the operator saw. If `hash` shows a change, the gate opens anew. */
export function applyDecision(
  record: AgentRecord,
  decision: Decision,
  hash: string,
  mintId: () => string,
): AgentRecord {
  const { gate, row } = record;
  if (gate?.id !== decision.gateId) return record;
  const seen = { ...record, acknowledged: gate.id };
  const noted = (kind: 'advance' | 'redo', text: string): AgentRecord =>
    withNote(seen, { id: gate.id, kind, stage: row.stage, text, at: decision.at, heard: true });
  switch (decision.action) {
    case 'advance': {
      if (hash !== decision.hash) return openGate(record, { ...gate, id: mintId() });
      return advance(
        { ...noted('advance', decision.note), approvedTree: gate.snapshot?.tree ?? record.approvedTree },
        gate.nextLabel,
      );
    }
    case 'redo':
      return leaveGate(noted('redo', notesOf(decision)));
    case 'stop':
      return stop(seen, decision.note, decision.at);
    case 'timeout':
      return fail({ ...seen, timedOut: true }, timeoutMessage(row.stage));
  }
}

/** An agent that is dismissed at a gate was not approved, so it is stopped. */
export const dismiss = (record: AgentRecord): AgentRecord => ({
  ...(record.gate ? stopped(record, 'Its card was dismissed.') : record),
  dismissed: true,
});

/** Lets a new process take the work up, even after Stop or Dismiss. */
export const release = (record: AgentRecord): AgentRecord =>
  withRow(
    { ...record, stopped: false, dismissed: false, timedOut: false, owner: null, halt: null, waitingFor: null },
    {},
  );

/** Makes halted work active, as `start` does. At a gate the row stays as it is. */
export const takeUp = (record: AgentRecord): AgentRecord =>
  withRow(record, record.gate ? {} : { status: 'active', awaiting: null, error_msg: null, reviewer_verdict: null });

/** Puts a complete agent back at its last stage, which then ends at a gate. */
export const reopen = (record: AgentRecord, label: string): AgentRecord =>
  withRow({ ...release(record), mustGate: true }, { status: 'active', stage_label: label });
