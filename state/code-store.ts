// What is kept for one agent's diffs, outside its repository: git objects, and the marks that a diff may start from.
import fs from 'node:fs';
import path from 'node:path';
import { MARK_FORMAT, type Mark } from '../shared/diff/snapshot';
import { keyOf } from '../shared/names';
import type { AgentRecord } from '../shared/records';
import type { StateFolder } from './folder';
import { peekPrivate, writePrivate } from './private-file';
import { namesIn } from './read';
import { readRecord } from './records';

export class CodeStore {
  readonly objects: string;
  readonly #dir: string;

  constructor(folder: StateFolder, { row, workId }: AgentRecord) {
    this.#dir = path.join(folder.dir('code'), keyOf(row.agent_id), workId);
    this.objects = path.join(this.#dir, 'objects');
  }

  /** `name` is "start", or the hash of a gate whose code the operator opened. */
  mark(name: string): Mark | null {
    return peekPrivate(this.#fileOf(name), MARK_FORMAT);
  }

  setMark(name: string, mark: Mark): void {
    writePrivate(this.#fileOf(name), MARK_FORMAT, mark, { flush: false });
  }

  #fileOf(name: string): string {
    return path.join(this.#dir, `${name.replace(/\W/g, '')}.json`);
  }
}

/** Removes what was kept for work under this id that has been dismissed, archived or started afresh. */
export async function sweepCode(folder: StateFolder, key: string): Promise<void> {
  const dir = path.join(folder.dir('code'), key);
  // Listed first: a record is always written before its store, so new work is never taken for old.
  const names = namesIn(dir);
  const record = readRecord(folder, key);
  const over = names.filter((name) => name !== record?.workId || record.dismissed);
  for (const name of over) await fs.promises.rm(path.join(dir, name), { recursive: true, force: true, maxRetries: 3 });
  // It is not empty if the id has just started again.
  if (over.length === names.length) await fs.promises.rmdir(dir).catch(() => {});
}
