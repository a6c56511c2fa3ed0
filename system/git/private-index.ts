// An index of our own, with which a folder's files become a tree and the user's index stays as it is.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { newId, removeFile } from '../../state/write';
import { asNulList, Git } from './git';
import type { Repository } from './repository';
import { isPlainFile } from './same-bytes';

const PLAIN_INDEX = ['core.splitIndex=false', 'core.ignoreStat=false', 'index.sparse=false'];

function ownGitDir({ dir }: Git): string {
  const entry = path.join(dir, '.git');
  if (fs.statSync(entry).isDirectory()) return entry;
  return path.resolve(dir, fs.readFileSync(entry, 'utf8').replace('gitdir:', '').trim());
}

/** The worktree's own index knows which files are unchanged, which saves reading them all. */
async function startIndex(git: Git, index: string, from: string): Promise<void> {
  try {
    const own = path.join(ownGitDir(git), 'index');
    // git distrusts an entry that is as new as its index, so the copy must not look newer.
    const { atime, mtimeMs } = fs.statSync(own);
    await fs.promises.copyFile(own, index);
    fs.utimesSync(index, atime, new Date(Math.floor(mtimeMs)));
    const differs = await git.attempt(['diff-index', '--cached', '--quiet', '--ignore-submodules=none', from, '--']);
    if (differs.code) await git.text(['read-tree', '--reset', '--no-sparse-checkout', from]);
  } catch {
    removeFile(index);
    await git.text(['read-tree', '--no-sparse-checkout', from]);
  }
}

/** Gives `work` a git on `dir` whose index holds the tree `from`, and a folder to work in. */
export async function withPrivateIndex<T>(
  repository: Repository,
  dir: string,
  from: string,
  work: (git: Git, scratch: string) => Promise<T>,
): Promise<T> {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'agenticos-snapshot-'));
  const index = path.join(scratch, 'index');
  const git = repository.git.with({
    dir,
    env: { GIT_DIR: repository.gitDir, GIT_WORK_TREE: dir, GIT_INDEX_FILE: index },
    config: [...PLAIN_INDEX, `core.hooksPath=${scratch}`],
  });
  try {
    await startIndex(git, index, from);
    return await work(git, scratch);
  } finally {
    await fs.promises.rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** A repository that the agent made or cloned inside the worktree counts as its files. */
export async function filesIn(git: Git, folder: string): Promise<string[]> {
  const dir = path.join(git.dir, folder);
  const env = { GIT_WORK_TREE: dir, GIT_INDEX_FILE: path.join(dir, '.git', `no-index-${newId()}`) };
  const entries = await git.with({ dir, env }).list(['ls-files', '-z', '--others', '--exclude-standard']);
  const nested = await Promise.all(
    entries.map((entry) => (entry.endsWith('/') ? filesIn(git, folder + entry) : [folder + entry])),
  );
  return nested.flat();
}

export interface Candidates {
  /** Tracked files that may have changed. */
  touched: string[];
  /** Tracked files that are deleted, or whose folder has become a link. */
  gone: string[];
  /** A new repository is one entry that ends in a slash. */
  added: string[];
}

/** status looks at the files on every core, and reads those whose dates alone cannot tell. */
async function differingFromIndex(git: Git): Promise<Omit<Candidates, 'added'>> {
  const entries = await git.list(['status', '--porcelain', '-z', '-uno', '--no-renames', '--ignore-submodules=dirty']);
  const marked = (mark: RegExp): string[] => entries.filter((entry) => mark.test(entry)).map((entry) => entry.slice(3));
  return { touched: marked(/^.[^ D]/), gone: marked(/^.D/) };
}

export async function candidates(git: Git): Promise<Candidates> {
  const [listed, differing] = await Promise.all([
    git.text(['ls-files', '-z', '-v', '-c', '-o', '--exclude-standard']),
    differingFromIndex(git),
  ]);
  const added: string[] = [];
  const unwatched: string[] = [];
  // Nearly every entry is an H, an ordinary tracked file.
  for (const [, tag, file = ''] of `\0${listed}`.matchAll(/\0([^H]) ([^\0]+)/g)) {
    if (tag === '?') added.push(file);
    // Marked assume-unchanged or skip-worktree. One that a sparse checkout leaves out is not deleted.
    else if (tag === 'h' || fs.existsSync(path.join(git.dir, file))) unwatched.push(file);
  }
  if (!unwatched.length) return { ...differing, added };
  for (const flag of ['--no-assume-unchanged', '--no-skip-worktree'])
    await git.text(['update-index', flag, '-z', '--stdin'], { input: asNulList(unwatched) });
  return { ...(await differingFromIndex(git)), added };
}

/** Files in the agent's own index that `tree` lacks, as after `git add -f`, or `git mv` inside an ignored folder. */
export async function addedBeyond(git: Git, tree: string): Promise<string[]> {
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

/** This comes before `addFiles`: update-index will not look at a path whose folder has become a link. */
export async function removeFiles(git: Git, files: string[]): Promise<void> {
  const input = asNulList(files);
  if (input) await git.text(['update-index', '--force-remove', '-z', '--stdin'], { input });
}

export async function addFiles(git: Git, files: string[]): Promise<void> {
  const input = asNulList(files);
  if (input) await git.text(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { input });
}
