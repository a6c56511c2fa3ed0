import fs from 'node:fs';
import type { Git } from './git';

/** Writes a tree's files into a new folder, which is no checkout. A link becomes a file that names its target. */
export async function copyTree(git: Git, tree: string, dir: string): Promise<void> {
  const index = `${dir}.index`;
  await fs.promises.mkdir(dir);
  const apart = git.with({
    env: { GIT_INDEX_FILE: index },
    config: ['core.symlinks=false', 'core.sparseCheckout=false'],
  });
  await apart.text(['read-tree', tree]);
  await apart.text(['checkout-index', '--all', `--prefix=${dir.replaceAll('\\', '/')}/`]);
  await fs.promises.rm(index);
}
