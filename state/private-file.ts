// Our own versioned files.
import fs from 'node:fs';
import path from 'node:path';
import { decode, encode, NewerFormat, type Format } from '../shared/format';
import { LIMITS } from '../shared/limits';
import { causeOf, namesIn, readBytes, readRange, unlessMissing, withRegularFile } from './read';
import { writeAtomic, writeFailure } from './write';

const HEAD_BYTES = 32;

/** Null when the file does not exist. */
export function readPrivate<T>(file: string, format: Format<T>): T | null {
  try {
    const bytes = readBytes(file, LIMITS.privateBytes);
    return bytes && decode(format, JSON.parse(bytes.toString()));
  } catch (error) {
    throw new Error(`Cannot read ${file}: ${causeOf(error)}.`, { cause: error });
  }
}

/** Throws if any cannot be read. */
export const readAllPrivate = <T>(dir: string, format: Format<T>): T[] =>
  namesIn(dir).flatMap((name) => (name.endsWith('.json') && readPrivate(path.join(dir, name), format)) || []);

/** For files that only inform: one that cannot be read counts as absent. */
export function peekPrivate<T>(file: string, format: Format<T>): T | null {
  try {
    return readPrivate(file, format);
  } catch {
    return null;
  }
}

/** Zero for a file that is missing, or does not begin as ours do. */
export function storedVersion(file: string): number {
  if (!fs.lstatSync(file, { throwIfNoEntry: false })?.isFile()) return 0;
  const head = unlessMissing(() => withRegularFile(file, fs.constants.O_RDONLY, (fd) => readRange(fd, 0, HEAD_BYTES)));
  return Number(/^\s*\{\s*"version":\s*(\d+)/.exec(String(head))?.[1] ?? 0);
}

/** Call before a file is replaced or removed unread. */
export function refuseIfNewer(file: string, { version }: Format<unknown>): void {
  try {
    if (storedVersion(file) > version) throw new NewerFormat();
  } catch (error) {
    throw writeFailure(file, error);
  }
}

export function writePrivate<T extends object>(
  file: string,
  format: Format<T>,
  value: NoInfer<T>,
  { flush = true } = {},
): void {
  refuseIfNewer(file, format);
  writeAtomic(file, encode(format, value), { flush });
}
