// What becomes of a mission's worktrees and approved code when it is archived.
import fs from 'node:fs';
import path from 'node:path';
import { lastApproved, seriesOf, type Series } from '../../shared/mission/approvals';
import type { Worktree } from '../../shared/mission/assignment';
import type { Launch } from '../../shared/mission/launched';
import { keyOf } from '../../shared/names';
import { approvedBranch, copyPlaceOf, isWorkingBranch, placeOf, readAssignment } from '../../state/assignments';
import { namesIn } from '../../state/read';
import { Git } from '../../system/git/git';
import { commitAt, currentBranch, treeAt } from '../../system/git/repository';
import { takeSnapshot } from '../../system/git/snapshot';
import { applyChange, filesBetween } from '../../system/git/trees';
import { removeWorktree, type WorktreePlace } from '../../system/git/worktrees';
import type { Archive } from './archives';
import { dropOwnBranch, putOnBranch, type ApprovedCode } from './combine';
import { landedIn } from './landed';
import type { MissionHost } from './host';
import { clearLandingWorktrees } from './landing';

export type Kept = Pick<Archive, 'worktrees' | 'branches'>;

/** The approved code that is on none of the user's branches, here or pushed. */
async function unlanded(code: ApprovedCode): Promise<Series[]> {
  const { git } = code.repository;
  const refs = await git.text([
    'for-each-ref',
    '--format=%(objectname) %(refname:lstrip=2)',
    'refs/heads',
    'refs/remotes',
  ]);
  const tips = refs.split('\n').flatMap((line) => {
    const [tip, name = ''] = line.split(' ');
    return tip && !isWorkingBranch(name) ? [tip] : [];
  });
  // The operator's word settles a conflict, but is no reason to drop the work.
  const landed = await landedIn({ ...code, launch: { ...code.launch, settled: [] } }, tips);
  const branch = await currentBranch(git);
  const here = branch && !isWorkingBranch(branch) ? await commitAt(git, 'HEAD') : null;
  const rest: Series[] = [];
  for (const series of seriesOf(code.approvals, ({ id }) => !landed.has(id))) {
    const onto = await treeAt(git, here ?? series.from);
    const { tree, conflicts } = await applyChange(git, onto, series.from, series.to);
    if (tree !== onto || conflicts.length) rest.push(series);
  }
  return rest;
}

/** What we put there ourselves does not count, nor do ignored files unless the agent added them to git. */
async function hasUnapprovedWork(code: ApprovedCode, agentId: string, worktree: Worktree): Promise<boolean> {
  const approved = lastApproved(code.approvals, agentId, worktree);
  const from = approved ?? worktree.start;
  // When other work was brought in, what it had not had approved became part of `start`.
  const carries = !approved && !worktree.replaces.length;
  if (carries && (await filesBetween(code.repository.git, worktree.base, worktree.start)).length) return true;
  if (worktree.next === 'make' || worktree.next === 'set-up') return false;
  const { dir } = placeOf(code.launch, agentId);
  return takeSnapshot(code.repository, dir, from, worktree).then(
    ({ changes, meant }) => changes.length + meant.length > 0,
    () => true,
  );
}

/** The agent's branch goes with its worktree, unless it has commits that the worktree had left behind. */
export async function discardWorktree(git: Git, { dir, branch }: WorktreePlace): Promise<void> {
  const wasCheckedOut = fs.existsSync(dir) && (await currentBranch(git.with({ dir }))) === branch;
  await removeWorktree(git, dir);
  await git.attempt(['branch', wasCheckedOut ? '-D' : '-d', branch]);
  if (fs.existsSync(path.dirname(dir)) && !namesIn(path.dirname(dir)).length) fs.rmdirSync(path.dirname(dir));
}

/** Puts approved code that has not landed on branches, and removes each worktree that holds nothing of its own. */
export async function retireWorktrees(host: MissionHost, launch: Launch, code: ApprovedCode | null): Promise<Kept> {
  const kept: Kept = { worktrees: [], branches: [] };
  if (!launch.repository) return kept;
  if (code) await clearLandingWorktrees(code.repository.git, launch);
  for (const dir of launch.members.map(({ agentId }) => copyPlaceOf(launch, agentId)))
    if (code && fs.existsSync(dir)) await removeWorktree(code.repository.git, dir);
  const left = code ? await unlanded(code) : [];
  for (const { agentId } of launch.members) {
    const own = left.filter((series) => keyOf(series.agentId) === keyOf(agentId));
    for (const [at, series] of own.entries()) {
      kept.branches.push(approvedBranch(launch, agentId, at + 1));
      if (code) await putOnBranch(code, series, approvedBranch(launch, agentId, at + 1));
    }
    if (code && !own.length) await dropOwnBranch(code.repository.git, approvedBranch(launch, agentId));

    const place = placeOf(launch, agentId);
    if (!fs.existsSync(place.dir)) continue;
    const worktree = readAssignment(host.folder, agentId)?.worktree;
    const unapproved = !code || !worktree || (await hasUnapprovedWork(code, agentId, worktree));
    if (unapproved || own.length)
      kept.worktrees.push({ agentId, ...place, why: !code ? 'unchecked' : unapproved ? 'unapproved' : 'unlanded' });
    else await discardWorktree(code.repository.git, place);
  }
  return kept;
}
