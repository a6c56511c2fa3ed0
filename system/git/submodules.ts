import fs from 'node:fs';
import path from 'node:path';
import { someOf } from '../../shared/text';
import { isInside, namesIn } from '../../state/read';
import { Git, nulSeparated } from './git';
import { uncommittedFiles } from './repository';

export interface Submodule {
  name: string;
  folder: string;
}

export const isCheckout = (dir: string): boolean => fs.existsSync(path.join(dir, '.git'));

export async function submodulesOf(git: Git): Promise<Submodule[]> {
  if (!fs.existsSync(path.join(git.dir, '.gitmodules'))) return [];
  const listed = await git.find(['config', '-z', '-f', '.gitmodules', '--get-regexp', '^submodule\\..*\\.path$']);
  return nulSeparated(listed ?? '')
    .map((entry) => {
      const [key = '', folder = ''] = entry.split('\n');
      return { name: key.slice('submodule.'.length, -'.path'.length), folder };
    })
    .filter(({ folder }) => path.normalize(folder) !== '.' && isInside(git.dir, path.resolve(git.dir, folder)));
}

/** Clones each from the user's own checkout of it: that needs no network, and has their unpushed commits. */
export async function copySubmodules(source: string, git: Git): Promise<void> {
  for (const { name, folder } of await submodulesOf(git)) {
    const [original, copy] = [path.join(source, folder), git.with({ dir: path.join(git.dir, folder) })];
    if (!isCheckout(original) || !fs.existsSync(copy.dir)) continue;
    const config = ['protocol.file.allow=always', `submodule.${name}.url=${original}`, `submodule.${name}.active=true`];
    await git.with({ config }).text(['submodule', 'update', '--checkout', '--', folder]);
    const url = await git.with({ dir: original }).find(['config', 'remote.origin.url']);
    if (url && isCheckout(copy.dir)) await copy.text(['config', 'remote.origin.url', url]);
    await copySubmodules(original, copy);
  }
}

const ownRepository = (folder: string, what: string): Error =>
  new Error(
    `${folder} is a submodule, and ${what}. It is a repository of its own, so that cannot be shown or landed here. Undo it, describe the change in your output, and call gate again.`,
  );

export async function refuseEditsIn(git: Git, folder: string): Promise<void> {
  const dir = path.join(git.dir, folder);
  const edited = isCheckout(dir) ? await uncommittedFiles(git.with({ dir })) : namesIn(dir);
  if (edited.length) throw ownRepository(folder, `you changed files in it (${someOf(edited)})`);
}

/** A pointer to a commit that only this worktree has would land as a pointer to nothing. */
export async function refuseUnpublished(git: Git, folder: string): Promise<void> {
  const inside = git.with({ dir: path.join(git.dir, folder) });
  if (!(await inside.text(['for-each-ref', '--count=1', '--contains', 'HEAD', 'refs/remotes'])))
    throw ownRepository(folder, 'it is at a commit that its remote does not have');
}
