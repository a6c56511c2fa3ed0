// What the operator's clicks do to an agent's memory. Each throws a sentence for the operator when it refuses.
import type { Answer, GateRef } from '../card';
import { checksHavePassed, failedChecks, withEnded } from '../evidence/evidence';
import { failureNote } from '../evidence/wording';
import { findingsRef, stageRef } from '../names';
import type { Decision } from '../records';
import type { QueueEntry } from '../row';
import { timestamp } from '../text';
import { asksForRedo, type Findings, type Review } from '../verdict';
import { unanswered, withDelivery } from './delivery';
import {
  runningJob,
  withEvidence,
  withGate,
  type ConnectedAgent,
  type FileAgent,
  type FileGate,
  type Gate,
  type Job,
  type Moment,
  type Tracked,
} from './memory';

export type AtGate = (FileAgent & { gate: FileGate }) | (ConnectedAgent & { gate: Gate });

/** At a gate that has no decision yet. */
export const isUndecided = (agent: Tracked): agent is AtGate =>
  agent.gate !== null && !agent.gate.decision && !agent.hidden;

/** The agent, if the gate and output that the click was drawn from are still open and undecided. */
export function atGate(agent: Tracked | undefined, { agentId, gateId, hash }: GateRef): AtGate {
  const gate = agent?.gate;
  if (!agent || !gate || agent.hidden) throw new Error(`${agentId} has no open gate.`);
  if (gate.id !== gateId || gate.hash !== hash) throw new Error(`${agentId}: the output changed; look again.`);
  if (gate.decision) throw new Error(`${agentId}: this gate already has its decision.`);
  return agent as AtGate;
}

/** Only answers that can be delivered. A verdict or a check's result that lands mid-click changes the list, so the click is refused. */
export function answersFor({ kind, gate }: Tracked): Answer[] {
  if (!gate || gate.decision) return [];
  const redo = asksForRedo(gate.review?.verdict) || failedChecks(gate.evidence).length > 0;
  if (kind === 'file') return redo ? ['redo'] : ['proceed', 'send-back'];
  if (redo) return ['redo', 'override', 'stop'];
  return [checksHavePassed(gate.evidence) ? 'proceed' : 'override', 'send-back', 'stop'];
}

/** Adds a queue entry for a file agent. It takes the place of an earlier one of its kind. */
function announce(agent: Tracked, decision: QueueEntry['decision'], context: string | null, moment: Moment): Tracked {
  if (agent.kind !== 'file' || !agent.gate) return agent;
  const entry = {
    agent_id: agent.row.agent_id,
    decision,
    reviewer_context: context,
    decided_at: timestamp(moment.now),
  };
  const needed = agent.gate.deliveries.filter(
    (each) => each.entry.decision !== decision && !(each.entry.decision === 'research' && each.state === 'pending'),
  );
  const delivery = {
    id: moment.mintId(),
    entry,
    state: 'pending',
    ticket: null,
    contested: false,
    at: moment.now,
  } as const;
  return withGate(agent, { deliveries: [...needed, delivery] });
}

const outputRefOf = ({ row }: Tracked): string => row.output_ref ?? stageRef(row.agent_id, row.stage);

/** The verdict file is the only way to give a file agent a note, or to make it drop a verdict on an earlier output. */
function signedByOperator(agent: AtGate, answer: Answer, note: string): Review | null {
  const signed = { by: 'the operator', tokens: null };
  if (answer === 'send-back') {
    const { review: passed } = agent.gate;
    const kept = passed?.notes
      ? `\n\nThe reviewer (${passed.by}) had no objection to going on, and noted:\n\n${passed.notes}`
      : '';
    return { verdict: 'REVISE', notes: note + kept, ...signed, ...(passed?.placed && { placed: passed.placed }) };
  }
  if (agent.kind !== 'file') return null;
  const { review, holdsRedo } = agent.gate;
  if (answer === 'redo' && review && note) return { ...review, notes: `${review.notes}\n\nFrom the operator: ${note}` };
  return holdsRedo && !review
    ? { verdict: 'PASS', notes: 'The earlier verdict was for an output that has since changed.', ...signed }
    : null;
}

const CAPPED = 'The reviewer gave PASS, but a check failed, so it cannot pass.\n\n';

/** Holds a PASS at REVISE from when a check fails until all have passed. The same object if that changes nothing. */
export function withVerdictCapped<T extends Tracked>(agent: T): T {
  if (!agent.gate?.review || agent.gate.decision) return agent;
  const { review, evidence } = agent.gate;
  if (review.verdict === 'PASS' && failedChecks(evidence).length)
    return withGate(agent, { review: { ...review, verdict: 'REVISE', notes: CAPPED + review.notes, capped: true } });
  if (!review.capped || !checksHavePassed(evidence)) return agent;
  return withGate(agent, {
    review: { ...review, verdict: 'PASS', notes: review.notes.replace(CAPPED, ''), capped: false },
  });
}

export const withChecksEnded = (agent: AtGate): AtGate =>
  withEvidence(agent, {
    checks: withEnded(agent.gate.evidence.checks),
  });

export function settle(open: AtGate, action: Decision['action'], note: string, now: number): AtGate {
  const agent = withVerdictCapped(open);
  const { id: gateId, hash, review, findings, evidence } = agent.gate;
  const failures = action === 'redo' ? failureNote(evidence) : '';
  const decision: Decision = { gateId, hash, action, note, review, findings, failures, at: now };
  return withGate(withChecksEnded(agent), { decision, job: null });
}

export function decide(agent: AtGate, answer: Answer, note: string, moment: Moment): Tracked {
  if (!answersFor(agent).includes(answer))
    throw new Error(`${agent.row.agent_id}: the verdict or a check changed; look again.`);
  if (answer === 'send-back' && !note) throw new Error('Write a note first: it tells the agent what to change.');
  const action = answer === 'stop' ? 'stop' : answer === 'redo' || answer === 'send-back' ? 'redo' : 'advance';
  const signed = signedByOperator(agent, answer, note);
  const review = signed ?? agent.gate.review;
  let next: Tracked = settle(withGate(withEvidence(agent, { returned: false }), { review }), action, note, moment.now);
  if (signed) next = announce(next, 'review', outputRefOf(agent), moment);
  return announce(next, 'proceed', agent.gate.findings.length ? findingsRef(agent.row.agent_id) : null, moment);
}

export function startJob(agent: AtGate, request: Pick<Job, 'kind' | 'ask' | 'file'>, moment: Moment): Tracked {
  const running = runningJob(agent.gate);
  if (running) throw new Error(`${agent.row.agent_id}: the ${running.kind} is still running.`);
  const { kind, ask, file } = request;
  const next = withGate(agent, { job: { id: moment.mintId(), kind, ask, file, error: null }, attended: true });
  return kind === 'research' && agent.row.awaiting !== 'research' ? announce(next, 'research', null, moment) : next;
}

export type JobResult = { review: Review } | { findings: Findings } | { error: string };

/** A review is announced only now, so the agent cannot read an old verdict or wait on a failed one. */
export function finishJob(agent: Tracked, jobId: string, result: JobResult, moment: Moment): Tracked {
  const job = runningJob(agent.gate);
  if (job?.id !== jobId) return agent;
  if ('error' in result) return withGate(agent, { job: { ...job, error: result.error } });
  if ('findings' in result)
    return withGate(agent, { findings: [...(agent.gate?.findings ?? []), result.findings], job: null });
  return announce(withVerdictCapped(withGate(agent, { ...result, job: null })), 'review', outputRefOf(agent), moment);
}

export function resend(agent: Tracked | undefined, gateId: string, now: number): Tracked {
  const delivery = agent?.kind === 'file' && agent.gate?.id === gateId ? unanswered(agent.gate, now) : undefined;
  if (agent?.kind !== 'file' || !delivery) throw new Error('There is nothing to resend: the agent has moved on.');
  return withDelivery(agent, delivery.id, { state: 'pending', at: now });
}

/** The agent stays in memory, so that a stale writer cannot bring its card, or a gate it has passed, back. */
export const hide = (agent: Tracked): Tracked => ({ ...withGate(agent, { job: null }), hidden: 'dismissed' });
