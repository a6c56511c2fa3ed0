// Holds an agent between stages until the app has given it the work that the next one comes after.
import { isPast } from '../../shared/approval';
import type { Assignment } from '../../shared/mission/assignment';
import type { HandedOver } from '../../shared/mission/brief';
import { awaitedBy, heldMessage, isHeld, lacksInputs } from '../../shared/mission/inputs';
import type { Dependency } from '../../shared/names';
import { unheard } from '../../shared/notes';
import { withRow } from '../../shared/record-steps';
import type { AgentRecord } from '../../shared/records';
import { outputsOf, readAssignment } from '../../state/assignments';
import type { StateFolder } from '../../state/folder';
import { runningApp } from '../../state/presence';
import { readRecord } from '../../state/records';
import { change, checkId, outcomeOf, own, withNotes, type Context, type Outcome } from './context';
import type { GateOutcome } from './gate-outcome';
import type { StageRequest } from './submission';

/** A tool's result has less room than a brief. */
const OUTPUT_CHARS = 40_000;

type Told<T> = T & { outputs?: string[]; approved_work?: HandedOver[] };

/** Adds what the agent was given for its present stage, or that it must wait for it. */
export function withInputs<T extends Outcome>(folder: StateFolder, record: AgentRecord, outcome: T): Told<T> {
  const assignment = readAssignment(folder, record.row.agent_id);
  if (isHeld(assignment, record)) return { ...outcome, message: heldMessage(record) };
  if (assignment?.inputs.stage !== record.row.stage || !assignment.inputs.news) return outcome;
  const { news, sources, brought } = assignment.inputs;
  const message = [outcome.message, news, sources].filter(Boolean).join('\n\n');
  const approved_work = outputsOf(folder, brought, OUTPUT_CHARS);
  return { ...outcome, message, outputs: approved_work.map(({ file }) => file), approved_work };
}

function nextAwaited(folder: StateFolder, assignment: Assignment, record: AgentRecord): Dependency {
  const awaited = awaitedBy(assignment, record);
  const open = awaited.find(({ agentId, stage }) => {
    const row = readRecord(folder, agentId)?.row;
    return !row || !isPast(row, stage);
  });
  return open ?? awaited.at(-1) ?? { agentId: assignment.behind[0] ?? 'newer work', stage: null };
}

/** `waitingFor.held` tells the app that the agent is still, so its files may move. It stays until the agent is told. */
async function awaitInputs(context: Context, agentId: string): Promise<AgentRecord> {
  const { folder } = context;
  const { waitFor } = await import('../../state/watch');
  let record = own(context, agentId, readRecord(folder, agentId));
  const note = async (stage_label: string, waitingFor: AgentRecord['waitingFor']): Promise<void> => {
    if (stage_label === record.row.stage_label && Boolean(waitingFor) === Boolean(record.waitingFor)) return;
    record = await change(context, agentId, (stored) =>
      withRow({ ...own(context, agentId, stored), waitingFor }, { stage_label }),
    );
  };
  await waitFor([folder.dir('plans'), folder.dir('agents')], context.signal, async () => {
    record = own(context, agentId, readRecord(folder, agentId));
    const assignment = readAssignment(folder, agentId);
    if (!assignment || !(lacksInputs(assignment, record) || assignment.worktree?.next)) {
      await note(assignment?.stages[record.row.stage - 1]?.label ?? record.row.stage_label, null);
      return true;
    }
    if (assignment.worktree?.next && record.waitingFor) return null;
    const other = nextAwaited(folder, assignment, record);
    const label = `Waiting for ${other.agentId}${other.stage ? ` stage ${other.stage}` : ''}`;
    await note(label, { ...other, missingSince: null, held: true });
    return unheard(record).length ? true : null;
  });
  return record;
}

/** Call once a stage has ended. The result is kept back for as long as the next may not begin. */
export async function whenStageMayBegin<T extends Outcome>(context: Context, outcome: T): Promise<Told<T>> {
  const { folder } = context;
  const before = readRecord(folder, outcome.agent_id);
  const assignment = readAssignment(folder, outcome.agent_id);
  if (!before || !assignment || !isHeld(assignment, before)) return outcome;
  if (!runningApp(folder)) context.tell('The Command Center is closed. This stage can begin only once it is open.');
  const record = await awaitInputs(context, outcome.agent_id);
  const told = withInputs(folder, record, record.waitingFor ? { ...outcome, action: 'waiting' } : outcome);
  return withNotes(context, record, told);
}

export function refuseIfHeld(assignment: Assignment | null, record: AgentRecord): void {
  if (isHeld(assignment, record)) throw new Error(heldMessage(record));
}

type Gate = (context: Context, request: StageRequest) => Promise<GateOutcome>;

/** `gate` with no output is the one way back to waiting, whether for a decision or for other work. */
export async function gateThenWait(gate: Gate, context: Context, request: StageRequest): Promise<GateOutcome> {
  const { folder } = context;
  checkId(request.agent_id);
  const record = own(context, request.agent_id, readRecord(folder, request.agent_id));
  if (!isHeld(readAssignment(folder, request.agent_id), record))
    return whenStageMayBegin(context, await gate(context, request));
  if (request.output !== undefined) throw new Error(heldMessage(record));
  return whenStageMayBegin(context, {
    action: 'advance',
    ...outcomeOf(record, `Work on stage ${record.row.stage} of ${record.row.total_stages}.`),
    note: null,
    verdict: null,
    verdict_notes: null,
    findings: null,
    app_running: runningApp(folder) !== null,
  });
}
