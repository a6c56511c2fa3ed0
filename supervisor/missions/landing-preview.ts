// What would land, on which branch. Both the dialog and the landing itself start from this.
import { seriesOf, type Approval } from '../../shared/mission/approvals';
import { agentIn } from '../../shared/mission/implied';
import { commitMessage, type LandingChoice, type LandingPreview } from '../../shared/mission/landing';
import { describeHeld, describeObstacle } from '../../shared/mission/obstacles';
import { keyOf } from '../../shared/names';
import { messageOf, someOf } from '../../shared/text';
import { isWorkingBranch } from '../../state/assignments';
import { maskSecrets } from '../../state/secrets';
import { checkMovable } from '../../system/git/branches';
import { branchesOf, currentBranch } from '../../system/git/repository';
import { filesBetween } from '../../system/git/trees';
import { combine, type ApprovedCode, type Combination, type Conflict, type Step } from './combine';
import { commandsFor } from './landing-checks';
import { branchTarget, pullRequestTarget, staleWarning, type Target } from './landing-target';

const FILES_LISTED = 200;

export interface Landing {
  preview: LandingPreview;
  /** Null when there is no branch to land on. */
  result: { target: Target; combination: Combination } | null;
}

export const keyOfStep = ({ approvals }: Step): string => approvals.map(({ id }) => id).join('+');

const isRecorded = ({ launch }: ApprovedCode, { name, tip }: Target, { approvals }: Conflict): boolean =>
  launch.obstacles.some((each) => each.target === name && each.onto === tip && `${each.approvals}` === `${approvals}`);

function noteFor(
  agentId: string,
  code: ApprovedCode,
  { without }: LandingChoice,
  result: NonNullable<Landing['result']>,
) {
  const { conflicts, held, steps, holds } = result.combination;
  const isOwn = (each: { agentId: string }): boolean => keyOf(each.agentId) === keyOf(agentId);
  const [conflict, waiting] = [conflicts.find(isOwn), held.find(isOwn)];
  if (conflict) return describeObstacle({ ...conflict, target: result.target.name });
  if (waiting) return describeHeld(waiting);
  if (without.includes(agentId)) return null;
  if (!steps.some(isOwn)) {
    const earlier = code.approvals.some((each) => isOwn(each) && result.target.landed.has(each.id));
    const how = result.target.push?.pushed ? 'pushed' : 'merged';
    return `Nothing new: its approved code ${earlier ? `was ${how} earlier` : 'changes nothing there'}.`;
  }
  if (steps.some((step) => isOwn(step) && step.approvals.some(({ id }) => result.target.reverted.has(id))))
    return `Its code was reverted on ${result.target.name}. This brings it back, unless you leave it out.`;
  const needs = seriesOf(code.approvals, isOwn).flatMap((series) => series.needs);
  const missing = code.approvals.filter(({ id }) => needs.includes(id) && !holds.includes(id));
  return missing.length
    ? `It builds on ${someOf([...new Set(missing.map((each) => each.agentId))])}, which you left out.`
    : null;
}

export async function previewLanding(code: ApprovedCode, choice: LandingChoice): Promise<Landing> {
  const { launch, repository, approvals } = code;
  const { git } = repository;
  const [all, current] = await Promise.all([branchesOf(git), currentBranch(git)]);
  const branches = all.filter((name) => !isWorkingBranch(name));
  const usual = [current, launch.repository?.branch, 'main', 'master', ...branches];
  const branch = choice.branch ?? usual.find((name) => name && branches.includes(name)) ?? '';
  const withCode = launch.members
    .map(({ agentId }) => agentId)
    .filter((id) => approvals.some((each) => keyOf(each.agentId) === keyOf(id)));
  const preview: LandingPreview = {
    branches,
    branch,
    push: null,
    agents: withCode.map((agentId) => ({ agentId, note: null })),
    commits: [],
    tree: null,
    checks: [],
    hasConflict: false,
    hasNewConflict: false,
    warning: null,
    blocker: null,
  };
  let result: Landing['result'] = null;
  try {
    if (!approvals.length) throw new Error('No code has been approved yet.');
    if (!branches.includes(branch))
      throw new Error(`There is no branch ${branch || 'to land on'}. Make or choose one first.`);
    const target = await (choice.as === 'merge' ? branchTarget : pullRequestTarget)(code, branch);
    preview.push = target.push;
    const wanted = ({ agentId }: Approval): boolean => !choice.without.map(keyOf).includes(keyOf(agentId));
    const combination = await combine(code, {
      onto: target.tip,
      landed: target.landed,
      wanted,
      byGate: !choice.squash,
    });
    result = { target, combination };
    preview.tree = combination.tree;
    preview.checks = commandsFor(code, combination);
    preview.hasConflict = combination.conflicts.length > 0;
    preview.hasNewConflict = combination.conflicts.some((conflict) => !isRecorded(code, target, conflict));
    preview.warning = await staleWarning(git, target, combination.tree);
    for (const agent of preview.agents) agent.note = noteFor(agent.agentId, code, choice, result);
    for (const step of combination.steps) {
      const files = await filesBetween(git, step.before, step.tree);
      preview.commits.push({
        key: keyOfStep(step),
        agentId: step.agentId,
        stages: [...new Set(step.approvals.map(({ stage }) => stage))],
        message: maskSecrets(commitMessage(agentIn(launch.mission, step.agentId), step.approvals)),
        files: files.slice(0, FILES_LISTED),
        fileCount: files.length,
      });
    }
    if (!preview.push) await checkMovable(git, branch, target.tip, combination.tree);
  } catch (error) {
    preview.blocker = maskSecrets(messageOf(error));
  }
  return { preview, result };
}
