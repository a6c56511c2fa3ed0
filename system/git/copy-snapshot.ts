import fs from 'node:fs';
import path from 'node:path';
import type { Place } from '../../shared/diff/snapshot';
import { decodeText } from '../../state/read';
import { findSecrets, maskSecrets } from '../../state/secrets';
import { gitForSnapshot } from './stored-snapshot';

const SCANNED_BYTES = 1024 * 1024;

/** A file that is too large to scan is left out. */
async function maskFile(file: string): Promise<void> {
  const stats = await fs.promises.lstat(file);
  if (!stats.isFile()) return;
  if (stats.size > SCANNED_BYTES)
    return fs.promises.writeFile(file, 'This file is too large to be copied for a review.\n');
  const text = decodeText(await fs.promises.readFile(file));
  const secrets = findSecrets(text);
  if (secrets.length) await fs.promises.writeFile(file, maskSecrets(text, secrets));
}

/** Writes a snapshot's files into a new folder, which is no checkout. Likely secrets are masked, and a link becomes a file that names its target. */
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
  for (const name of await apart.list(['ls-tree', '-r', '-z', '--name-only', tree])) {
    signal.throwIfAborted();
    await maskFile(path.join(dir, name));
  }
}
