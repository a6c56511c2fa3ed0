import { diffRef } from '../../shared/names';
import { unheard } from '../../shared/notes';
import { applyDecision, endsWork, openGate, withAdvice } from '../../shared/record-steps';
import { ADVICE_FORMAT, DECISION_FORMAT, type AgentRecord, type Decision } from '../../shared/records';
import { composeStageOutput } from '../../shared/stage-output';
import { readAssignment } from '../../state/assignments';
import { readGateContent, identityOf } from '../../state/gate-content';
import { resolveRef, writeOutput } from '../../state/outputs';
import { runningApp } from '../../state/presence';
import { peekPrivate, readPrivate } from '../../state/private-file';
import { isAlive, processRef } from '../../state/processes';
import { readRecord, saveRecord } from '../../state/records';
import { waitFor } from '../../state/watch';
import { makeDir, newId, removeFile } from '../../state/write';
import { logError } from '../../system/log';
import { holdOf } from './claims';
import { codeChange } from './code-change';
import { change, checkId, own, taken, withNotes, type Context } from './context';
import { gateOutcome, type GateOutcome } from './gate-outcome';
import { gateThenWait } from './stage-wait';
import { nextLabel, saveOutput, submissionOf, type StageRequest, type Submitted } from './submission';

function isResubmission({ folder }: Context, record: AgentRecord, submission: Submitted): boolean {
  const { text: output, files } = readGateContent(folder, record.row, record);
  return (
    identityOf(files) === identityOf(submission.files) &&
    composeStageOutput(record.row, { output }, 0) === composeStageOutput(record.row, submission, 0)
  );
}

/** Opens a gate on the output, or takes up the open one. Different work gets a new gate. */
async function arrive(context: Context, request: StageRequest): Promise<AgentRecord> {
  const { folder } = context;
  const { agent_id: agentId } = request;
  const current = own(context, agentId, readRecord(folder, agentId));
  const submission =
    current.gate && request.output === undefined && !request.attach?.length
      ? null
      : await submissionOf(context, current, request);
  const assignment = readAssignment(folder, agentId);
  const code = submission && (await codeChange(folder, agentId, assignment));
  const waiter = processRef();

  return change(context, agentId, (stored) => {
    const record = own(context, agentId, stored);
    const { gate: open, row } = record;
    if (open?.waiter && open.waiter.pid !== waiter.pid && isAlive(open.waiter)) throw taken(agentId, open.waiter.pid);
    if (open) {
      const answer = readPrivate(folder.decision(agentId, open.id), DECISION_FORMAT);
      const same =
        !submission || (open.snapshot?.tree === code?.snapshot?.tree && isResubmission(context, record, submission));
      // A Stop or a redo that came while nobody was waiting is never shed by resubmitting.
      if (same || (answer && answer.action !== 'advance')) return { ...record, gate: { ...open, waiter } };
    }
    if (!submission || row.stage !== current.row.stage) throw new Error(`${agentId} has just moved on. Call status.`);
    saveOutput(folder, record, submission);
    if (code?.snapshot) writeOutput(folder, diffRef(agentId, row.stage), code.diff);
    else removeFile(resolveRef(folder, diffRef(agentId, row.stage)));
    return openGate(record, {
      id: newId(),
      label: open?.label ?? row.stage_label,
      nextLabel: nextLabel(record, request, assignment),
      openedAt: Date.now(),
      waiter,
      snapshot: code?.snapshot ?? null,
      lastEdit: code?.lastEdit ?? null,
      codeProblem: code?.problem ?? null,
    });
  });
}

export const gate = (context: Context, request: StageRequest) => gateThenWait(awaitDecision, context, request);

async function awaitDecision(context: Context, request: StageRequest): Promise<GateOutcome> {
  const { folder } = context;
  const { agent_id: agentId } = request;
  checkId(agentId);
  let record = await arrive(context, request);
  const update = async (step: (stored: AgentRecord) => AgentRecord): Promise<void> => {
    record = await change(context, agentId, (stored) => step(stored ?? record));
  };
  if (!runningApp(folder))
    context.tell('The Command Center is closed. The gate stays open until the operator opens it.');

  async function check(): Promise<{ decision: Decision | null } | null> {
    const gateId = record.gate?.id ?? '';
    const decision = readPrivate(folder.decision(agentId, gateId), DECISION_FORMAT);
    // Read second, as the app holds a worker before it lets anyone decide.
    const hold = holdOf(folder, agentId);
    if (hold === 'rest' || (hold && decision)) return null;
    if (decision?.action === 'advance') await context.beforeApproval?.();
    if (decision) {
      const take = (stored: AgentRecord): AgentRecord =>
        applyDecision(stored, decision, readGateContent(folder, stored.row, stored).hash, newId);
      // An agent that works on need not wait for the copy of its row. One whose work is over may be ended at once.
      if (endsWork(record, decision)) await update(take);
      else {
        const saved = await saveRecord(folder, agentId, (stored) => take(stored ?? record));
        ({ record } = saved);
        setImmediate(() => void saved.publish().catch(logError));
      }
      if (record.acknowledged === gateId) return { decision };
    } else {
      const stored = readRecord(folder, agentId);
      if (stored?.workId !== record.workId)
        throw new Error(`The state of ${agentId} was removed while it waited. Call start.`);
      record = stored;
    }
    if (!record.gate || unheard(record).length) return { decision: null };
    const advice = peekPrivate(folder.advice(agentId), ADVICE_FORMAT);
    if (
      advice?.gateId === record.gate.id &&
      JSON.stringify(withAdvice(record, advice).row) !== JSON.stringify(record.row)
    ) {
      await update((stored) => (stored.gate?.id === advice.gateId ? withAdvice(stored, advice) : stored));
    }
    return null;
  }

  makeDir(folder.inbox(agentId));
  const ended = await waitFor([folder.inbox(agentId)], context.signal, check);
  if (record.gate)
    await update((stored) => (stored.gate ? { ...stored, gate: { ...stored.gate, waiter: null } } : stored));
  const outcome = gateOutcome(folder, record, ended?.decision ?? null);
  // After a decision they come with its next call, as it may first have to wait for other work.
  return record.gate ? withNotes(context, record, outcome) : outcome;
}
