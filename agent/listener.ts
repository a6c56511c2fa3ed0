// Runs beside a terminal session, and wakes it when it is idle and one of its agents has a message.
// The message itself goes through the hooks, as it does for a session at work.
import fs from 'node:fs';
import { text as readAll } from 'node:stream/consumers';
import { sessionProtocol } from '../adapters/registry';
import { idsOf, unheard, WAKING } from '../shared/notes';
import { RECORD_FORMAT, type AgentRecord } from '../shared/records';
import { FolderCache } from '../state/folder-cache';
import { processRef, seemsAlive } from '../state/processes';
import { unlessMissing } from '../state/read';
import { locateState } from '../state/settings-file';
import { waitFor } from '../state/watch';
import { makeDir, newId, removeFile, writeAtomic } from '../state/write';
import { logError } from '../system/log';

const isIdle = ({ halt, conversation, stopped, row }: AgentRecord): boolean =>
  (halt !== null || conversation?.awaitsHelpers === true) && !stopped && row.status !== 'complete';

async function listen(): Promise<void> {
  const protocol = await sessionProtocol();
  const { session, mainCaller } = protocol.parse(JSON.parse(await readAll(process.stdin)) as Record<string, unknown>);
  const folder = locateState(undefined);
  const records = new FolderCache(folder.dir('agents'), RECORD_FORMAT);
  const agents = (): AgentRecord[] =>
    [...records.refreshAll().values.values()].filter(
      ({ owner, dismissed }) => !dismissed && owner?.session === session && (owner.caller ?? mainCaller) === mainCaller,
    );
  const host = processRef(process.ppid);
  const inboxes = agents().map(({ row }) => folder.inbox(row.agent_id));
  if (!inboxes.length) return;
  for (const inbox of inboxes) makeDir(inbox);

  // The file names the newest listener, or else the messages that the last one woke the session for.
  const file = folder.listener(session);
  const read = (): string | null => unlessMissing(() => fs.readFileSync(file, 'utf8'));
  const [tried, mark] = [read(), newId()];
  writeAtomic(file, mark, { flush: false });
  const outcome = await waitFor(inboxes, new AbortController().signal, () => {
    if (read() !== mark) return 'replaced';
    const own = agents();
    if (!own.length || !seemsAlive(host)) return 'over';
    // A session that could not take a message must not be woken for it again and again.
    const waiting = idsOf(own.filter(isIdle).flatMap(unheard));
    return waiting && waiting !== tried ? { waiting } : null;
  });
  if (outcome === 'over') removeFile(file);
  if (!outcome || typeof outcome === 'string') return;
  writeAtomic(file, outcome.waiting, { flush: false });
  protocol.wake(WAKING);
}

void listen().catch(logError);
