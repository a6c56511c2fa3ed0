// Lands approved work: new commits, then either the user's branch or a pull request.
import path from 'node:path';
import { checksHavePassed, failedChecks } from '../../shared/evidence/evidence';
import { changedAfterWords } from '../../shared/evidence/wording';
import { standing } from '../../shared/mission/approvals';
import { setupOf } from '../../shared/mission/implied';
import {
  pullRequestBody,
  runOf,
  withTrailers,
  type LandingOrder,
  type LandingOutcome,
  type LandingPreview,
} from '../../shared/mission/landing';
import type { Launch } from '../../shared/mission/launched';
import { describeHeld, describeObstacle, type Obstacle } from '../../shared/mission/obstacles';
import { oneLine, plural, someOf } from '../../shared/text';
import { landingBranch, worktreesOf } from '../../state/assignments';
import { namesIn } from '../../state/read';
import { maskSecrets } from '../../state/secrets';
import { newId } from '../../state/write';
import { advanceBranch } from '../../system/git/branches';
import { HookComplaint, makeCommits, type Workbench } from '../../system/git/commits';
import { Git } from '../../system/git/git';
import { copyIncluded, lendToolFolders } from '../../system/git/ignored-files';
import { openPullRequest, pushBranch } from '../../system/git/remotes';
import { branchesOf } from '../../system/git/repository';
import { copySubmodules } from '../../system/git/submodules';
import { removeWorktree } from '../../system/git/worktrees';
import { runSetUp } from '../../system/processes/set-up';
import type { Combination } from './combine';
import { checkCombined, commandsFor, obstacleOfFailure, recordLanding, type CheckJob } from './landing-checks';
import { keyOfStep, previewLanding } from './landing-preview';
import type { Target } from './landing-target';
import { recordObstacle } from './obstacles';

const WORKTREE_PREFIX = 'landing-';

export interface LandingJob extends CheckJob {
  order: LandingOrder;
}

/** A landing that was killed leaves its worktree and branch behind. */
export async function clearLandingWorktrees(git: Git, launch: Launch): Promise<void> {
  for (const name of namesIn(worktreesOf(launch)))
    if (name.startsWith(WORKTREE_PREFIX)) await removeWorktree(git, path.join(worktreesOf(launch), name));
  const mark = landingBranch(launch, '', '');
  for (const name of await branchesOf(git)) if (name.includes(mark)) await git.attempt(['branch', '-D', name]);
}

const placeOfObstacle = ({ name, push }: Target): Pick<Obstacle, 'target' | 'pushTo'> => ({
  target: name,
  pushTo: push && { remote: push.remote, head: push.head },
});

async function passChecks(job: LandingJob, target: Target, combination: Combination, bench: Workbench): Promise<void> {
  if (job.order.override || !commandsFor(job.code, combination).length) return;
  const failed = failedChecks(await checkCombined(job, combination, bench));
  if (!failed.length) return;
  const obstacle = await obstacleOfFailure(job.code, target, combination, failed);
  if (obstacle) await recordObstacle(job.launches, job.code, { ...obstacle, ...placeOfObstacle(target) });
  throw new Error(
    `${someOf(failed.map(({ command }) => command))} failed on the combined code, so nothing was changed.`,
  );
}

async function commitSteps(job: LandingJob, target: Target, combination: Combination) {
  const { launches, code, order, signal } = job;
  const { steps, holds } = combination;
  const { launch, repository } = code;
  const { git, prefix } = repository;
  const wanted = steps.map(({ tree, approvals, found }, at) => ({
    tree,
    message: withTrailers(order.commits[at]?.message ?? '', [...found, ...approvals]),
  }));
  await clearLandingWorktrees(git, launch);
  const dir = path.join(worktreesOf(launch), `${WORKTREE_PREFIX}${newId()}`);
  async function equip(): Promise<void> {
    await copySubmodules(git.dir, git.with({ dir }));
    await copyIncluded(git, dir);
    const commands = setupOf(launch.mission);
    await (commands.length
      ? runSetUp({ commands, cwd: path.join(dir, prefix), signal, log() {} })
      : lendToolFolders(git, dir));
  }
  try {
    const branch = landingBranch(launch, target.push?.head ?? target.name, newId());
    const inspect = (bench: Workbench) => passChecks(job, target, combination, bench);
    return await makeCommits(repository, { onto: target.tip, wanted, dir, branch, equip, inspect });
  } catch (error) {
    const refused = error instanceof HookComplaint && steps[error.made.length];
    if (!refused) throw error;
    const first = steps.findIndex(({ agentId }) => agentId === refused.agentId);
    const unmade = steps.slice(first).flatMap(({ approvals }) => approvals);
    const obstacle: Obstacle = {
      agentId: refused.agentId,
      approvals: unmade.filter(({ agentId }) => agentId === refused.agentId).map(({ id }) => id),
      onto: error.made[first - 1] ?? target.tip,
      holds: holds.filter((id) => !unmade.some((each) => each.id === id)),
      ...placeOfObstacle(target),
      files: [],
      others: [],
      complaint: maskSecrets(error.message),
      blocks: [],
    };
    await recordObstacle(launches, code, obstacle);
    throw new Error(`${describeObstacle(obstacle)} Nothing was changed.\n${obstacle.complaint}`, { cause: error });
  }
}

async function requestPull({ launches, code, order, signal }: LandingJob, preview: LandingPreview, ids: string[]) {
  const { launch, repository, approvals } = code;
  const { remote = '', head = '' } = preview.push ?? {};
  const { checked } = launches.get(launch.id);
  const body = maskSecrets(
    pullRequestBody(
      launch.mission,
      approvals.filter(({ id }) => ids.includes(id)),
      checked?.tree === preview.tree ? checked : null,
    ),
  );
  const request = { remote, head, base: preview.branch, title: oneLine(order.title) || launch.mission.name, body };
  const { url, why, stale } = await openPullRequest(repository.git, request, signal);
  if (url && !why) launches.change(launch.id, { pullRequest: url });
  const next = url ? 'Finish the pull request in your browser' : 'No pull request was opened';
  const agents = [...new Set(approvals.filter(({ id }) => ids.includes(id)).map(({ agentId }) => agentId))];
  return {
    done: `The approved code of ${agents.join(', ')} is on ${head} at ${remote}.${stale ? ` Its description was not updated: ${maskSecrets(stale)}.` : ''}`,
    next: why ? `${next}: ${maskSecrets(why)}` : `The pull request is ${url}`,
    pageToOpen: why ? url : null,
  };
}

const sentences = (...parts: (string | null)[]): string => parts.filter(Boolean).join(' ');

export async function land(job: LandingJob): Promise<LandingOutcome> {
  const { launches, code, order } = job;
  const { launch, repository } = code;
  const { preview, result } = await previewLanding(code, order);
  if (!result || preview.blocker) throw new Error(preview.blocker ?? '');
  const { target, combination } = result;
  const { steps, conflicts, held, holds } = combination;
  if (steps.map(keyOfStep).join() !== order.commits.map(({ key }) => key).join())
    throw new Error('What would land has changed since it was listed. Look again.');
  const lastRun = () => runOf(launches.get(launch.id).checked, preview);
  if (order.override && order.override !== lastRun()?.tree)
    throw new Error('The combined code has changed since its checks ran. Look again.');

  const tip = (steps.length ? (await commitSteps(job, target, combination)).at(-1) : null) ?? target.tip;
  if (steps.length && preview.push) await pushBranch(repository.git, preview.push.remote, tip, preview.push.head);
  else if (steps.length) await advanceBranch(repository, preview.branch, target.tip, tip);

  const checked = steps.length ? lastRun() : null;
  if (checked) job.host.problems.attempt('save', () => recordLanding(job, combination, checked, target, tip));

  // An approval that was reworked never lands, so it must not keep its obstacle standing.
  const outstanding = standing(code.approvals).filter(({ id }) => !holds.includes(id));
  const overcome = ({ approvals }: Obstacle): boolean => !outstanding.some(({ id }) => approvals.includes(id));
  launches.change(launch.id, { obstacles: launches.obstacles(launch.id).filter((each) => !overcome(each)) });
  const obstacles = conflicts.map((conflict) => ({
    ...conflict,
    onto: tip,
    holds,
    ...placeOfObstacle(target),
    blocks: [],
  }));
  for (const obstacle of obstacles) await recordObstacle(launches, code, obstacle);
  const behind = sentences(...obstacles.map(describeObstacle), ...held.map(describeHeld));

  // A push whose pull request was never opened can be taken up again.
  if (!steps.length && !preview.push?.pushed)
    throw new Error(behind ? `${behind} Nothing was changed.` : `There is nothing new to land on ${target.name}.`);
  const agents = [...new Set(steps.map(({ agentId }) => agentId))].join(', ');
  const { done, next, pageToOpen } = preview.push
    ? await requestPull(job, preview, holds)
    : {
        done: `Merged ${plural(steps.length, 'commit')} by ${agents} into ${target.name}.`,
        next: null,
        pageToOpen: null,
      };
  const verdict =
    checked && (checksHavePassed(checked) ? 'Its checks passed.' : 'You went on though its checks had not passed.');
  const caveat = checked?.changedAfter.length ? changedAfterWords(checked.changedAfter) : null;
  launches.change(launch.id, { notice: sentences(done, verdict, caveat, preview.warning, next) });
  // `next` may end in an address, so it comes last.
  return { message: sentences(done, verdict, caveat, behind, preview.warning, next), pageToOpen };
}
