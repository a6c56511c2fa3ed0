// What would land, on which branch. Both the dialog and the landing itself start from this.
import { seriesOf, type Approval } from '../../shared/mission/approvals';
import { agentIn } from '../../shared/mission/implied';
import { commitMessage, type LandingChoice, type LandingPreview } from '../../shared/mission/landing';
import { launchName } from '../../shared/mission/launched';
import { describeObstacle } from '../../shared/mission/obstacles';
import { keyOf } from '../../shared/names';
import { messageOf, someOf } from '../../shared/text';
import { isWorkingBranch } from '../../state/assignments';
import { maskSecrets } from '../../state/secrets';
import { checkMovable } from '../../system/git/branches';
import { fetchBranches, remoteFor } from '../../system/git/remotes';
import { branchesOf, commitAt, currentBranch } from '../../system/git/repository';
import { filesBetween } from '../../system/git/trees';
import { combine, landedIn, type ApprovedCode, type Combination, type Step } from './combine';

const FILES_LISTED = 200;

export interface Target {
  /** As the operator knows it: main, or origin/main. */
  name: string;
  tip: string;
  /** The approvals that it has already. */
  landed: Set<string>;
}

export interface Landing {
  preview: LandingPreview;
  /** Null when there is no branch to land on. */
  result: { target: Target; combination: Combination } | null;
}

export const keyOfStep = ({ approvals }: Step): string => approvals.map(({ id }) => id).join('+');

/** A pull request is built on the remote's branch, so that none of the user's unpushed commits go with it. */
async function targetOf(code: ApprovedCode, { branch, push }: LandingPreview): Promise<Target> {
  const { git } = code.repository;
  const [base, head] = push
    ? await fetchBranches(git, push.remote, [branch, push.head])
    : [await commitAt(git, `refs/heads/${branch}`)];
  if (!base)
    throw new Error(push ? `${push.remote} has no branch ${branch}. Choose another.` : `There is no branch ${branch}.`);
  const landed = await landedIn(code, head ? [base, head] : [base]);
  return { name: push ? `${push.remote}/${branch}` : branch, tip: head ?? base, landed };
}

function noteFor(
  agentId: string,
  code: ApprovedCode,
  { without }: LandingChoice,
  result: NonNullable<Landing['result']>,
) {
  const { conflicts, held, steps, holds } = result.combination;
  const conflict = conflicts.find((each) => keyOf(each.agentId) === keyOf(agentId));
  const by = held.find((each) => keyOf(each.agentId) === keyOf(agentId))?.by;
  if (conflict) return describeObstacle({ ...conflict, target: result.target.name });
  if (by) return `It builds on ${by}, so it waits for that conflict.`;
  if (without.includes(agentId)) return null;
  if (!steps.some((step) => keyOf(step.agentId) === keyOf(agentId)))
    return `Nothing new: its approved code is there already.`;
  const needs = seriesOf(code.approvals, (each) => keyOf(each.agentId) === keyOf(agentId)).flatMap(
    (series) => series.needs,
  );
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
    hasConflict: false,
    blocker: null,
  };
  let result: Landing['result'] = null;
  try {
    if (!approvals.length) throw new Error('No code has been approved yet.');
    if (!branches.includes(branch))
      throw new Error(`There is no branch ${branch || 'to land on'}. Make or choose one first.`);
    if (choice.as === 'pull-request') {
      const remote = await remoteFor(git, branch);
      if (!remote) throw new Error('This repository has no remote to push to. Add one, or use Merge.');
      preview.push = { remote, head: `agenticos/${launchName(launch)}` };
    }
    const target = await targetOf(code, preview);
    const wanted = ({ agentId }: Approval): boolean => !choice.without.map(keyOf).includes(keyOf(agentId));
    const combination = await combine(code, {
      onto: target.tip,
      landed: target.landed,
      wanted,
      byGate: !choice.squash,
    });
    result = { target, combination };
    preview.hasConflict = combination.conflicts.length > 0;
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
