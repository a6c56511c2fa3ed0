// A snapshot is a worktree's files as a tree. It is made with a private index and the workspace's own git folder,
// so it moves no branch, takes no lock, and does not depend on what the agent has done with git.
import fs from 'node:fs';
import path from 'node:path';
import { asNulList, Git } from './git';
import { ignoredIn, leftOutOf } from './left-out';
import { addedBeyond, addFiles, candidates, filesIn, removeFiles, withPrivateIndex } from './private-index';
import type { Repository } from './repository';
import { withSameBytes } from './same-bytes';
import { isCheckout, refuseEditsIn, refuseUnpublished, submodulesOf } from './submodules';
import { changesBetween, type FileChange } from './trees';

/** What we put in the worktree ourselves, which is not the agent's work. */
export interface Provided {
  copied: string[];
  /** The worktree before and after `setup` ran. */
  setup: { before: string; after: string } | null;
}

export interface Snapshot {
  tree: string;
  /** New files that the workspace ignores, and links that lead out of the worktree. */
  leftOut: string[];
  /** Those of them that the agent added to git, and so meant to keep. */
  meant: string[];
  changes: FileChange[];
}

const isRealFolder = (dir: string): boolean => fs.existsSync(dir) && fs.lstatSync(dir).isDirectory();

async function stage(repository: Repository, git: Git, copied: Set<string>, scratch: string): Promise<string[]> {
  const [{ touched, gone, added }, submodules] = await Promise.all([candidates(git), submodulesOf(git)]);
  // A submodule has a git folder and an index of its own.
  const unbound = repository.git.with({ dir: git.dir });
  const modules = new Set(submodules.map(({ folder }) => folder));
  for (const folder of modules) if (isRealFolder(path.join(git.dir, folder))) await refuseEditsIn(unbound, folder);

  const repositories = new Set([
    ...added.filter((entry) => entry.endsWith('/')).map((entry) => entry.slice(0, -1)),
    ...[...touched, ...gone].filter(
      (file) => isCheckout(path.join(git.dir, file)) && isRealFolder(path.join(git.dir, file)),
    ),
  ]);
  const plain = [...repositories].filter((folder) => !modules.has(folder));
  const moved = [...repositories].filter((folder) => modules.has(folder));
  for (const folder of moved) await refuseUnpublished(unbound, folder);
  const inside = (await Promise.all(plain.map((folder) => filesIn(git, `${folder}/`)))).flat();
  const ignoredInside = await ignoredIn(repository, git.dir, inside, scratch);

  const fresh = [
    ...added.filter((entry) => !entry.endsWith('/')),
    ...inside.filter((file) => !ignoredInside.has(file)),
  ];
  const agents = fresh.filter((file) => !copied.has(file));
  const leftOut = await leftOutOf(repository, git.dir, agents, scratch);
  await removeFiles(git, [...plain, ...gone]);
  const edited = touched.filter((file) => !repositories.has(file));
  await addFiles(git, [...edited, ...moved, ...agents.filter((file) => !leftOut.has(file))]);
  return [...leftOut];
}

/** The changes that only repeat what set-up did. */
async function madeBySetup(git: Git, changes: FileChange[], setup: Provided['setup']): Promise<FileChange[]> {
  const made = setup ? await changesBetween(git, setup.before, setup.after) : [];
  const left = new Map(made.map(({ file, after }) => [file, after]));
  return changes.filter(({ file, after }) => left.get(file) === after);
}

/** `undone` are those that are not the agent's doing. */
async function changesIn(git: Git, from: string, staged: string, setup: Provided['setup']) {
  const all = await changesBetween(git, from, staged);
  const undone = await Promise.all([madeBySetup(git, all, setup), withSameBytes(git, all)]);
  return { all, undone: new Set(undone.flat()) };
}

/** The worktree at `dir`, as a change to the tree `from`. Throws a sentence for the agent. */
export async function takeSnapshot(
  repository: Repository,
  dir: string,
  from: string,
  { copied, setup }: Provided,
): Promise<Snapshot> {
  return withPrivateIndex(repository, dir, from, async (git, scratch) => {
    const ours = new Set(copied);
    const passedOver = await stage(repository, git, ours, scratch);
    const staged = await git.text(['write-tree']);
    const [beyond, { all, undone }] = await Promise.all([
      addedBeyond(git, staged),
      changesIn(git, from, staged, setup),
    ]);
    const meant = beyond.filter((file) => !ours.has(file));
    const leftOut = [...new Set([...meant, ...passedOver])];
    if (!undone.size) return { tree: staged, leftOut, meant, changes: all };

    const input = asNulList([...undone].map(({ file, before }) => `${before}\t${file}`));
    await git.text(['update-index', '-z', '--index-info'], { input });
    return { tree: await git.text(['write-tree']), leftOut, meant, changes: all.filter((each) => !undone.has(each)) };
  });
}
