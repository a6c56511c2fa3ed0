// Checks the operator's own resolution of an obstacle.
import { seriesOf, type Approval } from '../../shared/mission/approvals';
import type { Obstacle } from '../../shared/mission/obstacles';
import { someOf } from '../../shared/text';
import { fetchBranches } from '../../system/git/remotes';
import { currentBranch, refuseIfUnderWay, startingCommit, uncommittedFiles } from '../../system/git/repository';
import { filesDropped } from '../../system/git/trees';
import { combine, type ApprovedCode } from './combine';
import { landedIn } from './landed';

/** The commit that should have the operator's resolution: the pull request's branch, or the one that is checked out. */
async function resolutionOf({ repository }: ApprovedCode, { pushTo, files }: Obstacle) {
  const { git } = repository;
  await refuseIfUnderWay(git);
  const open = (await uncommittedFiles(git)).filter((file) => files.includes(file));
  if (open.length) throw new Error(`Commit your changes to ${someOf(open)} first.`);
  if (pushTo) {
    const [commit = null] = await fetchBranches(git, pushTo.remote, [pushTo.head]);
    return { branch: `${pushTo.remote}/${pushTo.head}`, commit };
  }
  const branch = await currentBranch(git);
  if (!branch) throw new Error(`No branch is checked out in ${git.dir}. Check out the one that has your resolution.`);
  return { branch, commit: await startingCommit(repository) };
}

/** The agents whose work the obstacle was met on top of, and that `commit` lacks. */
async function agentsLacking(code: ApprovedCode, { holds }: Obstacle, commit: string, landed: Set<string>) {
  const wanted = ({ id }: Approval): boolean => holds.includes(id);
  const { steps, conflicts, held } = await combine(code, { onto: commit, landed, wanted, byGate: false });
  return [...new Set([...steps, ...conflicts, ...held].map(({ agentId }) => agentId))];
}

/** Returns the operator's resolution, or says what it still lacks. A trailer is proof; else each file must be dealt with. */
export async function checkedResolution(code: ApprovedCode, obstacle: Obstacle) {
  const { branch, commit } = await resolutionOf(code, obstacle);
  const finish = `${obstacle.pushTo ? 'Commit and push' : 'Commit'} your resolution first.`;
  if (!commit) throw new Error(`There is no branch ${branch} yet. ${finish}`);
  const landed = await landedIn(code, [commit]);
  const agents = await agentsLacking(code, obstacle, commit, landed);
  if (agents.length) throw new Error(`Merge ${someOf(agents)} first: ${branch} does not have that work yet.`);
  const unproven = seriesOf(code.approvals, ({ id }) => obstacle.approvals.includes(id) && !landed.has(id));
  const files = await filesDropped(code.repository.git, unproven, { from: obstacle.onto, to: commit });
  if (files.length) throw new Error(`${branch} has no change to ${someOf(files)} since the conflict. ${finish}`);
  return { branch, commit };
}
