// The operations that end a stage without the operator.
import type { Assignment } from '../../shared/mission/assignment';
import * as steps from '../../shared/record-steps';
import type { AgentRecord } from '../../shared/records';
import { oneLine } from '../../shared/text';
import { readAssignment } from '../../state/assignments';
import { readRecord } from '../../state/records';
import { change, checkId, outcomeOf, own, refuseAtGate, type Context, type Outcome } from './context';
import { refuseIfHeld, whenStageMayBegin } from './stage-wait';
import { nextLabel, saveOutput, submissionOf, type StageRequest } from './submission';

function checkUngated(record: AgentRecord, assignment: Assignment | null, verb: 'stage' | 'done'): void {
  const { agent_id: id, stage: at, total_stages: total } = record.row;
  refuseAtGate(record);
  refuseIfHeld(assignment, record);
  if (record.mustGate || assignment?.stages[at - 1]?.gate) {
    throw new Error(`Stage ${at} of ${id} needs the operator's approval. Call gate with its output, not ${verb}.`);
  }
  if (verb === 'stage' && at === total) {
    throw new Error(`Stage ${at} is the last of ${id}'s ${total}, so there is no next stage. Call done, or gate.`);
  }
  if (verb === 'done' && at < total) {
    throw new Error(`${id} is at stage ${at} of ${total}. Finish each stage with stage or gate; done is for the last.`);
  }
}

/** Checks the call against the record as it stands, so that a refusal touches nothing. */
function prepare(context: Context, request: StageRequest, verb: 'stage' | 'done') {
  checkId(request.agent_id);
  const assignment = readAssignment(context.folder, request.agent_id);
  const check = (stored: AgentRecord | null): AgentRecord => {
    const record = own(context, request.agent_id, stored);
    checkUngated(record, assignment, verb);
    return record;
  };
  const current = check(readRecord(context.folder, request.agent_id));
  const finish = async (): Promise<AgentRecord> => {
    const submission = await submissionOf(context, current, request);
    return change(context, request.agent_id, (stored) => {
      const record = check(stored);
      saveOutput(context.folder, record, submission);
      return steps.advance(record, nextLabel(record, request, assignment));
    });
  };
  return { current, finish };
}

export async function stage(context: Context, request: StageRequest): Promise<Outcome> {
  const { current, finish } = prepare(context, request, 'stage');
  if (steps.needsContextGate(current)) return (await import('./gate')).gate(context, request);
  const record = await finish();
  const saved = outcomeOf(record, `Saved. Work on stage ${record.row.stage} of ${record.row.total_stages}.`);
  return whenStageMayBegin(context, saved);
}

export async function done(context: Context, request: StageRequest): Promise<Outcome> {
  return outcomeOf(await prepare(context, request, 'done').finish(), 'Saved. All stages are complete.');
}

export async function fail(context: Context, request: { agent_id: string; message: string }): Promise<Outcome> {
  const { agent_id: agentId, message } = request;
  checkId(agentId);
  if (!oneLine(message)) throw new Error('The message is empty. Call fail again with "ErrorType: what happened".');
  const failed = (stored: AgentRecord | null): AgentRecord => {
    const record = own(context, agentId, stored);
    refuseAtGate(record);
    return steps.fail(record, message);
  };
  failed(readRecord(context.folder, agentId));
  const record = await change(context, agentId, failed);
  return outcomeOf(record, 'The operator has been told. Do no more work, and end your turn.');
}
