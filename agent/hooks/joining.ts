import type { SessionEvent } from '../../adapters/session';
import { isSafeId } from '../../shared/names';
import { parseSession } from '../../shared/runners';
import type { StateFolder } from '../../state/folder';
import { changeRecord } from '../../state/records';

/** A `start` that has succeeded shows whose session this is. From then on the hooks hold it. */
export async function joinAgent(folder: StateFolder, { call, ended, session, caller }: SessionEvent): Promise<void> {
  // The result is JSON within JSON.
  const agentId =
    call.own?.verb === 'start' && /agent_id\\+":\\+"([^"\\]+)\\+",\\+"status/.exec(ended?.output ?? '')?.[1];
  if (!agentId || !isSafeId(agentId)) return;
  await changeRecord(folder, agentId, (record) =>
    record?.owner?.session && parseSession(record.owner.session).runner === parseSession(session).runner
      ? { ...record, owner: { ...record.owner, session, caller } }
      : record,
  );
}
