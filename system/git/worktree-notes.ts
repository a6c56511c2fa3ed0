import path from 'node:path';
import { hasWorktree, setupOf, usesWorktrees } from '../../shared/mission/implied';
import type { Mission } from '../../shared/mission/schema';
import { someOf } from '../../shared/text';
import { expandHome } from '../../state/settings-file';
import { ignoredEntries, includedFiles } from './ignored-files';
import { currentBranch, openRepository, refuseIfUnderWay, uncommittedFiles } from './repository';
import { isCheckout, submodulesOf } from './submodules';

/** Where a mission's agents will work, and what they will not have there. Said before it is launched. */
export async function describeWorktrees(mission: Mission, worktreeRoot: string): Promise<string[]> {
  if (!usesWorktrees(mission)) return [];
  const { git } = await openRepository(mission.workspace);
  await refuseIfUnderWay(git);
  const [branch, uncommitted, ignored, submodules] = await Promise.all([
    currentBranch(git),
    uncommittedFiles(git),
    ignoredEntries(git),
    submodulesOf(git),
  ]);
  const copied = await includedFiles(git, ignored);
  const lacking = ignored.filter((entry) => !copied.some((file) => file.startsWith(entry)));
  const empty = submodules.map(({ folder }) => folder).filter((folder) => !isCheckout(path.join(git.dir, folder)));
  const setup = setupOf(mission);
  const inPlace = mission.agents.filter((agent) => !hasWorktree(mission, agent)).map(({ id }) => id);
  const remedy = setup.length
    ? 'If the set-up does not make one that they need, name it in .worktreeinclude.'
    : 'Name those to copy in .worktreeinclude, or make them with a set-up command.';
  const notes = [
    `Each agent works in a folder of its own, called a worktree: a copy of the last commit of ${branch ?? 'your detached HEAD'}, under ${worktreeRoot}.`,
    /[\\/]\.[^\\/.]/.test(expandHome(worktreeRoot)) &&
      'That is inside a dot folder, where some tools skip files. Settings can change it.',
    inPlace.length > 0 && `Working in the workspace itself: ${someOf(inPlace)}.`,
    uncommitted.length > 0 && `They will not have your uncommitted changes to ${someOf(uncommitted)}.`,
    lacking.length > 0 && `They will not have these ignored files: ${someOf(lacking)}. ${remedy}`,
    empty.length > 0 && `They will not have the submodules that you have not checked out: ${someOf(empty)}.`,
    copied.length > 0 && `Copied in, and never merged: ${someOf(copied)}.`,
    ...setup.map((command) => `Set-up runs in each: ${command}`),
  ];
  return notes.filter((note) => typeof note === 'string');
}
