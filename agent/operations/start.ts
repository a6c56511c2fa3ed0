import path from 'node:path';
import { spelled } from '../../shared/as-typed';
import { workOf, type Assignment } from '../../shared/mission/assignment';
import { keyOf, stageRef } from '../../shared/names';
import { firstRow, freshRecord, recordFromRow, takeUp, type Work } from '../../shared/record-steps';
import type { AgentRecord } from '../../shared/records';
import { DOMAINS, rowSchema, type Row } from '../../shared/row';
import { oneLine } from '../../shared/text';
import { parseOrThrow } from '../../shared/validation';
import { readAssignment } from '../../state/assignments';
import { moveOutputs, resolveRef } from '../../state/outputs';
import { isAlive } from '../../state/processes';
import { projectOf } from '../../state/project';
import { changeRecord, readAgent } from '../../state/records';
import { newId } from '../../state/write';
import { checkClaim, idFromTask } from './claims';
import {
  checkId,
  isLive,
  isSomeoneElse,
  outcomeOf,
  stoppedMessage,
  taken,
  withNotes,
  type Context,
  type Outcome,
} from './context';
import { withInputs } from './stage-wait';
import { keepStartingPoint } from './starting-point';

export interface StartRequest {
  agent_id?: string | undefined;
  domain?: string | undefined;
  task?: string | undefined;
  total_stages?: number | undefined;
  label?: string | undefined;
  parent?: string | undefined;
}

const UNHOOKED =
  'The AgenticOS hooks do not run in its session, so nothing holds it at a gate. Its settings may turn hooks off.';

function describedWork(agentId: string, request: StartRequest): Work {
  const domain = spelled(DOMAINS, request.domain ?? 'general');
  const task = oneLine(request.task ?? '');
  const { total_stages } = request;
  if (!domain) throw new Error(`The domain must be one of ${DOMAINS.join(', ')}. Call start again with one of them.`);
  if (!task) throw new Error('The task is empty. Call start again with one sentence on what you will do.');
  if (total_stages === undefined) throw new Error('The number of stages is missing. Call start again with it.');
  const stage_label = oneLine(request.label ?? '') || 'Stage 1';
  return { agent_id: agentId, domain, task, stage_label, total_stages, spawned_by: null };
}

/** A mission outranks what the agent says of itself. */
function rowFor(agentId: string, request: StartRequest, assignment: Assignment | null): Row {
  const work = assignment ? workOf(agentId, assignment) : describedWork(agentId, request);
  const row = firstRow({ ...work, spawned_by: request.parent ?? null });
  return parseOrThrow(rowSchema, row, 'Correct this and call start again');
}

function checkFree({ self }: Context, { row, owner, gate, stopped }: AgentRecord): void {
  if (stopped) throw new Error(stoppedMessage(row.agent_id));
  if (row.status === 'complete' || row.status === 'error') return;
  if (gate?.waiter && gate.waiter.pid !== process.pid && isAlive(gate.waiter))
    throw taken(row.agent_id, gate.waiter.pid);
  if (isLive(owner) && isSomeoneElse(owner, self)) throw taken(row.agent_id, owner.process.pid);
}

/** The unfinished work under this id, whether a connected agent or a file agent left it. */
function unfinished(context: Context, agentId: string, stored: AgentRecord | null): AgentRecord | null {
  const source = readAgent(context.folder, agentId, stored);
  const record = source?.kind === 'connected' && !source.record.dismissed ? source.record : null;
  if (source?.row.status !== 'complete') checkClaim(context, agentId, record);
  if (record) checkFree(context, record);
  if (!source || source.row.status === 'complete') return null;
  if (source.kind === 'connected') return record;
  return recordFromRow(source.row, newId(), Date.now());
}

/** New work under an old id must not inherit the old work's stage, or an approval that is waiting for it. */
function checkSameWork({ task, total_stages: total }: StartRequest, row: Row): void {
  if ((task === undefined || oneLine(task) === oneLine(row.task)) && (total ?? row.total_stages) === row.total_stages)
    return;
  const found = `${row.agent_id} has unfinished work: "${row.task}", at stage ${row.stage} of ${row.total_stages}.`;
  throw new Error(
    `${found} To resume it, call start with the id alone. For other work, use another id or ask the operator to dismiss its card.`,
  );
}

function briefing({ folder }: Context, { row, gate, mustGate, timedOut }: AgentRecord, resumed: boolean): string {
  const where = `stage ${row.stage} of ${row.total_stages}`;
  if (!resumed) return `Started as ${row.agent_id}. Work on ${where}, then call stage, gate or done with its output.`;
  if (gate) return `Resumed at the open gate of ${where}. Call gate, with no output, to wait for the decision.`;
  if (timedOut) return `Resumed at ${where}, which is still not approved. Call gate with its output again.`;
  const earlier =
    row.stage > 1 ? ` Your last finished output is ${resolveRef(folder, stageRef(row.agent_id, row.stage - 1))}.` : '';
  return `Resumed "${row.task}" at ${where}.${earlier}${mustGate ? ' This stage must end with gate.' : ''}`;
}

export async function start(context: Context, request: StartRequest): Promise<Outcome & { outputs?: string[] }> {
  const { folder, self } = context;
  const agentId = request.agent_id ?? idFromTask(folder, request.task ?? '');
  checkId(agentId);
  if (request.parent) checkId(request.parent);
  const assignment = readAssignment(folder, agentId);
  if (assignment?.blockedBy.length) {
    throw new Error(`${agentId} may start only when ${assignment.blockedBy.join(' and ')} is approved. End your turn.`);
  }
  if (assignment?.worktree?.next) throw new Error(`The worktree of ${agentId} is not ready yet. End your turn.`);
  // Bad input is refused before anything is created, even when there is work to resume.
  if (request.task !== undefined || !request.agent_id) rowFor(agentId, request, assignment);
  folder.ensure();
  const halt = context.unhooked ? ({ cause: 'not-enforced', text: UNHOOKED, at: Date.now() } as const) : null;
  const arrival = { owner: self, halt, waitingFor: null };
  const project = projectOf(self.cwd);

  let resumed = false;
  const record = await changeRecord(folder, agentId, (stored) => {
    if (!request.agent_id && stored) throw new Error('Another agent has just taken that id. Call start again.');
    const earlier = unfinished(context, agentId, stored);
    resumed = earlier !== null;
    if (earlier) {
      if (!assignment) checkSameWork(request, earlier.row);
      const conversation = earlier.conversation?.session === self.session ? earlier.conversation : null;
      return takeUp({ ...earlier, ...arrival, conversation, project: (!assignment && earlier.project) || project });
    }
    if (assignment && stored?.row.status === 'complete') {
      throw new Error(
        `${agentId} has finished its part of the mission "${assignment.mission}". Use another id for new work.`,
      );
    }
    const fresh = freshRecord(newId(), rowFor(agentId, request, assignment), Date.now());
    moveOutputs(folder, agentId, path.join(folder.archive, `${keyOf(agentId)}-before-${fresh.workId}`));
    return { ...fresh, ...arrival, project };
  });
  if (!resumed) await keepStartingPoint(context, record, assignment);
  return withNotes(context, record, withInputs(folder, record, outcomeOf(record, briefing(context, record, resumed))));
}
