// Where an agent stands, and so what the operator may do with it. Cards, missions and commands all ask here.
import type { CardState } from '../card';
import type { Activity, AgentRecord, PermissionRequest } from '../records';
import { isFinished, saysWaitingForWork } from '../row';
import { unanswered } from './delivery';
import type { Delivery, Tracked } from './memory';

/** All that is known of one agent. */
export interface Situation {
  agent: Tracked;
  record: AgentRecord | null;
  activity: Activity | null;
  requests: PermissionRequest[];
  /** The agent's process is known to have ended. */
  gone: boolean;
  /** Its mission will give it a worker when that is resumed, or has room. */
  awaitsWorker: boolean;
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

export function conditionOf({
  agent,
  record,
  activity,
  requests,
  gone,
  awaitsWorker,
  quietMs,
  now,
}: Situation): Condition {
  const { row, gate, changedAt } = agent;
  if (record?.stopped) return { state: 'stopped', since: null };
  if (row.status === 'error') return { state: 'error', since: changedAt };
  if (row.status === 'complete') return { state: 'done', since: null };
  if (gone) return { state: awaitsWorker ? 'paused' : 'gone', since: gate?.openedAt ?? changedAt };
  if (gate && !gate.decision) return { state: 'needs-you', since: gate.openedAt };
  if (requests[0]) return { state: 'needs-you', since: requests[0].at };
  if (gate) return { state: lostDelivery(agent, now) ? 'needs-you' : 'sent', since: gate.decision?.at ?? null };
  const lastSign = Math.max(changedAt, activity?.at ?? 0);
  const waitsForWork = record ? record.waitingFor !== null : saysWaitingForWork(row);
  return now - lastSign >= quietMs && !waitsForWork
    ? { state: 'quiet', since: lastSign }
    : { state: 'working', since: null };
}

/** At an undecided gate, Stop is one of the gate's answers instead. */
export const mayStop = ({ agent: { row, gate }, record, gone }: Situation): boolean =>
  record !== null && !isFinished(row) && !gone && (!gate || gate.decision !== null);

export const mayDismiss = ({ agent, record, gone }: Situation): boolean =>
  !record?.owner?.lasting || isFinished(agent.row) || gone;

export function mayContinue(situation: Situation): boolean {
  const { state } = conditionOf(situation);
  return (
    state === 'error' ||
    state === 'gone' ||
    state === 'stopped' ||
    (state === 'quiet' && !situation.record?.owner?.lasting)
  );
}
