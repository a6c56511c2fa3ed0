import { isPast } from '../../shared/approval';
import { keyOf, parseDependency, stageRef, type Dependency } from '../../shared/names';
import { unheard } from '../../shared/notes';
import { withRow } from '../../shared/record-steps';
import type { AgentRecord } from '../../shared/records';
import { isFinished, writtenAt, type Row } from '../../shared/row';
import { wasDelivered } from '../../shared/supervision/delivery';
import { MEMORY_FORMAT, type Tracked } from '../../shared/supervision/memory';
import { readAssignment } from '../../state/assignments';
import type { StateFolder } from '../../state/folder';
import { resolveRef } from '../../state/outputs';
import { peekPrivate } from '../../state/private-file';
import { isAlive } from '../../state/processes';
import { isInProject } from '../../state/project';
import { readAgent, readRecord } from '../../state/records';
import { waitFor } from '../../state/watch';
import { makeDir } from '../../state/write';
import { holdOf } from './claims';
import {
  change,
  checkId,
  isLive,
  outcomeOf,
  own,
  refuseAtGate,
  withNotes,
  type Context,
  type Outcome,
} from './context';
import { refuseIfHeld } from './stage-wait';

export interface WaitOutcome extends Outcome {
  action: 'approved' | 'waiting';
  outputs: string[];
}

/** A file agent's word is not enough if the app saw it stop at a gate that the operator never opened. */
function walkedPastGate(agent: Tracked, stage: number): boolean {
  if (agent.kind !== 'file') return false;
  const { gate, skipped } = agent;
  const unopened = gate && gate.stage <= stage && !(gate.decision?.action === 'advance' && wasDelivered(gate));
  return Boolean(unopened) || skipped.some((each) => each <= stage);
}

/** Work in another project, or work that stopped short before the waiter began, merely has the same id. */
function isPresentWork(folder: StateFolder, record: AgentRecord, waiter: AgentRecord): boolean {
  const { row, dismissed, project, owner, gate } = record;
  if (readAssignment(folder, row.agent_id)) return true;
  if (project && waiter.project && !isInProject(project, waiter.project) && !isInProject(waiter.project, project))
    return false;
  const recent = writtenAt(row) + 1000 > waiter.startedAt;
  if (isFinished(row)) return recent || (row.status === 'complete' && !dismissed);
  return !dismissed && (recent || isLive(owner) || Boolean(gate?.waiter && isAlive(gate.waiter)));
}

function find(folder: StateFolder, agentId: string, waiter: AgentRecord): { row: Row; remembered?: Tracked } | null {
  const source = readAgent(folder, agentId);
  if (source?.kind === 'connected') return isPresentWork(folder, source.record, waiter) ? source.record : null;
  const remembered = peekPrivate(folder.memory, MEMORY_FORMAT)?.agents.find(
    ({ row }) => keyOf(row.agent_id) === keyOf(agentId),
  );
  const recent = remembered && remembered.changedAt > waiter.startedAt;
  const row = source?.row ?? (remembered && (!remembered.hidden || recent) ? remembered.row : null);
  const failedEarlier = row?.status === 'error' && !recent && !(writtenAt(row) + 1000 > waiter.startedAt);
  return row && !failedEarlier ? { row, remembered } : null;
}

function isApproved(
  { row, remembered }: NonNullable<ReturnType<typeof find>>,
  { agentId, stage }: Dependency,
): boolean {
  if (stage !== null && stage > row.total_stages) {
    throw new Error(`${agentId} has only ${row.total_stages} stages. Call wait again with one of them.`);
  }
  if (isPast(row, stage)) return !remembered || !walkedPastGate(remembered, stage ?? row.total_stages);
  if (row.status === 'error') {
    throw new Error(
      `${agentId} failed before that work was approved (${row.error_msg}). Call fail, or wait again later.`,
    );
  }
  return false;
}

export async function wait(context: Context, request: { agent_id: string; for: string }): Promise<WaitOutcome> {
  const { folder } = context;
  const { agent_id: agentId } = request;
  checkId(agentId);
  const other = parseDependency(request.for);
  if (!other || keyOf(other.agentId) === keyOf(agentId)) {
    throw new Error('Name another agent to wait for, as AGENT-01, or one of its stages, as AGENT-01:2.');
  }
  let record = own(context, agentId, readRecord(folder, agentId));
  refuseAtGate(record);
  refuseIfHeld(readAssignment(folder, agentId), record);
  const { stage_label: label } = record.row;
  const name = `${other.agentId}${other.stage ? ` stage ${other.stage}` : ''}`;
  const relabel = async (stage_label: string, waitingFor: AgentRecord['waitingFor']): Promise<void> => {
    if (stage_label === record.row.stage_label) return;
    record = await change(context, agentId, (stored) =>
      withRow({ ...own(context, agentId, stored), waitingFor }, { stage_label }),
    );
  };

  makeDir(folder.inbox(agentId));
  const row = await waitFor([folder.root, folder.internal, folder.inbox(agentId)], context.signal, async () => {
    if (unheard(own(context, agentId, readRecord(folder, agentId))).length) return false;
    const found = find(folder, other.agentId, record);
    if (found && isApproved(found, other)) return holdOf(folder, agentId) ? null : found.row;
    const missingSince = found || readAssignment(folder, other.agentId) ? null : Date.now();
    await relabel(`Waiting for ${name}${found ? '' : ', which has not started'}`, { ...other, missingSince });
    return null;
  }).finally(() => relabel(label, null));
  if (!row) {
    const why = find(folder, other.agentId, record) ? 'is not approved yet' : 'has not started, so check the id';
    const outcome: WaitOutcome = {
      action: 'waiting',
      ...outcomeOf(record, `${request.for} ${why}. Call wait again.`),
      outputs: [],
    };
    return withNotes(context, readRecord(folder, agentId) ?? record, outcome);
  }
  // It may be this run's work, finished early, or that of an earlier agent with the same id.
  const earlier =
    row.status === 'complete' && writtenAt(row) + 1000 < record.startedAt
      ? ` It finished "${row.task}" at ${row.updated_at}, before you started: if that is not the work you need, call fail.`
      : '';
  const stages = Array.from({ length: other.stage ?? row.total_stages }, (_, at) => at + 1);
  const outputs = stages.map((stage) => resolveRef(folder, stageRef(other.agentId, stage)));
  return {
    action: 'approved',
    ...outcomeOf(record, `${request.for} is approved.${earlier} Read its outputs and go on.`),
    outputs,
  };
}
