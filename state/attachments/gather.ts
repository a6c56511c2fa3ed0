// Collects one stage's attachments, within the limits.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Attachment, Files } from '../../shared/attachments';
import { LIMITS, megabytes } from '../../shared/limits';
import { causeOf, readRange, withRegularFile } from '../read';
import { mediaTypeOf } from './media-type';

const NAME_CHARS = 60;

export type Inspected = Omit<Attachment, 'paths'>;

export const digestOf = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex');

/** A name that every system can store, and that cannot hide its ending. */
function safeName(file: string): string {
  const name = path.basename(file).replace(/[\p{C}\p{Default_Ignorable_Code_Point}<>:"/\\|?*]|[. ]$/gu, '_');
  const short = [...name].slice(-NAME_CHARS).join('');
  return short.replace(/^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))/i, '_');
}

export function readAttachable(file: string, limit: number): Buffer {
  return withRegularFile(file, fs.constants.O_RDONLY, (fd, size) => {
    if (size > limit) throw new Error(`it is too large: ${megabytes(size)}, and the limit is ${megabytes(limit)}`);
    return readRange(fd, 0, size);
  });
}

export const inspect = (file: string, bytes: Buffer): Inspected => ({
  name: safeName(file),
  mediaType: mediaTypeOf(file, bytes),
  sha256: digestOf(bytes),
  bytes: bytes.length,
});

/** The paths that a link may mean: as it is written, and as an address. */
export function spellingsOf(written: string): string[] {
  const slashed = written.replaceAll('\\', '/');
  try {
    return [
      /^file:/i.test(written) ? fileURLToPath(written) : written,
      slashed,
      decodeURIComponent(slashed.replace(/[?#].*/, '')),
    ];
  } catch {
    return [written, slashed];
  }
}

export class Gathering {
  readonly files: Files = { attached: [], refused: [] };
  readonly #mostBytes: number;

  constructor(mostBytes: number) {
    this.#mostBytes = mostBytes;
  }

  /** Throws why the file cannot be attached. */
  add(written: string, found: Inspected): void {
    const { attached } = this.files;
    const same = attached.find(({ sha256, name }) => sha256 === found.sha256 && name === found.name);
    if (same) return void (same.paths.includes(written) || same.paths.push(written));
    this.checkRoom(found.bytes);
    attached.push({ ...found, paths: [written] });
  }

  checkRoom(more: number): void {
    const { attached } = this.files;
    if (attached.length >= LIMITS.attachments)
      throw new Error(`a stage can have at most ${LIMITS.attachments} attachments`);
    if (attached.reduce((sum, { bytes }) => sum + bytes, more) > this.#mostBytes)
      throw new Error(`it is too large: the limit for all of a stage's attachments is ${megabytes(this.#mostBytes)}`);
  }

  /** An image that the output names never holds the output up. */
  addNamed(named: { path: string; inPlace: boolean }[], take: (written: string) => void): void {
    for (const { path: written, inPlace } of named.toSorted((a, b) => Number(b.inPlace) - Number(a.inPlace))) {
      try {
        take(written);
      } catch (error) {
        if (inPlace) this.files.refused.push({ path: written, why: causeOf(error) });
      }
    }
  }
}
