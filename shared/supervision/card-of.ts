import type { Card, GateView, RequestView } from '../card';
import { changedAfterWords } from '../evidence/wording';
import type { Assignment } from '../mission/assignment';
import { olderWork } from '../mission/inputs';
import { runnerOfWork } from '../mission/runners';
import { isMessage, unheard } from '../notes';
import type { PermissionRequest } from '../records';
import { errorCodeIn, shownStage } from '../row';
import { runnerName } from '../runners';
import { clip, oneLine, someOf } from '../text';
import { gistOf } from '../tool-call';
import { answersFor } from './commands';
import {
  conditionOf,
  isHooked,
  lostDelivery,
  mayContinue,
  mayDismiss,
  mayReopen,
  mayStop,
  whyNoMessages,
  type Situation,
} from './condition';
import { unanswered } from './delivery';
import type { FileGate, Gate } from './memory';

const GIST_CHARS = 240;
const WHOLE_CHARS = 70;

export interface OutputFacts {
  summary: string;
  missing: string[];
  garbled: boolean;
  attachments: number;
  /** The images that it names and that were not taken along. */
  refused: string[];
  /** Where it holds likely secrets. Null while a long one is being searched. */
  secrets: string[] | null;
  problem: string | null;
}

/** All that a card shows besides the agent's situation. */
export interface Surroundings {
  order: number;
  revision: number;
  assignment: Assignment | null;
  output: OutputFacts | null;
  code: GateView['code'];
  rowWarning: string | null;
  idShared: boolean;
  jobQueued: boolean;
  workerNote: string | null;
  project: string | null;
  demo: boolean;
}

const MARKS = {
  erased: 'Another writer erased this row from agents.json. This is its last known state.',
  'rolled-back': 'Another writer put back an older copy of this row. This is its last known state.',
  invalid: 'Its row in agents.json is no longer valid. This is its last known state.',
};

function holdUp(gate: FileGate, now: number): string | null {
  const lost = unanswered(gate, now);
  if (lost?.state === 'withdrawn') return `The agent did not collect "${lost.entry.decision}", so it was taken back.`;
  if (lost) return `"${lost.entry.decision}" left the queue, but the agent has not acted on it.`;
  const proceed = gate.deliveries.find(({ entry }) => entry.decision === 'proceed');
  if (proceed?.state !== 'pending') return null;
  return gate.deliveries.length > 1
    ? 'Waiting for the agent to read the verdict first.'
    : 'Waiting for its turn in the queue.';
}

function gateView({ agent, now }: Situation, gate: Gate, { output, code, jobQueued }: Surroundings): GateView {
  return {
    id: gate.id,
    hash: gate.hash,
    answers: answersFor(agent),
    verdict: gate.review?.verdict ?? null,
    gist: clip(oneLine((gate.review?.notes ?? output?.summary ?? '').slice(0, 2 * GIST_CHARS)), GIST_CHARS),
    hasFindings: gate.findings.length > 0,
    code,
    attachments: output?.attachments ?? 0,
    checks: gate.evidence.checks.map(({ command, state }) => ({ command, state })),
    flags: gate.evidence.flags,
    returned: gate.evidence.returned,
    job: gate.job && {
      kind: gate.job.kind,
      ask: gate.job.ask,
      file: gate.job.file,
      error: gate.job.error,
      queued: jobQueued,
    },
    sent: gate.decision?.action ?? null,
    holdUp: agent.kind === 'file' && agent.gate ? holdUp(agent.gate, now) : null,
    canResend: lostDelivery(agent, now) !== undefined,
  };
}

function requestView({ id, call, state }: PermissionRequest): RequestView {
  const whole = call.subjectIsAll && call.subject.length <= WHOLE_CHARS && /^[ -~]*$/.test(call.subject);
  const asks = !call.dialog ? 'permission' : 'plan' in call.dialog ? 'plan' : 'question';
  return {
    id,
    tool: call.tool,
    gist: clip(gistOf(call), GIST_CHARS),
    whole,
    answerable: state === 'open',
    repeatable: !call.dialog && !call.unusual,
    asks,
  };
}

function warningsOf(
  { agent: { row, gate, mark, skipped }, record, gone, worker }: Situation,
  { output, code, rowWarning, idShared, workerNote, assignment }: Surroundings,
): string[] {
  const { leftOut = [], dropped = [] } = record?.gate?.snapshot ?? {};
  const secrets = [...(output?.secrets ?? []), ...((code !== 'reading' && code?.secrets) || [])];
  const warnings = [
    workerNote,
    record?.gate?.renewed && `Its files changed at its gate, so this is a new one: ${someOf(record.gate.renewed)}.`,
    assignment?.behind.length && olderWork(assignment.behind, assignment.inputs.asked),
    skipped.length > 0 && `Left the gate at stage ${skipped.join(', ')} without your approval.`,
    gate && secrets.length > 0 && `Likely secret in ${someOf(secrets)}.`,
    gate && output?.secrets === null && 'The output is still being searched for secrets.',
    record?.gate?.codeProblem,
    gate?.evidence.changedAfter.length && changedAfterWords(gate.evidence.changedAfter),
    gate && output?.problem,
    gate && !output?.problem && output?.missing.length && `The output has no ${output.missing.join(' or ')}.`,
    gate && output?.garbled && 'Some letters of the output are unreadable. It may not have been saved as UTF-8.',
    gate && output?.refused.length && `Not attached: ${someOf(output.refused, 3)}.`,
    dropped.length > 0 && `This drops changes that you approved earlier, to ${someOf(dropped)}.`,
    leftOut.length > 0 && `Left out, as ignored by your workspace or linked from outside: ${someOf(leftOut)}.`,
    gate &&
      gone &&
      worker === 'none' &&
      'The waiting process is gone. A decision is kept until the agent is continued.',
    gate && gone && worker === 'awaited' && 'A decision is kept until its mission gives it a worker again.',
    record?.gate &&
      !record.gate.waiter &&
      !gone &&
      'The agent is not listening just now. It gets your decision when it asks again.',
    mark && MARKS[mark],
    row.stage > row.total_stages && `It wrote stage ${row.stage} of ${row.total_stages}; shown at its last stage.`,
    rowWarning,
    idShared &&
      'Another agent has written a different task under this id. Its card appears when this one is dismissed.',
  ];
  return warnings.filter((warning) => typeof warning === 'string');
}

export function cardOf(situation: Situation, around: Surroundings): Card {
  const { agent, record, activity, need, worker } = situation;
  const { row, gate } = agent;
  const { state, since } = conditionOf(situation);
  const runner = runnerOfWork(record);
  return {
    id: row.agent_id,
    order: around.order,
    revision: around.revision,
    domain: row.domain,
    role: around.assignment?.role ?? '',
    task: row.task,
    stageLabel: row.stage_label,
    stage: shownStage(row),
    totalStages: row.total_stages,
    progress: row.progress_pct,
    state,
    since,
    contextPct: activity?.contextPct ?? row.context_pct_used,
    contextMeasured: typeof activity?.contextPct === 'number',
    tokens: activity?.tokens || null,
    tool: state === 'working' || state === 'quiet' ? (activity?.tool ?? null) : null,
    error: row.status === 'error' ? (row.error_msg ?? 'The agent reported an error, but not what it was.') : null,
    errorCode: errorCodeIn(row),
    parent: row.spawned_by,
    connected: record !== null,
    runner: runner ? runnerName(runner) : null,
    enforced: worker !== 'none' || isHooked(situation),
    demo: around.demo,
    project: around.project,
    mission: around.assignment?.mission ?? null,
    missionId: around.assignment?.missionId ?? null,
    need: state === 'needs-you' || state === 'gone' || state === 'error' ? need : null,
    warnings: warningsOf(situation, around),
    gate: gate && gateView(situation, gate, around),
    requests: situation.requests.map(requestView),
    received: gate ? null : agent.received,
    canCatchUp: Boolean(around.assignment?.behind.length && !around.assignment.inputs.asked),
    canStop: mayStop(situation),
    canDismiss: mayDismiss(situation),
    canContinue: !around.demo && mayContinue(situation),
    canReopen: !around.demo && mayReopen(situation),
    canMessage: whyNoMessages(situation) === null,
    worker,
    unheard: record ? unheard(record).filter(isMessage).length : 0,
    activeAt: activity?.at ?? null,
  };
}
