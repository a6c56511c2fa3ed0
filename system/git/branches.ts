// Moving one of the user's branches forward.
import { someOf } from '../../shared/text';
import { complaintOf, Git } from './git';
import { commitAt, refuseIfUnderWay, uncommittedFiles, type Repository } from './repository';
import { filesBetween } from './trees';
import { checkoutOf } from './worktrees';

/** Says why the branch cannot go from `tip` to `tree` just now. Returns the folder where it is checked out, if any. */
export async function checkMovable(git: Git, branch: string, tip: string, tree: string): Promise<string | null> {
  await refuseIfUnderWay(git);
  const dir = await checkoutOf(git, branch);
  if (!dir) return null;
  const there = git.with({ dir });
  if (dir !== git.dir) await refuseIfUnderWay(there);
  const [touched, uncommitted] = await Promise.all([filesBetween(git, tip, tree), uncommittedFiles(there)]);
  const both = touched.filter(Set.prototype.has, new Set(uncommitted));
  if (both.length) {
    throw new Error(
      `You have uncommitted changes to ${someOf(both)} in ${dir}, which this would overwrite. Commit or stash them first.`,
    );
  }
  return dir;
}

/** All or nothing. It cannot be cancelled, since a checkout that is cut short is neither. */
export async function advanceBranch(
  repository: Repository,
  branch: string,
  tip: string,
  commit: string,
): Promise<void> {
  const git = repository.git.with({ signal: undefined, config: [`branch.${branch}.mergeOptions=`] });
  const ref = `refs/heads/${branch}`;
  const dir = await checkMovable(git, branch, tip, commit);
  if ((await commitAt(git, ref)) !== tip)
    throw new Error(`${branch} moved meanwhile, so nothing was changed. Try again.`);
  if (!dir) return void (await git.text(['update-ref', '-m', 'AgenticOS: approved work', ref, commit, tip]));
  const flags = ['--ff-only', '--no-autostash', '--no-overwrite-ignore', '--no-verify-signatures', '-q'];
  const merged = await git.with({ dir }).attempt(['merge', ...flags, commit]);
  if (merged.code !== 0) throw new Error(`${branch} was not changed. git says: ${complaintOf(merged)}`);
}
