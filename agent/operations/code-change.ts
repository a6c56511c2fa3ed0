// The code that a gate shows.
import path from 'node:path';
import type { GateSnapshot } from '../../shared/diff/snapshot';
import { isOwned } from '../../shared/globs';
import { LIMITS, megabytes } from '../../shared/limits';
import { seriesOf } from '../../shared/mission/approvals';
import type { Assignment, Worktree } from '../../shared/mission/assignment';
import type { Launch } from '../../shared/mission/launched';
import { clip, duration, messageOf, oneLine, someOf } from '../../shared/text';
import { readApprovals } from '../../state/approvals';
import { StateFolder } from '../../state/folder';
import { readRecord } from '../../state/records';
import { launchOf, patchOf, sharedCode, worktreeCode } from '../../system/git/agent-code';
import { keepObject, type Repository } from '../../system/git/repository';
import { filesBetween, filesDropped } from '../../system/git/trees';
import { TooMuchOutput } from '../../system/processes/execute';
import { lastEditIn, type LastEdit } from './last-edit';

const FILES_NAMED = 100;
const PATIENCE_MS = 60_000;
const TOO_LARGE = `The code diff is over ${megabytes(LIMITS.outputBytes)}.`;

export type CodeChange =
  | { snapshot: GateSnapshot; diff: string; lastEdit: LastEdit; problem: null }
  | { snapshot: null; lastEdit?: undefined; problem: string };

/** The hook sees edits, but not what a shell command writes. */
function checkOwned({ prefix }: Repository, owns: string[], changed: string[], from: string): void {
  const files = changed.map((file) => path.posix.relative(`/${prefix}`, `/${file}`));
  const foreign = owns.length ? files.filter((file) => !isOwned(owns, file)) : [];
  if (!foreign.length) return;
  throw new Error(
    `You changed files that you do not own: ${someOf(foreign, 20)}. Delete those that are new, put the others back with "git restore --source=${from} -- FILE", and call gate again.`,
  );
}

/** What is approved here lands, so a snapshot that cannot be made is the agent's to put right. */
async function inWorktree(
  folder: StateFolder,
  agentId: string,
  launch: Launch,
  worktree: Worktree,
  owns: string[],
): Promise<CodeChange> {
  const code = await worktreeCode(folder, agentId, launch, worktree);
  const { repository, source, tree, leftOut } = code;
  const { from } = source;
  const [changed, diff] = await Promise.all([
    filesBetween(repository.git, from, tree),
    patchOf(code).catch((error: unknown) => (error instanceof TooMuchOutput ? null : Promise.reject(error))),
  ]);
  checkOwned(repository, owns, changed, from);
  if (diff === null) throw new Error(`${TOO_LARGE} Remove generated files, and call gate again.`);
  if (worktree.start !== worktree.base && /^\+(<{7}|>{7}) [\da-f]{40}/m.test(diff))
    throw new Error('Conflict markers are still in your files. Resolve each conflict, and call gate again.');
  await keepObject(repository.git, launch.id, tree);
  const replaced = seriesOf(readApprovals(folder, launch.id), ({ id }) => worktree.replaces.includes(id));
  const dropped = await filesDropped(repository.git, replaced, { from, to: tree });
  const snapshot = { tree, leftOut: leftOut.slice(0, FILES_NAMED), dropped: dropped.slice(0, FILES_NAMED), source };
  return { snapshot, diff, lastEdit: lastEditIn(source.dir, changed), problem: null };
}

/** Nothing lands from here, so the gate opens whatever happens, and says what went wrong. */
async function inSharedFolder(
  folder: StateFolder,
  agentId: string,
  assignment: Assignment | null,
): Promise<CodeChange | null> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  try {
    const record = readRecord(folder, agentId);
    const code = record && (await sharedCode(folder, record, assignment, signal));
    if (!code) return null;
    const snapshot = { tree: code.tree, leftOut: code.leftOut.slice(0, FILES_NAMED), dropped: [], source: code.source };
    const { repository, source, tree } = code;
    const [diff, changed] = await Promise.all([patchOf(code), filesBetween(repository.git, source.from, tree)]);
    return { snapshot, diff, lastEdit: lastEditIn(source.dir, changed), problem: null };
  } catch (error) {
    const cause = error instanceof TooMuchOutput ? TOO_LARGE : clip(oneLine(messageOf(error)), 400);
    const why = signal.aborted ? `Reading the folder took over ${duration(PATIENCE_MS)}.` : cause;
    return { snapshot: null, problem: `Its code changes cannot be shown, so look in the folder yourself. ${why}` };
  }
}

/** The agent's files as they stand, against its start or its last approved gate. Null outside git. */
export async function codeChange(
  folder: StateFolder,
  agentId: string,
  assignment: Assignment | null,
): Promise<CodeChange | null> {
  if (!assignment?.worktree) return inSharedFolder(folder, agentId, assignment);
  const launch = launchOf(folder, assignment);
  return launch && inWorktree(folder, agentId, launch, assignment.worktree, assignment.owns);
}
