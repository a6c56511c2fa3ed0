// An agent's files against its last approved gate, whether it has a worktree or shares the user's folder.
import fs from 'node:fs';
import path from 'node:path';
import { NOTE_MARK, type Place, type SnapshotSource } from '../../shared/diff/snapshot';
import { LIMITS } from '../../shared/limits';
import { lastApproved } from '../../shared/mission/approvals';
import type { Assignment, Worktree } from '../../shared/mission/assignment';
import { LAUNCH_FORMAT, type Launch } from '../../shared/mission/launched';
import type { AgentRecord } from '../../shared/records';
import { oneLine, someOf } from '../../shared/text';
import { carryApprovalsOver, readApprovals } from '../../state/approvals';
import { placeOf } from '../../state/assignments';
import { CodeStore } from '../../state/code-store';
import type { StateFolder } from '../../state/folder';
import { readPrivate } from '../../state/private-file';
import { checkoutOf } from '../../state/project';
import { shortenHome } from '../../state/settings-file';
import { diffBetween } from './diff';
import { Git } from './git';
import { commitAt, hasObjects, openRepository, treeAt, type Repository } from './repository';
import { keepObjectsOutside, takeSharedSnapshot } from './shared-folder';
import { takeSnapshot } from './snapshot';

export interface AgentCode {
  repository: Repository;
  source: SnapshotSource;
  tree: string;
  leftOut: string[];
  /** What the reader of its diff must know. */
  notes: string[];
}

export const launchOf = (folder: StateFolder, assignment: Assignment | null): Launch | null =>
  assignment?.worktree ? readPrivate(folder.mission(assignment.missionId), LAUNCH_FORMAT) : null;

/** Throws a sentence for the agent. */
export async function worktreeCode(
  folder: StateFolder,
  agentId: string,
  launch: Launch,
  worktree: Worktree,
): Promise<AgentCode> {
  const { dir } = placeOf(launch, agentId);
  if (!fs.existsSync(dir))
    throw new Error(`Your worktree ${dir} has been removed. Call fail: when the operator retries, it is made again.`);
  const repository = await openRepository(launch.mission.workspace);
  carryApprovalsOver(folder, agentId);
  const approved = lastApproved(readApprovals(folder, launch.id), agentId, worktree);
  // A reopened agent starts with its earlier work, which stays tracked but is shown again.
  const { tree, leftOut } = await takeSnapshot(repository, dir, approved ?? worktree.start, worktree);
  const source = { repository: repository.git.dir, dir, outside: null, from: approved ?? worktree.base };
  return { repository, source, tree, leftOut, notes: [] };
}

/** Where an agent without a worktree works. Null outside git. */
function sharedPlace(folder: StateFolder, record: AgentRecord, assignment: Assignment | null) {
  const store = new CodeStore(folder, record);
  const start = store.mark('start');
  const cwd = assignment?.folder ?? record.owner?.cwd ?? record.project;
  const dir = start?.dir ?? (cwd && checkoutOf(cwd));
  const outside = { objects: store.objects, stateDir: folder.root };
  return dir ? { store, start, place: { repository: dir, dir, outside } } : null;
}

/** Where an agent's files and its snapshots' objects are, if it has any. */
export function placeOfCode(folder: StateFolder, record: AgentRecord, assignment: Assignment | null): Place | null {
  const launch = launchOf(folder, assignment);
  if (!launch) return sharedPlace(folder, record, assignment)?.place ?? null;
  return { repository: launch.mission.workspace, dir: placeOf(launch, record.row.agent_id).dir, outside: null };
}

async function openShared(dir: string, objects: string, signal: AbortSignal): Promise<Repository> {
  if (!fs.existsSync(path.join(dir, '.git'))) throw new Error(`${dir} is no longer a git repository.`);
  return keepObjectsOutside(await openRepository(dir, signal, 'Diffs'), objects);
}

const treeOf = (git: Git, commit: string | null): Promise<string> =>
  commit ? treeAt(git, commit) : git.text(['mktree']);

/** Keeps the folder as it stands, so that what was there before is not shown as the agent's work. */
export async function markStart(
  folder: StateFolder,
  record: AgentRecord,
  assignment: Assignment | null,
  signal: AbortSignal,
): Promise<void> {
  const shared = sharedPlace(folder, record, assignment);
  if (!shared) return;
  const { dir, outside } = shared.place;
  const repository = await openShared(dir, outside.objects, signal);
  const from = await treeOf(repository.git, await commitAt(repository.git, 'HEAD'));
  // If the snapshot fails, the commit is the next best start.
  shared.store.setMark('start', { dir, from, tree: null });
  const { tree } = await takeSharedSnapshot(repository, outside, from);
  shared.store.setMark('start', { dir, from, tree });
}

/** Null outside git. */
export async function sharedCode(
  folder: StateFolder,
  record: AgentRecord,
  assignment: Assignment | null,
  signal: AbortSignal,
): Promise<AgentCode | null> {
  const shared = sharedPlace(folder, record, assignment);
  if (!shared) return null;
  const { place, start } = shared;
  const repository = await openShared(place.dir, place.outside.objects, signal);
  const { git } = repository;
  const known = record.approvedTree ?? start?.tree;
  const isExact = known && (await hasObjects(git, [known]));
  // Commits are dated to the second, and one of the agent's own must not count as earlier.
  const before = `--before=${new Date(record.startedAt - 1000).toISOString()}`;
  const from = isExact
    ? known
    : (start?.from ?? (await treeOf(git, await git.find(['rev-list', '-1', before, 'HEAD', '--']))));
  const { tree, leftOut, editedModules } = await takeSharedSnapshot(repository, place.outside, from);
  const notes = [
    `The agent shares ${shortenHome(place.dir)}, so you or other agents may have made some of these changes.`,
    isExact
      ? ''
      : 'No copy of the folder from before this work is kept, so the diff starts at the last commit before it.',
    editedModules.length ? `Edits inside a submodule are not shown: ${someOf(editedModules)}.` : '',
  ];
  return { repository, source: { ...place, from }, tree, leftOut, notes: notes.filter(Boolean) };
}

/** Throws TooMuchOutput past the limit of an output. */
export async function patchOf({ repository, source, tree, notes }: AgentCode): Promise<string> {
  const head = notes.map((note) => `${NOTE_MARK}${oneLine(note)}\n`).join('');
  return head + (await diffBetween(repository.git, source.from, tree, LIMITS.outputBytes - Buffer.byteLength(head)));
}
