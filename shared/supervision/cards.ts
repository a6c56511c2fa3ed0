import type { Card, CardState, GateView, PromptView } from '../card';
import type { Assignment } from '../mission/assignment';
import type { Activity, AgentRecord, Prompt } from '../records';
import { isFinished, shownStage } from '../row';
import { clip, oneLine, someOf } from '../text';
import { gistOf, subjectOf } from '../tool-call';
import { answersFor } from './commands';
import { unanswered } from './delivery';
import type { Gate, Tracked } from './memory';

const GIST_CHARS = 240;
const PROMPT_CHARS = 70;

export interface OutputFacts {
  summary: string;
  missing: string[];
  garbled: boolean;
  /** Where it holds likely secrets. */
  secrets: string[];
  problem: string | null;
}

/** All that a card shows besides the supervisor's memory. */
export interface Surroundings {
  order: number;
  record: AgentRecord | null;
  activity: Activity | null;
  assignment: Assignment | null;
  prompts: Prompt[];
  output: OutputFacts | null;
  rowWarning: string | null;
  idShared: boolean;
  /** The agent's process is known to have ended. */
  gone: boolean;
  /** Its mission will give it a worker when that is resumed, or has room. */
  benched: boolean;
  jobQueued: boolean;
  demo: boolean;
  quietMs: number;
  now: number;
}

const MARKS = {
  erased: 'Another writer erased this row from agents.json. This is its last known state.',
  'rolled-back': 'Another writer put back an older copy of this row. This is its last known state.',
  invalid: 'Its row in agents.json is no longer valid. This is its last known state.',
};

function holdUp(gate: Gate, now: number): string | null {
  const lost = unanswered(gate, now);
  if (lost?.state === 'withdrawn')
    return `The agent did not collect "${lost.entry.decision}", so it gave way to another.`;
  if (lost) return `"${lost.entry.decision}" left the queue, but the agent has not acted on it.`;
  const proceed = gate.deliveries.find(({ entry }) => entry.decision === 'proceed');
  if (proceed?.state !== 'pending') return null;
  return gate.deliveries.length > 1
    ? 'Waiting for the agent to read the verdict first.'
    : 'Waiting for its turn in the queue.';
}

function gateView(agent: Tracked, gate: Gate, { output, jobQueued, now }: Surroundings): GateView {
  return {
    id: gate.id,
    hash: gate.hash,
    answers: answersFor(agent),
    verdict: gate.review?.verdict ?? null,
    gist: clip(oneLine((gate.review?.notes ?? output?.summary ?? '').slice(0, 2 * GIST_CHARS)), GIST_CHARS),
    hasFindings: gate.findings !== null,
    job: gate.job && {
      kind: gate.job.kind,
      ask: gate.job.ask,
      file: gate.job.file,
      error: gate.job.error,
      queued: jobQueued,
    },
    sent: gate.decision?.action ?? null,
    holdUp: holdUp(gate, now),
    canResend: unanswered(gate, now) !== undefined,
  };
}

function promptView({ id, tool, input, answerable }: Prompt): PromptView {
  const subject = subjectOf(input);
  const onlyCommand = Object.keys(input).every((name) => ['command', 'description', 'timeout'].includes(name));
  const whole = onlyCommand && subject === input.command && subject.length <= PROMPT_CHARS && /^[ -~]*$/.test(subject);
  return { id, tool, gist: clip(gistOf(input), GIST_CHARS), whole, answerable };
}

function stateOf({ row, gate, changedAt }: Tracked, around: Surroundings): [CardState, number | null] {
  if (around.record?.stopped) return ['stopped', null];
  if (row.status === 'error') return ['error', changedAt];
  if (row.status === 'complete') return ['done', null];
  if (around.gone) return [around.benched ? 'paused' : 'gone', gate?.openedAt ?? changedAt];
  if (gate && !gate.decision) return ['needs-you', gate.openedAt];
  if (around.prompts[0]) return ['needs-you', around.prompts[0].at];
  if (gate) return [unanswered(gate, around.now) ? 'needs-you' : 'sent', gate.decision?.at ?? null];
  const lastSign = Math.max(changedAt, around.activity?.at ?? 0);
  const quiet = around.now - lastSign >= around.quietMs && !row.stage_label.startsWith('Waiting for ');
  return quiet ? ['quiet', lastSign] : ['working', null];
}

function warningsOf(
  { row, gate, mark, skipped }: Tracked,
  { output, rowWarning, idShared, record, gone, benched }: Surroundings,
): string[] {
  const leftOut = record?.gate?.snapshot?.leftOut ?? [];
  const warnings = [
    skipped.length > 0 && `Left the gate at stage ${skipped.join(', ')} without your approval.`,
    gate && output?.secrets.length && `Likely secret in ${someOf(output.secrets)}.`,
    gate && output?.problem,
    gate && !output?.problem && output?.missing.length && `The output has no ${output.missing.join(' or ')}.`,
    gate && output?.garbled && 'Some letters of the output are unreadable. It may not have been saved as UTF-8.',
    leftOut.length > 0 && `Left out, as ignored by your workspace or linked from outside: ${someOf(leftOut)}.`,
    gate && gone && !benched && 'The waiting process is gone. A decision is kept until the agent is continued.',
    gate && gone && benched && 'A decision is kept until its mission gives it a worker again.',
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

export function cardOf(agent: Tracked, around: Surroundings): Card {
  const { row, gate } = agent;
  const { record, activity } = around;
  const [state, since] = stateOf(agent, around);
  const halted = state === 'error' || state === 'gone' || state === 'stopped';
  return {
    id: row.agent_id,
    order: around.order,
    domain: row.domain,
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
    parent: row.spawned_by,
    connected: record !== null,
    demo: around.demo,
    mission: around.assignment?.mission ?? null,
    warnings: warningsOf(agent, around),
    gate: gate && gateView(agent, gate, around),
    prompts: around.prompts.map(promptView),
    received: gate ? null : agent.received,
    canStop: record !== null && !isFinished(row) && !around.gone && (!gate || gate.decision !== null),
    canDismiss: !record?.owner?.lasting || isFinished(row) || around.gone,
    canContinue: !around.demo && (halted || (state === 'quiet' && !record?.owner?.lasting)),
  };
}
