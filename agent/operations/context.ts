// What every operation needs: the folder, who is calling, and the checks that they share.
import { ID_RULE, isSafeId } from '../../shared/names';
import { withContext } from '../../shared/record-steps';
import { ACTIVITY_FORMAT, isPresent, type AgentRecord, type Owner } from '../../shared/records';
import { clip } from '../../shared/text';
import type { StateFolder } from '../../state/folder';
import { takeNotes } from '../../state/notes';
import { peekPrivate } from '../../state/private-file';
import { isAlive } from '../../state/processes';
import { changeRecord } from '../../state/records';
import { checkClaim } from './claims';

export interface Context {
  folder: StateFolder;
  self: Owner;
  /** The call came from a session in which our hooks do not run. */
  unhooked?: boolean;
  /** Runs before an approval is acted on, and may replace the gate. */
  beforeApproval?(): Promise<void>;
  /** Ends a wait early: a deadline, or the caller giving up. */
  signal: AbortSignal;
  /** Something that the caller should hear before a wait ends. */
  tell(text: string): void;
}

/** What an operation returns. `message` tells a model what to do next. */
export interface Outcome {
  agent_id: string;
  status: string;
  stage: number;
  total_stages: number;
  message: string;
}

export function outcomeOf({ row }: AgentRecord, message: string): Outcome {
  return { agent_id: row.agent_id, status: row.status, stage: row.stage, total_stages: row.total_stages, message };
}

export function checkId(agentId: string): void {
  if (!isSafeId(agentId))
    throw new Error(`${JSON.stringify(clip(agentId, 80))} cannot be an agent id. Use ${ID_RULE}.`);
}

export const isLive = (owner: Owner | null): owner is Owner => owner !== null && isPresent(owner, isAlive);

/** Sub-agents share one process, so a different caller in the same session is someone else. */
export function isSomeoneElse(owner: Owner, self: Owner): boolean {
  const sameSession = owner.session !== null && owner.session === self.session;
  if (sameSession && owner.caller && self.caller) return owner.caller !== self.caller;
  if (sameSession && owner.lasting !== self.lasting) return false;
  return owner.process.pid !== self.process.pid;
}

export const taken = (agentId: string, pid: number): Error =>
  new Error(`${agentId} belongs to another live agent (process ${pid}). Use the id that you were given, or a new one.`);

export const stoppedMessage = (agentId: string): string =>
  `The operator stopped ${agentId}. Do no more work, call no more tools, and end your turn.`;

/** The record of an agent that this caller may move, brought up to date with its measured context. */
export function own(context: Context, agentId: string, record: AgentRecord | null): AgentRecord {
  const { folder, self } = context;
  if (!record || record.dismissed) throw new Error(`${agentId} has not started. Check the id, or call start first.`);
  const { owner, row } = record;
  const held = isLive(owner) && owner.lasting;
  if (held && isSomeoneElse(owner, self)) throw taken(agentId, owner.process.pid);
  if (record.stopped) throw new Error(stoppedMessage(agentId));
  if (row.status === 'complete') throw new Error(`${agentId} is complete. To begin new work, call start.`);
  checkClaim(context, agentId, record);
  if (row.status === 'error') throw new Error(`${agentId} is in error (${row.error_msg}). Call start to resume it.`);
  const sameShell = !self.lasting && owner?.lasting === false && owner.session === self.session;
  const owned = sameShell || (held && owner.session === self.session) ? record : { ...record, owner: self, halt: null };
  const activity = peekPrivate(folder.fileOf('activity', agentId), ACTIVITY_FORMAT);
  const pct = activity?.workId === record.workId ? activity.contextPct : null;
  return pct === null || pct === row.context_pct_used ? owned : withContext(owned, pct);
}

/** The app reads the record, so a step stands even while agents.json cannot be written. Failing would have the agent repeat it. */
export const change = (
  context: Context,
  agentId: string,
  step: (stored: AgentRecord | null) => AgentRecord,
): Promise<AgentRecord> => changeRecord(context.folder, agentId, step, context.tell);

export function refuseAtGate({ gate, row }: AgentRecord): void {
  if (gate) throw new Error(`${row.agent_id} is at a gate. Call gate again, with no output, to wait for the decision.`);
}

/** Adds what the operator has said meanwhile. */
export async function withNotes<T extends Outcome>(
  { folder, signal }: Context,
  record: AgentRecord,
  outcome: T,
): Promise<T> {
  // A caller that has given up would never read them.
  const notes = !signal.aborted && (await takeNotes(folder, record));
  return notes ? { ...outcome, message: `${outcome.message}\n\n${notes}` } : outcome;
}
