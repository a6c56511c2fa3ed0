// Lists and measures what is on disk, a file at a time and off the main thread.
import fs from 'node:fs';
import path from 'node:path';
import type { Stored, StoredKind } from '../shared/storage';
import type { StateFolder } from './folder';

/** Follows no link. What goes or cannot be read meanwhile is passed over. */
export async function* filesUnder(dir: string): AsyncGenerator<{ file: string; bytes: number }> {
  for (const name of await fs.promises.readdir(dir).catch(() => [])) {
    const file = path.join(dir, name);
    const stats = await fs.promises.lstat(file).catch(() => null);
    if (stats?.isDirectory()) yield* filesUnder(file);
    else if (stats?.isFile()) yield { file, bytes: stats.size };
  }
}

export async function bytesUnder(...dirs: string[]): Promise<number> {
  let sum = 0;
  for (const dir of dirs) for await (const { bytes } of filesUnder(dir)) sum += bytes;
  return sum;
}

/** For a file under private/. */
export function kindOfFile(folder: StateFolder, file: string): StoredKind {
  const [dir, name = ''] = path.relative(folder.internal, file).split(path.sep);
  if (dir === 'history') return name.startsWith('log-') ? 'checkLogs' : 'history';
  if (dir === 'attachments') return dir;
  if (dir === 'code') return 'snapshots';
  return dir === 'activity' || (dir === 'missions' && file.endsWith('.log')) ? 'activity' : 'records';
}

export async function measure(folder: StateFolder, logDirs: string[]): Promise<Stored> {
  const [outputs, appLogs] = [await bytesUnder(folder.outputs, folder.archive), await bytesUnder(...logDirs)];
  const stored = { history: 0, attachments: 0, checkLogs: 0, snapshots: 0, activity: 0, records: 0, outputs, appLogs };
  for await (const { file, bytes } of filesUnder(folder.internal)) stored[kindOfFile(folder, file)] += bytes;
  return stored;
}
