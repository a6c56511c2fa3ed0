// Worktrees, snapshots and merges for missions.
import fs from 'node:fs';
import path from 'node:path';
import { run, type Finished } from './processes/execute';

// Windows would otherwise look for git.exe in the working folder first, where an agent can put one.
process.env.NoDefaultCurrentDirectoryInExePath = '1';

const GIT = { command: 'git', args: ['-c', 'core.quotepath=false'] };

const attempt = (cwd: string, ...args: string[]): Promise<Finished> => run(GIT, args, { cwd });

async function git(cwd: string, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await attempt(cwd, ...args);
  if (code !== 0) throw new Error(`git failed in ${cwd}: ${(stderr || stdout).trim()}`);
  return stdout.replace(/\n$/, '');
}

const lines = (text: string): string[] => text.split(/[\n\0]/).filter(Boolean);

/** A commit that runs none of the repository's hooks, under the user's name if they have set one. */
async function commitTree(cwd: string, tree: string, parents: string[], message: string): Promise<string> {
  const named = (await attempt(cwd, 'var', 'GIT_COMMITTER_IDENT')).code === 0;
  const identity = named ? [] : ['-c', 'user.name=AgenticOS', '-c', 'user.email=agenticos@localhost'];
  return git(cwd, ...identity, 'commit-tree', tree, ...parents.flatMap((parent) => ['-p', parent]), '-m', message);
}

/** Null unless `dir` is in a repository that has a commit. */
export async function headOf(dir: string): Promise<string | null> {
  const { code, stdout } = await attempt(dir, 'rev-parse', '--verify', '-q', 'HEAD');
  return code === 0 ? stdout.trim() : null;
}

/** Adds a worktree on a new branch, or finds it again. Returns the place in it that matches `workspace`. */
export async function addWorktree(workspace: string, dir: string, branch: string, base: string): Promise<string> {
  if (!fs.existsSync(dir)) await git(workspace, 'worktree', 'add', '-q', '-b', branch, dir, base);
  const folder = path.resolve(dir, await git(workspace, 'rev-parse', '--show-prefix'));
  fs.mkdirSync(folder, { recursive: true });
  return folder;
}

/** Commits all that is in the worktree, new files included, so that an approval names exact code. */
export async function snapshot(worktree: string, message: string): Promise<string> {
  await git(worktree, 'add', '-A', ':/');
  const [head = '', headTree] = lines(await git(worktree, 'rev-parse', 'HEAD', 'HEAD^{tree}'));
  const tree = await git(worktree, 'write-tree');
  if (tree === headTree) return head;
  const commit = await commitTree(worktree, tree, [head], message);
  await git(worktree, 'update-ref', 'HEAD', commit, head);
  return commit;
}

const PLAIN_DIFF = ['diff', '--no-color', '--no-ext-diff', '--no-textconv', '--no-relative'];

export const diff = (cwd: string, from: string, to: string): Promise<string> => git(cwd, ...PLAIN_DIFF, from, to);

/** Paths relative to `cwd`. */
export async function changedFiles(cwd: string, from: string, to: string): Promise<string[]> {
  const prefix = await git(cwd, 'rev-parse', '--show-prefix');
  const files = lines(await git(cwd, ...PLAIN_DIFF, '--name-only', '--no-renames', '-z', from, to));
  return files.map((file) => path.posix.relative(`/${prefix}`, `/${file}`));
}

const contains = async (cwd: string, tip: string, commit: string): Promise<boolean> =>
  (await attempt(cwd, 'merge-base', '--is-ancestor', commit, tip)).code === 0;

export interface Work {
  agentId: string;
  commit: string;
}

/** Merges in the object store alone, so a conflict leaves every branch and file as it was. */
export async function combine(cwd: string, base: string, work: Work[]): Promise<string> {
  let tip = base;
  for (const { agentId, commit } of work) {
    if (await contains(cwd, tip, commit)) continue;
    if (await contains(cwd, commit, tip)) {
      tip = commit;
      continue;
    }
    const merged = await attempt(cwd, 'merge-tree', '--write-tree', '--name-only', '--no-messages', tip, commit);
    const [tree = '', ...conflicts] = lines(merged.stdout);
    if (conflicts.length)
      throw new Error(`The work of ${agentId} conflicts in ${conflicts.join(', ')}. Nothing was changed.`);
    if (merged.code !== 0)
      throw new Error(`git could not merge (it needs version 2.38 or later): ${merged.stderr.trim()}`);
    tip = await commitTree(cwd, tree, [tip, commit], `Merge the approved work of ${agentId}`);
  }
  return tip;
}

/** All or nothing: git refuses the fast-forward if it would touch uncommitted changes. */
export async function mergeInto(workspace: string, work: Work[]): Promise<void> {
  const head = await git(workspace, 'rev-parse', 'HEAD');
  await git(
    workspace,
    'merge',
    '--ff-only',
    '--no-autostash',
    '--no-overwrite-ignore',
    await combine(workspace, head, work),
  );
}

/** Removes a worktree and its branch only if all of its work is in the workspace's HEAD. Says whether it did. */
export async function removeIfMerged(workspace: string, dir: string, branch: string): Promise<boolean> {
  const tip = fs.existsSync(dir) && fs.existsSync(workspace) && (await headOf(dir));
  if (!tip || !(await contains(workspace, 'HEAD', tip))) return false;
  if (await git(dir, 'status', '--porcelain', '--ignored')) return false;
  if ((await attempt(workspace, 'worktree', 'remove', dir)).code !== 0) return false;
  await attempt(workspace, 'branch', '-d', branch);
  return true;
}
