// Where approved work goes: one of the user's branches, or the branch of a pull request.
import type { Push } from '../../shared/mission/landing';
import { launchName } from '../../shared/mission/launched';
import { someOf } from '../../shared/text';
import { Git } from '../../system/git/git';
import { fetchBranches, remoteFor } from '../../system/git/remotes';
import { commitAt, hasAncestor } from '../../system/git/repository';
import { applyChange } from '../../system/git/trees';
import type { ApprovedCode } from './combine';
import { historyOf } from './landed';

export interface Target {
  /** As the operator knows it: main, or origin/main. */
  name: string;
  /** The commit that `name` is at. */
  base: string;
  /** What new commits go on top of: `base`, or what was pushed earlier. */
  tip: string;
  /** The approvals that it has already. */
  landed: Set<string>;
  /** Those that it had until they were reverted. They can land again. */
  reverted: Set<string>;
  push: Push | null;
}

export async function branchTarget(code: ApprovedCode, branch: string): Promise<Target> {
  const tip = await commitAt(code.repository.git, `refs/heads/${branch}`);
  if (!tip) throw new Error(`There is no branch ${branch}.`);
  return { name: branch, base: tip, tip, ...(await historyOf(code, [tip])), push: null };
}

/**
 * It is built on the remote's branch, so that none of the user's unpushed commits go with it. Each base has a head
 * of its own, so that one base's commits never go into another.
 */
export async function pullRequestTarget(code: ApprovedCode, branch: string): Promise<Target> {
  const { git } = code.repository;
  const remote = await remoteFor(git, branch);
  if (!remote) throw new Error('This repository has no remote to push to. Add one, or use Merge.');
  const head = `agenticos/${launchName(code.launch)}-into-${branch.replaceAll('/', '--')}`;
  const [base, earlier] = await fetchBranches(git, remote, [branch, head]);
  if (!base) throw new Error(`${remote} has no branch ${branch}. Choose another.`);
  const tip = earlier && !(await hasAncestor(git, base, earlier)) ? earlier : base;
  const history = await historyOf(code, [base, tip]);
  return { name: `${remote}/${branch}`, base, tip, ...history, push: { remote, head, pushed: tip !== base } };
}

/** Says so if the base has moved on since the first push, and a head with this tree would conflict with it. */
export async function staleWarning(git: Git, { name, base, tip, push }: Target, tree: string): Promise<string | null> {
  const fork = push?.pushed && (await git.find(['merge-base', base, tip]));
  const { conflicts = [] } = fork ? await applyChange(git, base, fork, tree) : {};
  if (!push || !conflicts.length) return null;
  return `${name} has changed since the first push, and the pull request conflicts with it in ${someOf(conflicts)}. To settle that, merge ${name} into ${push.head} and push.`;
}
