import fs from 'node:fs';
import path from 'node:path';
import { removeFile } from '../../state/write';
import { Git, nulSeparated } from './git';
import { commitAt, type Repository } from './repository';
import { isCheckout } from './submodules';

export interface WorktreePlace {
  dir: string;
  branch: string;
}

/** Deletes the folder and git's note of it, whatever state either is in. Links in it are not followed. */
export async function removeWorktree(git: Git, dir: string): Promise<void> {
  await fs.promises.rm(dir, { recursive: true, force: true, maxRetries: 5 });
  await git.attempt(['worktree', 'remove', '--force', '--force', dir]);
}

/** Makes the worktree afresh. A branch that an earlier try left is used as it stands. */
export async function makeWorktree(git: Git, { dir, branch }: WorktreePlace, base: string): Promise<void> {
  await removeWorktree(git, dir);
  if (!(await commitAt(git, `refs/heads/${branch}`))) await git.text(['branch', '--no-track', branch, base]);
  await git.text(['worktree', 'add', '-q', dir, branch]);
}

/** A checkout of `commit` on no branch, made afresh. */
export async function makeCopy(git: Git, dir: string, commit: string): Promise<void> {
  await removeWorktree(git, dir);
  await git.text(['worktree', 'add', '-q', '--detach', dir, commit]);
}

/** Turns the worktree's files from the tree `from` into `to`. Files in neither, such as ignored ones, stay. */
export async function switchFiles(git: Git, from: string, to: string): Promise<void> {
  await git.text(['read-tree', '--reset', from]);
  await git.text(['read-tree', '-u', '--reset', to]);
  // A sparse checkout would hide the agent's own work from it, and a new file that is missing counts as deleted.
  const input = await git.text(['diff-index', '--cached', '--name-only', '-z', '--diff-filter=d', 'HEAD']);
  if (input) await git.text(['checkout-index', '-f', '--ignore-skip-worktree-bits', '-z', '--stdin'], { input });
  await git.text(['reset', '-q']);
}

/** Puts the worktree on its own branch at `commit`, and leaves its files. */
export async function moveHead(git: Git, branch: string, commit: string): Promise<void> {
  await git.text(['update-ref', `refs/heads/${branch}`, commit]);
  await git.text(['symbolic-ref', 'HEAD', `refs/heads/${branch}`]);
}

/** A worker that is killed in mid-command leaves git's lock behind. Call only while no worker is there. */
export async function clearIndexLock({ git, gitDir }: Repository, dir: string): Promise<void> {
  const own = await git.with({ dir }).find(['rev-parse', '--absolute-git-dir']);
  if (own && isCheckout(dir) && path.resolve(own) !== gitDir) removeFile(path.join(own, 'index.lock'));
}

/** The folder in which a branch is checked out, if any. */
export async function checkoutOf(git: Git, branch: string): Promise<string | null> {
  const listed = (await git.text(['worktree', 'list', '--porcelain', '-z'])).split('\0\0');
  const found = listed.map(nulSeparated).find((fields) => fields.includes(`branch refs/heads/${branch}`));
  const dir = found?.[0]?.slice('worktree '.length);
  return dir && fs.existsSync(dir) ? path.resolve(dir) : null;
}
