// What the operator chooses and is shown when approved work lands, and the words that go with it.
import * as z from 'zod/mini';
import { evidenceSchema, NO_EVIDENCE, withEnded, type Evidence } from '../evidence/evidence';
import { evidenceText } from '../evidence/wording';
import { LIMITS } from '../limits';
import { objectIdSchema, tokenSchema } from '../records';
import { clip, fenced, oneLine, plural } from '../text';
import { textUpTo } from '../validation';
import type { Approval } from './approvals';
import type { Mission, MissionAgent } from './schema';

const SUBJECT_CHARS = 72;
const EVIDENCE_CHARS = 2000;
/** Marks a commit as holding a gate's code, wherever it is later rebased or picked to. */
export const TRAILER = 'AgenticOS-Gate';

export const landingChoiceSchema = z.object({
  missionId: tokenSchema,
  as: z.enum(['merge', 'pull-request']),
  /** Null for the usual one. */
  branch: z.nullable(textUpTo(1000)),
  /** Agents whose work is to stay behind. */
  without: z.array(textUpTo(200)),
  squash: z.boolean(),
});
export type LandingChoice = z.infer<typeof landingChoiceSchema>;

export const landingOrderSchema = z.extend(landingChoiceSchema, {
  /** As they were listed. If the list would now differ, nothing lands. */
  commits: z.array(z.object({ key: z.string(), message: textUpTo(LIMITS.noteChars) })),
  /** For a pull request. */
  title: textUpTo(250),
  /** The tree that the operator lands though its checks did not pass. */
  override: z.optional(objectIdSchema),
});
export type LandingOrder = z.infer<typeof landingOrderSchema>;

/** The last run of checks on combined code. */
export const checkedSchema = z.extend(z.pick(evidenceSchema, { checks: true, changedAfter: true }), {
  tree: objectIdSchema,
});
export type Checked = z.infer<typeof checkedSchema>;

/** For a run that is over. */
export const evidenceOf = ({ checks, changedAfter }: Checked): Evidence => ({
  ...NO_EVIDENCE,
  checks: withEnded(checks),
  changedAfter,
});

/** That run, if it was of this very code and these commands. */
export const runOf = (
  checked: Checked | null,
  { tree, checks }: Pick<LandingPreview, 'tree' | 'checks'>,
): Checked | null =>
  checked?.tree === tree && checked.checks.map(({ command }) => command).join('\0') === checks.join('\0')
    ? checked
    : null;

/** Where a pull request's work is pushed. */
export interface Push {
  remote: string;
  head: string;
  /** The head is there already, with commits that its base lacks. */
  pushed: boolean;
}

export interface LandingPreview {
  branches: string[];
  branch: string;
  push: Push | null;
  /** Each agent that has approved code, and why it does not land, if it does not. */
  agents: { agentId: string; note: string | null }[];
  commits: { key: string; agentId: string; stages: number[]; message: string; files: string[]; fileCount: number }[];
  /** The combined code, and the commands that will check it first. */
  tree: string | null;
  checks: string[];
  hasConflict: boolean;
  /** One that the mission does not show yet. */
  hasNewConflict: boolean;
  /** The pull request will conflict with its base. */
  warning: string | null;
  /** Why nothing can land just now. */
  blocker: string | null;
}

export interface LandingOutcome {
  message: string;
  /** The host's page for a pull request that gh could not open. */
  pageToOpen: string | null;
}

const withoutTrailers = (text: string): string => text.replace(new RegExp(`^\\s*${TRAILER}:.*\\n?`, 'gim'), '');

/** The words by which a commit closes an issue on GitHub or GitLab. */
const CLOSING =
  /\b(?:(?:clos|resolv)(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|implement(?:s|ed|ing)?)(?=:? +(?:issues? +)?(?:[\w./-]*#|GH-|https?:\S+\/issues\/)\d)/gi;

/** Closing an issue is for the operator to decide. */
const closingNothing = (text: string): string =>
  text.replace(CLOSING, (word) => (/^[A-Z]/.test(word) ? 'Refs' : 'refs'));

function subjectLine(text: string): string {
  const line = oneLine(text).replace(/\.$/, '');
  const lastGap = line.lastIndexOf(' ', SUBJECT_CHARS - 1);
  const cutAtWord = line.length > SUBJECT_CHARS && lastGap > SUBJECT_CHARS / 2;
  return cutAtWord ? `${line.slice(0, lastGap).replace(/[,;:]$/, '')}…` : clip(line, SUBJECT_CHARS);
}

export function commitMessage(agent: MissionAgent | undefined, approvals: Approval[]): string {
  const [first] = approvals;
  const oneOfSeveral = approvals.length === 1 && agent?.stages.length !== 1 && !first?.replaces.length;
  const subject = (oneOfSeveral ? first?.label : agent?.task.split('\n')[0]) ?? '';
  const summaries = approvals.map(({ summary }) => closingNothing(withoutTrailers(summary)).trim());
  return [subjectLine(subject), ...summaries].filter(Boolean).join('\n\n');
}

export function withTrailers(message: string, approvals: Approval[]): string {
  const text = withoutTrailers(message).trim();
  if (!text) throw new Error('A commit needs a message.');
  const endsInTrailers = /\n\n([\w-]+-[\w]+: .+\n?)+$/.test(text.slice(-2000));
  return `${text}\n${endsInTrailers ? '' : '\n'}${approvals.map(({ id }) => `${TRAILER}: ${id}\n`).join('')}`;
}

function evidencePart(title: string, evidence: Evidence): string[] {
  const text = clip(evidenceText(evidence, { brief: true }), EVIDENCE_CHARS);
  const anyway = evidence.checks.some(({ state }) => state !== 'passed');
  return text
    ? [`${title}${anyway ? ' **The operator went on though a check had not passed.**' : ''}`, fenced(text)]
    : [];
}

/** All that agents, models and commands wrote is fenced, so it mentions nobody and closes no issue. */
export function pullRequestBody(mission: Mission, approvals: Approval[], checked: Checked | null): string {
  const sections = approvals.flatMap(({ agentId, stage, label, summary, review, evidence }) => [
    `### \`${agentId}\`, stage ${stage}`,
    fenced(`${label}\n\n${summary || 'The agent gave no summary.'}`),
    ...evidencePart('What AgenticOS saw at the gate.', evidence),
    review ? `Review: **${review.verdict}**\n\n${fenced(`${review.notes}\n\nBy ${review.by}.`)}` : 'No review was run.',
  ]);
  const opening = `From a mission of ${plural(mission.agents.length, 'agent')} in AgenticOS. The operator approved each stage below. The summaries are the agents' own words.`;
  const combined = checked
    ? ['### The combined code', ...evidencePart('Checked before the push.', evidenceOf(checked))]
    : [];
  return `${[opening, ...combined, ...sections].join('\n\n')}\n`;
}
