// A snapshot is a worktree's files as a tree. It is made with a private index and the workspace's own git folder,
// so it moves no branch, takes no lock, and does not depend on what the agent has done with git.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { newId, removeFile } from '../../state/write';
import { asNulList, Git } from './git';
import { ignoredIn, leftOutOf } from './left-out';
import type { Repository } from './repository';
import { isPlainFile, withSameBytes } from './same-bytes';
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

const ownGitDir = ({ dir }: Git): string =>
  path.resolve(dir, fs.readFileSync(path.join(dir, '.git'), 'utf8').replace('gitdir:', '').trim());

/** The worktree's own index knows which files are unchanged, which saves reading them all. */
async function startIndex(git: Git, index: string, from: string): Promise<void> {
  try {
    const own = path.join(ownGitDir(git), 'index');
    // git distrusts an entry that is as new as its index, so the copy must not look newer.
    const { atime, mtimeMs } = fs.statSync(own);
    fs.copyFileSync(own, index);
    fs.utimesSync(index, atime, new Date(Math.floor(mtimeMs)));
    await git.text(['read-tree', '--reset', '--no-sparse-checkout', from]);
  } catch {
    removeFile(index);
    await git.text(['read-tree', '--no-sparse-checkout', from]);
  }
}

/** A repository that the agent made or cloned inside the worktree counts as its files. */
async function filesIn(git: Git, folder: string): Promise<string[]> {
  const dir = path.join(git.dir, folder);
  const env = { GIT_WORK_TREE: dir, GIT_INDEX_FILE: path.join(dir, '.git', `no-index-${newId()}`) };
  const entries = await git.with({ dir, env }).list(['ls-files', '-z', '--others', '--exclude-standard']);
  const nested = await Promise.all(
    entries.map((entry) => (entry.endsWith('/') ? filesIn(git, folder + entry) : [folder + entry])),
  );
  return nested.flat();
}

/** Tracked files that may have changed, and what is new. A new repository is one entry that ends in a slash. */
async function candidates(git: Git): Promise<{ touched: Set<string>; added: string[] }> {
  const touched = new Set<string>();
  const added: string[] = [];
  const unwatched: string[] = [];
  for (const entry of await git.list(['ls-files', '-z', '-v', '-c', '-m', '-o', '--exclude-standard'])) {
    const [tag, file] = [entry.charAt(0), entry.slice(2)];
    if (tag === '?') added.push(file);
    else if (tag === 'C') touched.add(file);
    // Marked assume-unchanged or skip-worktree. One that a sparse checkout leaves out is not deleted.
    else if (tag === 'h' || (tag !== 'H' && fs.existsSync(path.join(git.dir, file)))) unwatched.push(file);
  }
  for (const flag of unwatched.length ? ['--no-assume-unchanged', '--no-skip-worktree'] : [])
    await git.text(['update-index', flag, '-z', '--stdin'], { input: asNulList(unwatched) });
  return { touched: new Set([...touched, ...unwatched]), added };
}

const isRealFolder = (dir: string): boolean => fs.existsSync(dir) && fs.lstatSync(dir).isDirectory();

async function stage(repository: Repository, git: Git, copied: Set<string>, scratch: string): Promise<string[]> {
  const [{ touched, added }, submodules] = await Promise.all([candidates(git), submodulesOf(git)]);
  // A submodule has a git folder and an index of its own.
  const unbound = repository.git.with({ dir: git.dir });
  const modules = new Set(submodules.map(({ folder }) => folder));
  for (const folder of modules) if (isRealFolder(path.join(git.dir, folder))) await refuseEditsIn(unbound, folder);

  const repositories = new Set([
    ...added.filter((entry) => entry.endsWith('/')).map((entry) => entry.slice(0, -1)),
    ...[...touched].filter((file) => isCheckout(path.join(git.dir, file)) && isRealFolder(path.join(git.dir, file))),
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
  // What is gone comes out first: update-index will not look at a path whose folder has become a link.
  const gone = [
    ...plain,
    ...(touched.size ? await git.list(['diff-files', '-z', '--name-only', '--diff-filter=D']) : []),
  ];
  if (gone.length) await git.text(['update-index', '--force-remove', '-z', '--stdin'], { input: asNulList(gone) });
  for (const file of gone) touched.delete(file);
  const input = asNulList([...touched, ...moved, ...agents.filter((file) => !leftOut.has(file))]);
  if (input) await git.text(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { input });
  return [...leftOut];
}

/** Files in the agent's own index that `tree` lacks, as after `git add -f`, or `git mv` inside an ignored folder. */
async function addedBeyond(git: Git, tree: string): Promise<string[]> {
  try {
    const gitDir = ownGitDir(git);
    const own = git.with({ env: { GIT_DIR: gitDir, GIT_INDEX_FILE: path.join(gitDir, 'index') } });
    const files = await own.list(['diff-index', '--cached', '--name-only', '-z', '--diff-filter=A', tree]);
    return files.filter((file) => isPlainFile(path.join(git.dir, file)));
  } catch {
    // The agent has removed or replaced its git folder.
    return [];
  }
}

/** The changes that only repeat what set-up did. */
async function madeBySetup(git: Git, changes: FileChange[], setup: Provided['setup']): Promise<FileChange[]> {
  const made = setup ? await changesBetween(git, setup.before, setup.after) : [];
  const left = new Map(made.map(({ file, after }) => [file, after]));
  return changes.filter(({ file, after }) => left.get(file) === after);
}

/** The worktree at `dir`, as a change to the tree `from`. Throws a sentence for the agent. */
export async function takeSnapshot(
  repository: Repository,
  dir: string,
  from: string,
  { copied, setup }: Provided,
): Promise<Snapshot> {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'agenticos-snapshot-'));
  const index = path.join(scratch, 'index');
  const git = repository.git.with({
    dir,
    env: { GIT_DIR: repository.gitDir, GIT_WORK_TREE: dir, GIT_INDEX_FILE: index },
    config: ['core.splitIndex=false', 'core.ignoreStat=false', 'index.sparse=false'],
  });
  try {
    await startIndex(git, index, from);
    const ours = new Set(copied);
    const passedOver = await stage(repository, git, ours, scratch);
    const staged = await git.text(['write-tree']);
    const meant = (await addedBeyond(git, staged)).filter((file) => !ours.has(file));
    const leftOut = [...new Set([...meant, ...passedOver])];
    const all = await changesBetween(repository.git, from, staged);
    const undone = new Set([...(await madeBySetup(repository.git, all, setup)), ...(await withSameBytes(git, all))]);
    if (!undone.size) return { tree: staged, leftOut, meant, changes: all };

    const input = asNulList([...undone].map(({ file, before }) => `${before}\t${file}`));
    await git.text(['update-index', '-z', '--index-info'], { input });
    return { tree: await git.text(['write-tree']), leftOut, meant, changes: all.filter((each) => !undone.has(each)) };
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
