// Comparing and combining trees. All of it happens in the object store, so no branch or file changes.
import os from 'node:os';
import path from 'node:path';
import { oneLine } from '../../shared/text';
import { newId } from '../../state/write';
import { Git, nulSeparated } from './git';

export const OUR_EMAIL = 'agenticos@localhost';
const OUR_COMMITTER = { GIT_COMMITTER_NAME: 'AgenticOS', GIT_COMMITTER_EMAIL: OUR_EMAIL };
export const OUR_IDENTITY = { GIT_AUTHOR_NAME: 'AgenticOS', GIT_AUTHOR_EMAIL: OUR_EMAIL, ...OUR_COMMITTER };

/** git would first read the whole index, which it does not need here and which takes longer than the diff. */
export const diffTree = (git: Git, args: string[], maxBytes?: number): Promise<string> =>
  git
    .with({ env: { GIT_INDEX_FILE: path.join(os.tmpdir(), `agenticos-no-index-${newId()}`) } })
    .text(['diff-tree', '-r', '--ignore-submodules=none', ...args], maxBytes ? { maxBytes } : {});

export interface FileChange {
  file: string;
  /** A mode and an object id, as `update-index --index-info` takes them. Zeros where there is no file. */
  before: string;
  after: string;
}

const changesIn = (raw: string): FileChange[] =>
  [...raw.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g)].map(([, oldMode, mode, oldId, id, file = '']) => ({
    file,
    before: `${oldMode} ${oldId}`,
    after: `${mode} ${id}`,
  }));

export const changesBetween = async (git: Git, from: string, to: string): Promise<FileChange[]> =>
  changesIn(await diffTree(git, ['-z', '--no-renames', from, to]));

/** From a tree to the files on disk. */
export const changesSince = async (git: Git, from: string): Promise<FileChange[]> =>
  changesIn(await git.text(['diff', '--raw', '-z', '--no-abbrev', '--no-renames', '--no-ext-diff', from, '--']));

export const filesBetween = async (git: Git, from: string, to: string): Promise<string[]> =>
  (await changesBetween(git, from, to)).map(({ file }) => file);

export interface TreeChange {
  from: string;
  to: string;
}

/** Files that the originals changed, and that their reworking neither touches nor has as they left them. */
export async function filesDropped(git: Git, originals: TreeChange[], reworking: TreeChange): Promise<string[]> {
  if (!originals.length) return [];
  const touched = new Set(await filesBetween(git, reworking.from, reworking.to));
  const dropped = new Set<string>();
  for (const { from, to } of originals) {
    const differing = new Set(await filesBetween(git, to, reworking.to));
    for (const file of await filesBetween(git, from, to))
      if (differing.has(file) && !touched.has(file)) dropped.add(file);
  }
  return [...dropped];
}

/** A commit for our own use, unsigned and seen by no hook. None of these ever lands. */
export const workingCommit = (
  git: Git,
  tree: string,
  parent: string | null,
  message: string,
  identity: Record<string, string> = OUR_IDENTITY,
): Promise<string> =>
  git
    .with({ env: identity })
    .text(['commit-tree', '--no-gpg-sign', `${tree}^{tree}`, ...(parent ? ['-p', parent] : [])], { input: message });

/** For a commit that the user may cherry-pick, which keeps its author. */
export const userAsAuthor = async (git: Git): Promise<Record<string, string>> =>
  (await git.find(['var', 'GIT_AUTHOR_IDENT'])) ? OUR_COMMITTER : OUR_IDENTITY;

export interface Applied {
  /** With conflict markers in the files that conflict. */
  tree: string;
  conflicts: string[];
}

/** Applies the change between two trees to a third, as a cherry-pick would. No history is consulted. */
export async function applyChange(git: Git, onto: string, from: string, to: string): Promise<Applied> {
  const trees = await git.text(['rev-parse', ...[onto, from, to].map((name) => `${name}^{tree}`)]);
  const [ontoTree = '', fromTree = '', toTree = ''] = trees.split('\n');
  if (ontoTree === fromTree) return { tree: toTree, conflicts: [] };
  if (toTree === fromTree || toTree === ontoTree) return { tree: ontoTree, conflicts: [] };
  // merge-tree takes a merge base only from git 2.40, so it is given a history that has the right one.
  const base = await workingCommit(git, fromTree, null, 'base');
  const sides = await Promise.all([ontoTree, toTree].map((tree) => workingCommit(git, tree, base, 'side')));
  const merged = await git.attempt(['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ...sides]);
  const [tree, ...conflicts] = nulSeparated(merged.stdout);
  if (!tree || merged.code > 1)
    throw new Error(`git could not merge (it needs version 2.38): ${oneLine(merged.stderr)}`);
  // A conflict over a folder's new name lists no file.
  return { tree, conflicts: merged.code && !conflicts.length ? await filesBetween(git, from, to) : conflicts };
}

/** Those of the files that hold the conflict markers of `applyChange`. A binary or deleted file conflicts without any. */
export async function filesWithMarkers(git: Git, tree: string, files: string[]): Promise<string[]> {
  const search = ['grep', '-l', '-z', '--no-color', '-E', '^<{7,} [0-9a-f]{40}', tree, '--'];
  const found = files.length ? await git.find([...search, ...files.map((file) => `:(literal)${file}`)]) : null;
  return nulSeparated(found ?? '').map((entry) => entry.slice(tree.length + 1));
}
