// Clears a dismissed agent's private files. A short copy of its record stays a while, out of everyone's way.
import fs from 'node:fs';
import path from 'node:path';
import { keyOf } from '../shared/names';
import { RECORD_FORMAT, type AgentRecord } from '../shared/records';
import { commit, scratchOf } from './commit';
import type { StateFolder } from './folder';
import { journalFile } from './journal';
import { peekPrivate, readPrivate, writePrivate } from './private-file';
import { removeFile } from './write';

/** It outranks an old row that an unlocked writer puts back, as the record did. A mission takes an id afresh. */
export const readDismissed = (folder: StateFolder, agentId: string): AgentRecord | null =>
  fs.existsSync(folder.fileOf('plans', agentId))
    ? null
    : peekPrivate(folder.fileOf('dismissed', agentId), RECORD_FORMAT);

export const keepDismissed = (folder: StateFolder, record: AgentRecord): void =>
  writePrivate(folder.fileOf('dismissed', record.row.agent_id), RECORD_FORMAT, {
    ...record,
    owner: null,
    notes: [],
    conversation: null,
  });

/** Under the record's lock, so that an id which starts again loses nothing. Resolves to whether it was cleared. */
export async function clearAgent(
  folder: StateFolder,
  agentId: string,
  mayGo: (record: AgentRecord | null) => boolean,
): Promise<boolean> {
  const file = folder.fileOf('agents', agentId);
  let cleared = false;
  await commit(folder, file, {
    apply() {
      cleared = mayGo(readPrivate(file, RECORD_FORMAT));
      if (!cleared) return null;
      for (const each of [file, folder.fileOf('activity', agentId), journalFile(folder, agentId)]) removeFile(each);
      fs.rmSync(path.join(folder.dir('decisions'), keyOf(agentId)), { recursive: true, force: true });
      return null;
    },
  });
  // It is not empty while another writer is at work.
  if (cleared) await fs.promises.rmdir(scratchOf(folder, file)).catch(() => {});
  return cleared;
}
