import { encode } from '../shared/format';
import { withRow } from '../shared/record-steps';
import { RECORD_FORMAT, sourceOf, type AgentRecord, type AgentSource } from '../shared/records';
import { parseRow } from '../shared/row';
import { messageOf, timestamp } from '../shared/text';
import { carryApprovalsOver } from './approvals';
import { commit } from './commit';
import { readDismissed } from './dismissed';
import type { StateFolder } from './folder';
import { readPrivate } from './private-file';
import { isRowOf, peekRow, updateRows, withRowOf } from './rows';

export const readRecord = (folder: StateFolder, agentId: string): AgentRecord | null =>
  readPrivate(folder.fileOf('agents', agentId), RECORD_FORMAT);

/** `change` may run more than once; returning the record unchanged writes nothing. `publish` copies its row to agents.json. */
export async function saveRecord<T extends AgentRecord | null>(
  folder: StateFolder,
  agentId: string,
  change: (record: AgentRecord | null) => T,
): Promise<{ record: T; publish(): Promise<void> }> {
  const last: { result?: T; publish?: boolean } = {};
  await commit(folder, folder.fileOf('agents', agentId), {
    apply() {
      const before = readRecord(folder, agentId);
      const after = change(before);
      last.result = after;
      last.publish = false;
      if (!after || after === before) return null;
      carryApprovalsOver(folder, agentId);
      last.publish = after.row !== before?.row || after.dismissed !== before.dismissed;
      if (after.row !== before?.row) last.result = withRow(after, { updated_at: timestamp(Date.now()) }) as T;
      return encode(RECORD_FORMAT, last.result as AgentRecord);
    },
  });
  return { record: last.result as T, publish: async () => (last.publish ? publish(folder, agentId) : undefined) };
}

/**
 * Changes a connected agent's record under its lock, then copies its row to agents.json.
 * With `onUnpublished`, a change that is saved but could not be copied is a warning and not a failure.
 */
export async function changeRecord<T extends AgentRecord | null>(
  folder: StateFolder,
  agentId: string,
  change: (record: AgentRecord | null) => T,
  onUnpublished?: (warning: string) => void,
): Promise<T> {
  const saved = await saveRecord(folder, agentId, change);
  await saved.publish().catch((error: unknown) => {
    if (!onUnpublished) throw error;
    onUnpublished(`${messageOf(error)} The step itself is saved.`);
  });
  return saved.record;
}

/** Reads the record again under this lock, so that the later of two publishers cannot write the older row. */
function publish(folder: StateFolder, agentId: string): Promise<void> {
  return updateRows(folder, (rows) => {
    const record = readRecord(folder, agentId);
    if (!record?.dismissed) return record && withRowOf(rows, agentId, record.row);
    const task = parseRow(rows.find((raw) => isRowOf(raw, agentId))).row?.task;
    return task === record.row.task ? withRowOf(rows, agentId, null) : null;
  });
}

/** The agent that has an id now, of either kind. */
export const readAgent = (
  folder: StateFolder,
  agentId: string,
  record = readRecord(folder, agentId),
): AgentSource | null => sourceOf(record ?? readDismissed(folder, agentId), peekRow(folder, agentId));
