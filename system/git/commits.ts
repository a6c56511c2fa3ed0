// Makes the commits that land. They go through `git commit` in a worktree of their own, so that the user's signing
// and hooks apply while their checkout stays as it is.
import fs from 'node:fs';
import path from 'node:path';
import { someOf } from '../../shared/text';
import { removeFile } from '../../state/write';
import { complaintOf, Git } from './git';
import type { Repository } from './repository';
import { withSameBytes } from './same-bytes';
import { changesSince, filesBetween, OUR_IDENTITY } from './trees';
import { removeWorktree } from './worktrees';

const COMMIT_HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg'];
/** git's own failures, such as a key that will not sign. A hook's refusal gives 1. */
const GIT_FAILED = 128;

export interface WantedCommit {
  tree: string;
  message: string;
}

export class HookComplaint extends Error {
  /** The commits that were made before the refused one. */
  readonly made: string[];

  constructor(complaint: string, made: string[]) {
    super(complaint);
    this.made = made;
  }
}

export interface Commits {
  onto: string;
  wanted: WantedCommit[];
  /** Where the worktree is made, and removed again. */
  dir: string;
  /** The name that hooks see. It is made and removed with the worktree. */
  branch: string;
  /** Gives the checked-out worktree what hooks and checks may need, such as installed packages. */
  equip(): Promise<void>;
  /** Comes before any commit, and stops them all by throwing. */
  inspect(bench: Workbench): Promise<void>;
}

/** The worktree, for looking at the last of the wanted trees. */
export interface Workbench {
  /** The workspace's place in it. */
  cwd: string;
  /** Fills and equips it, once. */
  checkOut(): Promise<void>;
  /** The tree's files that are no longer as it has them. */
  edited(): Promise<string[]>;
}

async function editedSince(git: Git, tree: string): Promise<string[]> {
  const changes = await changesSince(git, tree);
  const untouched = new Set(await withSameBytes(git, changes));
  return changes.filter((each) => !untouched.has(each)).map(({ file }) => file);
}

async function commitOne(git: Git, { tree, message }: WantedCommit, parent: string, checkedOut: boolean) {
  await git.text(['read-tree', ...(checkedOut ? ['-u'] : []), '--reset', tree]);
  // git writes this file once pre-commit has passed, so a refusal after that is of the message.
  const messageFile = path.resolve(git.dir, await git.text(['rev-parse', '--git-path', 'COMMIT_EDITMSG']));
  removeFile(messageFile);
  const done = await git.attempt(['commit', '-q', '--cleanup=whitespace', '-F', '-'], { input: message });
  if (done.code === GIT_FAILED || (done.code && !checkedOut))
    throw new Error(`git could not make the commit, so nothing was changed: ${complaintOf(done)}`);
  if (done.code && fs.existsSync(messageFile)) {
    const subject = message.split('\n')[0];
    throw new Error(
      `A hook refused the message "${subject}", so nothing was changed. Edit it and try again.\n${complaintOf(done)}`,
    );
  }
  const [commit = '', ...parents] = (await git.text(['rev-parse', 'HEAD', 'HEAD^@'])).split('\n');
  const unstaged = checkedOut ? await editedSince(git, tree) : [];
  const changed = new Set([...unstaged, ...(done.code ? [] : await filesBetween(git, tree, commit))]);
  const complaints = [
    done.code && (complaintOf(done) || `A hook exited with code ${done.code}.`),
    changed.size && `A hook changed ${someOf([...changed])}.`,
    !done.code && parents.join() !== parent && 'A hook made commits of its own.',
  ];
  return { commit, complaint: complaints.filter(Boolean).join('\n') };
}

/** Returns one commit for each wanted, on no branch yet. Each has exactly its tree. */
export async function makeCommits(
  { git, prefix }: Repository,
  { onto, wanted, dir, branch, equip, inspect }: Commits,
): Promise<string[]> {
  // A relative hooks path, as husky sets it, names a folder that only the user's checkout has.
  const hooks = path.resolve(git.dir, await git.text(['rev-parse', '--git-path', 'hooks']));
  const [named, configured] = await Promise.all([
    git.find(['var', 'GIT_COMMITTER_IDENT']),
    git.find(['config', '--get-regexp', '^hook\\..*\\.event$']),
  ]);
  const hasHooks = configured !== null || COMMIT_HOOKS.some((name) => fs.existsSync(path.join(hooks, name)));
  const there = git.with({ dir, config: [`core.hooksPath=${hooks}`], env: named ? {} : OUR_IDENTITY });
  try {
    await git.text(['worktree', 'add', '-q', '--no-track', '-b', branch, '--no-checkout', dir, onto]);
    const last = wanted.at(-1)?.tree ?? onto;
    let filled: Promise<void> | undefined;
    const checkOut = () => (filled ??= there.text(['read-tree', '-u', '--reset', last]).then(equip));
    await inspect({ cwd: path.join(dir, prefix), checkOut, edited: () => editedSince(there, last) });
    if (hasHooks) await checkOut();
    const made: string[] = [];
    for (const each of wanted) {
      const { commit, complaint } = await commitOne(there, each, made.at(-1) ?? onto, hasHooks);
      if (complaint) throw new HookComplaint(complaint, made);
      made.push(commit);
    }
    return made;
  } finally {
    const tidy = git.with({ signal: undefined });
    await removeWorktree(tidy, dir);
    await tidy.attempt(['branch', '-D', branch]);
  }
}
