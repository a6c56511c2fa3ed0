// Using a gate's snapshot after it was taken.
import type { Place } from '../../shared/diff/snapshot';
import { Git } from './git';
import { openRepository } from './repository';
import { keepObjectsOutside, takeSharedSnapshot, withObjectsIn } from './shared-folder';
import { takeSnapshot, type Provided } from './snapshot';
import { filesBetween } from './trees';

/** A git that can read the snapshot's `tree`, its `from`, and their files. */
export function gitForSnapshot({ repository, outside }: Place, signal?: AbortSignal): Git {
  const git = new Git(repository, { signal });
  return outside ? withObjectsIn(git, outside.objects) : git;
}

/**
 * The snapshot's folder as it stands now. The tree is `tree` again, and no file is named, if nothing differs.
 * `provided` is the `worktree` of the agent's assignment, if it has one.
 */
export async function freshTree(
  { repository: top, dir, outside }: Place,
  tree: string,
  provided: Provided | null,
  signal?: AbortSignal,
): Promise<{ tree: string; changed: string[] }> {
  const opened = await openRepository(top, signal);
  const repository = outside ? await keepObjectsOutside(opened, outside.objects) : opened;
  const fresh = outside
    ? await takeSharedSnapshot(repository, outside, tree)
    : await takeSnapshot(repository, dir, tree, provided ?? { copied: [], setup: null });
  return { tree: fresh.tree, changed: fresh.tree === tree ? [] : await filesBetween(repository.git, tree, fresh.tree) };
}

/** `name` is a blob's id, or "TREE:path". Throws TooMuchOutput past `maxBytes`. */
export const readBlob = async (git: Git, name: string, maxBytes: number): Promise<Buffer> => {
  const { code, stdout } = await git.attempt(['cat-file', 'blob', name], { maxBytes, encoding: 'latin1' });
  if (code !== 0) throw new Error('That version of the file is no longer kept.');
  return Buffer.from(stdout, 'latin1');
};
