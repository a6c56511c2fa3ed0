import fs from 'node:fs';
import path from 'node:path';
import { isOwned } from '../../shared/globs';
import { LIMITS, megabytes } from '../../shared/limits';
import { lastApproved, seriesOf } from '../../shared/mission/approvals';
import type { Assignment } from '../../shared/mission/assignment';
import { LAUNCH_FORMAT } from '../../shared/mission/launched';
import { someOf } from '../../shared/text';
import { carryApprovalsOver, readApprovals } from '../../state/approvals';
import { placeOf } from '../../state/assignments';
import { StateFolder } from '../../state/folder';
import { readPrivate } from '../../state/private-file';
import { diffBetween } from '../../system/git/diff';
import { keepObject, openRepository, type Repository } from '../../system/git/repository';
import { takeSnapshot } from '../../system/git/snapshot';
import { filesBetween, filesDropped } from '../../system/git/trees';
import { TooMuchOutput } from '../../system/processes/execute';

const FILES_NAMED = 100;

export interface CodeChange {
  snapshot: { tree: string; leftOut: string[]; dropped: string[] };
  diff: string;
}

/** The hook sees edits, but not what a shell command writes. */
function checkOwned({ prefix }: Repository, owns: string[], changed: string[], from: string): void {
  const files = changed.map((file) => path.posix.relative(`/${prefix}`, `/${file}`));
  const foreign = owns.length ? files.filter((file) => !isOwned(owns, file)) : [];
  if (!foreign.length) return;
  throw new Error(
    `You changed files that you do not own: ${someOf(foreign, 20)}. Delete those that are new, put the others back with "git restore --source=${from} -- FILE", and call gate again.`,
  );
}

async function diffOf({ git }: Repository, from: string, tree: string): Promise<string> {
  try {
    return await diffBetween(git, from, tree, LIMITS.outputBytes);
  } catch (error) {
    if (!(error instanceof TooMuchOutput)) throw error;
    const limit = megabytes(LIMITS.outputBytes);
    throw new Error(`The code diff is over ${limit}. Remove generated files, and call gate again.`, { cause: error });
  }
}

/** The worktree as it stands, against the last approved gate. Null for an agent with no worktree. */
export async function codeChange(
  folder: StateFolder,
  agentId: string,
  assignment: Assignment | null,
): Promise<CodeChange | null> {
  const launch = assignment?.worktree && readPrivate(folder.mission(assignment.missionId), LAUNCH_FORMAT);
  if (!launch || !assignment.worktree) return null;
  const { worktree, owns } = assignment;
  const { dir } = placeOf(launch, agentId);
  if (!fs.existsSync(dir))
    throw new Error(`Your worktree ${dir} has been removed. Call fail: when the operator retries, it is made again.`);
  const repository = await openRepository(launch.mission.workspace);
  carryApprovalsOver(folder, agentId);
  const approvals = readApprovals(folder, launch.id);
  const approved = lastApproved(approvals, agentId, worktree);
  // A reopened agent starts with its earlier work, which stays tracked but is shown again.
  const { tree, leftOut } = await takeSnapshot(repository, dir, approved ?? worktree.start, worktree);
  const from = approved ?? worktree.base;
  const changed = await filesBetween(repository.git, from, tree);
  checkOwned(repository, owns, changed, from);
  const diff = await diffOf(repository, from, tree);
  if (worktree.start !== worktree.base && /^\+(<{7}|>{7}) [\da-f]{40}/m.test(diff))
    throw new Error('Conflict markers are still in your files. Resolve each conflict, and call gate again.');
  await keepObject(repository.git, launch.id, tree);
  const replaced = seriesOf(approvals, ({ id }) => worktree.replaces.includes(id));
  const dropped = await filesDropped(repository.git, replaced, { from, to: tree });
  return { snapshot: { tree, leftOut: leftOut.slice(0, FILES_NAMED), dropped: dropped.slice(0, FILES_NAMED) }, diff };
}
