// The repository that a workspace is in.
import fs from 'node:fs';
import path from 'node:path';
import { oneLine } from '../../shared/text';
import { newId } from '../../state/write';
import { Git } from './git';

const UNDER_WAY = {
  MERGE_HEAD: 'A merge',
  'rebase-merge': 'A rebase',
  'rebase-apply': 'A rebase',
  CHERRY_PICK_HEAD: 'A cherry-pick',
  REVERT_HEAD: 'A revert',
};

export interface Repository {
  /** In the top folder of the user's checkout. */
  git: Git;
  gitDir: string;
  /** The workspace's place in the checkout: empty, or a path that ends in a slash. */
  prefix: string;
}

export const workspaceIsGone = (workspace: string): string =>
  `The workspace ${workspace} is no longer there. Move it back, or press Find workspace under Missions.`;

export async function openRepository(workspace: string, signal?: AbortSignal, user = 'Worktrees'): Promise<Repository> {
  if (!fs.existsSync(workspace)) throw new Error(workspaceIsGone(workspace));
  const git = new Git(workspace, { signal });
  const found = await git.attempt(['rev-parse', '--show-toplevel', '--absolute-git-dir', '--show-prefix']);
  if (found.code !== 0)
    throw new Error(`${user} need a git repository, and git cannot use ${workspace}: ${oneLine(found.stderr)}`);
  const [top = '', gitDir = '', prefix = ''] = found.stdout.split('\n');
  return { git: git.with({ dir: path.resolve(top) }), gitDir: path.resolve(gitDir), prefix };
}

export const commitAt = (git: Git, name: string): Promise<string | null> =>
  git.find(['rev-parse', '--verify', '-q', `${name}^{commit}`]);

export async function hasObjects(git: Git, ids: string[]): Promise<boolean> {
  return !/ missing$/m.test(await git.text(['cat-file', '--batch-check'], { input: `${ids.join('\n')}\n` }));
}

/** The commit that worktrees would start from. */
export async function startingCommit({ git }: Repository): Promise<string> {
  const commit = await commitAt(git, 'HEAD');
  if (!commit) throw new Error(`Worktrees start from a commit, and ${git.dir} has none yet. Make a first commit.`);
  return commit;
}

export const treeAt = (git: Git, name: string): Promise<string> =>
  git.text(['rev-parse', '--verify', `${name}^{tree}`]);

/** Null on a detached HEAD. */
export const currentBranch = async (git: Git): Promise<string | null> =>
  (await git.find(['symbolic-ref', '-q', 'HEAD']))?.replace('refs/heads/', '') ?? null;

/** The most recently used come first. */
export async function branchesOf(git: Git): Promise<string[]> {
  const names = await git.text(['for-each-ref', '--sort=-committerdate', '--format=%(refname:lstrip=2)', 'refs/heads']);
  return names.split('\n').filter(Boolean);
}

export const hasAncestor = async (git: Git, tip: string, commit: string): Promise<boolean> =>
  (await git.find(['merge-base', '--is-ancestor', commit, tip])) !== null;

/** Files that are edited, staged or new. A new folder counts as its files. */
export async function uncommittedFiles(git: Git): Promise<string[]> {
  const entries = await git.list(['status', '--porcelain', '-z', '--untracked-files=all', '--no-renames']);
  return entries.map((entry) => entry.slice(3));
}

export async function refuseIfUnderWay(git: Git): Promise<void> {
  const gitDir = await git.text(['rev-parse', '--absolute-git-dir']);
  const [, what] = Object.entries(UNDER_WAY).find(([name]) => fs.existsSync(path.join(gitDir, name))) ?? [];
  if (what) throw new Error(`${what} is under way in ${git.dir}. Finish or abort it first.`);
}

const keptRefs = (owner: string): string => `refs/agenticos/${owner}`;

/** Saves a tree or commit from git's garbage collection. Each ref is new, so a kill leaves no lock in anyone's way. */
export async function keepObject(git: Git, owner: string, id: string): Promise<void> {
  await git.text(['update-ref', `${keptRefs(owner)}/${newId()}`, id]);
}

export async function releaseObjects(git: Git, owner: string): Promise<void> {
  const input = await git.text(['for-each-ref', '--format=delete %(refname)', keptRefs(owner)]);
  if (input) await git.text(['update-ref', '--stdin'], { input: `${input}\n` });
}
