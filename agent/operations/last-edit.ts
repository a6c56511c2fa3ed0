import fs from 'node:fs';
import path from 'node:path';

const MOST_FILES = 5000;

export type LastEdit = { at: number; file: string } | null;

/** A file that is gone left its mark on the nearest folder that is still there. */
function changedAt(file: string): number {
  try {
    return fs.lstatSync(file).mtimeMs;
  } catch {
    return path.dirname(file) === file ? 0 : changedAt(path.dirname(file));
  }
}

/** The newest of the changed files under `dir`, however it was edited. */
export function lastEditIn(dir: string, changed: string[]): LastEdit {
  const edits = changed.slice(0, MOST_FILES).map((file) => ({ file, at: Math.floor(changedAt(path.join(dir, file))) }));
  return edits.toSorted((a, b) => b.at - a.at)[0] ?? null;
}
