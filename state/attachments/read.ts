// Reads the copies back, without holding up the process.
import { subtle } from 'node:crypto';
import fs from 'node:fs';
import { SVG, type CopyRef, type Files } from '../../shared/attachments';
import { LIMITS } from '../../shared/limits';
import { noLongerStored } from '../../shared/storage';
import type { StateFolder } from '../folder';
import { causeOf, codeOf } from '../read';
import { copyOf } from './store';

/** Throws if the copy is gone, or is not one that we could have made. */
export function existingCopy(folder: StateFolder, copy: CopyRef): string {
  const file = copyOf(folder, copy);
  try {
    const stats = fs.lstatSync(file);
    if (!stats.isFile() || stats.size > LIMITS.attachmentBytes) throw new Error('it has been replaced');
    return file;
  } catch (error) {
    if (codeOf(error) === 'ENOENT') throw new Error(noLongerStored(`The copy of ${copy.name}`), { cause: error });
    throw new Error(`Cannot read the copy of ${copy.name}: ${causeOf(error)}.`, { cause: error });
  }
}

/** The very bytes that were attached, or it throws. */
export async function readCopy(folder: StateFolder, copy: CopyRef): Promise<Buffer> {
  const bytes = await fs.promises.readFile(existingCopy(folder, copy));
  if (Buffer.from(await subtle.digest('SHA-256', bytes)).toString('hex') !== copy.sha256)
    throw new Error(`The copy of ${copy.name} has changed since it was attached.`);
  return bytes;
}

/** A gate's PNG, JPEG, GIF, WebP and AVIF images, for a model to look at. `files` is from the gate's content. */
export function attachedImages(
  folder: StateFolder,
  { attached }: Files,
): Promise<{ name: string; mediaType: string; bytes: Buffer }[]> {
  const images = attached.flatMap(({ mediaType, ...copy }) =>
    mediaType?.startsWith('image/') && mediaType !== SVG ? [{ copy, mediaType }] : [],
  );
  return Promise.all(
    images.map(async ({ copy, mediaType }) => ({ name: copy.name, mediaType, bytes: await readCopy(folder, copy) })),
  );
}
