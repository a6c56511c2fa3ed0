import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { megabytes } from '../shared/limits';
import { messageOf, NOT_UNICODE } from '../shared/text';

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | null)?.code;

const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EROFS: 'the folder is read-only',
  EACCES: 'permission was denied',
  EPERM: 'another program holds it open, or permission was denied',
  EBUSY: 'another program holds it open',
  ELOOP: 'it is a link',
  ENOENT: 'it does not exist',
  ENOTDIR: 'a file stands where a folder should be',
  EEXIST: 'a file stands where a folder should be',
};

export function causeOf(error: unknown): string {
  const code = codeOf(error) ?? '';
  return code in CAUSES ? `${CAUSES[code]} (${code})` : messageOf(error);
}

export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes);

/** For text that we are about to store, where a wrong letter would be wrong for good. */
export function decodeExactly(bytes: Uint8Array): string {
  const text = decodeText(bytes);
  if (text.includes(NOT_UNICODE) && !isUtf8(bytes)) throw new Error('it is not UTF-8 or UTF-16 text; save it as UTF-8');
  return text;
}

export function unlessMissing<T>(action: () => T): T | null {
  try {
    return action();
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return null;
    throw error;
  }
}

/** Opens without following a link, and without blocking on a FIFO. */
export function withRegularFile<T>(file: string, flags: number, action: (fd: number, size: number) => T): T {
  // Windows has no O_NOFOLLOW.
  if (!fs.constants.O_NOFOLLOW && fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new Error('it is a link');
  }
  const fd = fs.openSync(file, flags | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK, 0o600);
  try {
    const stats = fs.fstatSync(fd);
    if (!stats.isFile()) throw new Error('it is not a regular file');
    return action(fd, stats.size);
  } finally {
    fs.closeSync(fd);
  }
}

export function readRange(fd: number, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(end - start);
  return bytes.subarray(0, fs.readSync(fd, bytes, 0, bytes.length, start));
}

/** Null when the file does not exist. Other failures throw their cause. */
export function readBytes(file: string, limit: number): Buffer | null {
  return unlessMissing(() =>
    withRegularFile(file, fs.constants.O_RDONLY, (fd, size) => {
      if (size > limit) throw new Error(`it is ${megabytes(size)}, and the limit is ${megabytes(limit)}`);
      return readRange(fd, 0, size);
    }),
  );
}

/** A file that a person names, where a link is theirs to make. */
export function readNamedFile(file: string, limit: number, decode = decodeText): string {
  try {
    return decode(readBytes(fs.realpathSync(file), limit) ?? Buffer.of());
  } catch (error) {
    throw new Error(`Cannot read ${file}: ${causeOf(error)}.`, { cause: error });
  }
}

/** Changes whenever the file is written or replaced. */
export function stampOf(file: string): string {
  const stats = fs.lstatSync(file, { throwIfNoEntry: false, bigint: true });
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeNs}:${stats.ctimeNs}` : '';
}

export const namesIn = (dir: string): string[] => unlessMissing(() => fs.readdirSync(dir)) ?? [];

export function isInside(dir: string, file: string): boolean {
  const relative = path.relative(dir, file);
  return relative !== '..' && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}

/** Follows links as far as the path exists. */
export function realPath(file: string): string {
  try {
    return fs.realpathSync.native(file);
  } catch {
    const parent = path.dirname(file);
    return parent === file ? file : path.join(realPath(parent), path.basename(file));
  }
}

/** The whole lines in the last `bytes` of a file. Empty if there is no such file. */
export function readLastLines(file: string, bytes: number): string {
  const tail = (fd: number, size: number): string => {
    const text = readRange(fd, Math.max(0, size - bytes), size).toString();
    return size > bytes ? text.slice(text.indexOf('\n') + 1) : text;
  };
  return unlessMissing(() => withRegularFile(file, fs.constants.O_RDONLY, tail)) ?? '';
}
