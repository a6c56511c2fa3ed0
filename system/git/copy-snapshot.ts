import fs from 'node:fs';
import type { Place } from '../../shared/diff/snapshot';
import { gitForSnapshot } from './stored-snapshot';

/** Writes a snapshot's files into a new folder, which is no checkout. A link becomes a file that names its target. */
export async function copySnapshot(place: Place, tree: string, dir: string, signal: AbortSignal): Promise<void> {
  const index = `${dir}.index`;
  await fs.promises.mkdir(dir);
  const apart = gitForSnapshot(place, signal).with({
    env: { GIT_INDEX_FILE: index },
    config: ['core.symlinks=false', 'core.sparseCheckout=false'],
  });
  await apart.text(['read-tree', tree]);
  await apart.text(['checkout-index', '--all', `--prefix=${dir.replaceAll('\\', '/')}/`]);
  await fs.promises.rm(index);
}
