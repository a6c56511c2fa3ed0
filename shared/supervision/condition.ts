// The one state that an agent is in, and so what the operator may do with it. Cards, missions and commands all ask here.
import type { CardState, WorkerState } from '../card';
import { pausesMission } from '../halt';
import type { Activity, AgentRecord, PermissionRequest, ProcessRef } from '../records';
import { isFinished, saysWaitingForWork } from '../row';
import { unanswered } from './delivery';
import { isChecking, type Delivery, type Tracked } from './memory';
import type { Need } from './needs';

export interface WorkerFacts {
  state: WorkerState;
  /** What holds the worker up. */
  note: string | null;
}

export const NO_WORKER: WorkerFacts = { state: 'none', note: null };

/** All that is known of one agent. */
export interface Situation {
  agent: Tracked;
  record: AgentRecord | null;
  activity: Activity | null;
  requests: PermissionRequest[];
  need: Need | null;
  /** The agent's process is known to have ended. */
  gone: boolean;
  worker: WorkerState;
  quietMs: number;
  now: number;
}

export interface Condition {
  state: CardState;
  /** When the wait or the quiet began. */
  since: number | null;
}

export const lostDelivery = (agent: Tracked, now: number): Delivery | undefined =>
  agent.kind === 'file' && agent.gate ? unanswered(agent.gate, now) : undefined;

/** For unfinished work that no process is doing. */
function unattended({ agent, need, gone, worker }: Situation): Condition | null {
  const since = agent.gate?.openedAt ?? agent.changedAt;
  if (worker === 'resting') return agent.gate ? null : { state: 'needs-you', since: need?.at ?? since };
  if (need && (worker === 'awaited' ? pausesMission(need.cause) : need.cause === 'cleared'))
    return { state: 'needs-you', since: need.at };
  if (worker === 'awaited' || worker === 'paused') return { state: 'paused', since };
  // With no owner, a gate has nobody to take its decision either.
  if ((gone || agent.gate?.decision) && worker === 'none') return { state: 'gone', since };
  return agent.gate && !agent.gate.decision ? null : { state: 'starting', since: null };
}

function attended({ agent, record, activity, requests, need, quietMs, now }: Situation): Condition {
  const { row, gate, changedAt } = agent;
  if (gate && !gate.decision && isChecking(gate) && !requests.length)
    return { state: 'checking', since: gate.openedAt };
  if (gate && !gate.decision) return { state: 'needs-you', since: gate.openedAt };
  const call = requests[0] ?? need;
  if (call) return { state: 'needs-you', since: call.at };
  if (gate) return { state: lostDelivery(agent, now) ? 'needs-you' : 'sent', since: gate.decision?.at ?? null };
  if (record ? record.waitingFor : saysWaitingForWork(row)) return { state: 'waiting', since: null };
  const lastSign = Math.max(changedAt, activity?.at ?? 0);
  return now - lastSign >= quietMs ? { state: 'quiet', since: lastSign } : { state: 'working', since: null };
}

export function conditionOf(situation: Situation): Condition {
  const { agent, record, gone } = situation;
  if (record?.stopped) return { state: 'stopped', since: null };
  if (agent.row.status === 'error') return { state: 'error', since: agent.changedAt };
  if (agent.row.status === 'complete') return { state: 'done', since: null };
  if (situation.worker === 'queued') return { state: 'queued', since: null };
  return ((gone || record?.owner === null) && unattended(situation)) || attended(situation);
}

/** At an undecided gate, Stop is one of the gate's answers instead. */
export const mayStop = ({ agent: { row, gate }, record, gone, worker }: Situation): boolean =>
  record !== null &&
  !isFinished(row) &&
  (!gone || (worker !== 'none' && worker !== 'awaited')) &&
  (!gate || gate.decision !== null);

export const mayDismiss = ({ agent, record, gone, worker }: Situation): boolean =>
  isFinished(agent.row) || (!['running', 'resting', 'queued'].includes(worker) && (!record?.owner?.lasting || gone));

export function mayContinue(situation: Situation): boolean {
  const { state } = conditionOf(situation);
  const { record, need, worker } = situation;
  if (state === 'needs-you') return need?.cause === 'cleared' && worker === 'none';
  return state === 'quiet' ? !record?.owner?.lasting : state === 'error' || state === 'gone' || state === 'stopped';
}

export const mayReopen = ({ record }: Situation): boolean => record?.row.status === 'complete';

/** Its terminal is still open, and a message would begin a turn there. */
export const isInTerminal = (record: AgentRecord | null, isAlive: (ref: ProcessRef) => boolean): boolean =>
  Boolean(record?.conversation?.wakes && record.owner && !record.owner.ended && isAlive(record.owner.process));

export const isHooked = ({ record, need }: Situation): boolean =>
  Boolean(record?.owner?.caller) && need?.cause !== 'not-enforced';

export function whyNoMessages(situation: Situation): string | null {
  const { record, gone, worker } = situation;
  if (!record) return 'it works through files, and reads only decisions.';
  if (record.row.status === 'complete') return 'it has finished. Reopen it to give it more to do.';
  if (record.row.status === 'error') return 'it has stopped. Continue it, and this goes with it as a note.';
  if (worker !== 'none') return null;
  if (gone) return 'its process has ended. Continue it, and this goes with it as a note.';
  return isHooked(situation) ? null : 'the AgenticOS hooks do not run in its session, so it would never get it.';
}
