// Decides when what a dismissed agent left may go. Memory goes last, so a kill halfway is taken up again.
import fs from 'node:fs';
import { MEMBERS_FORMAT } from '../../shared/mission/members';
import { keyOf } from '../../shared/names';
import { freshRecord } from '../../shared/record-steps';
import { isPresent, type AgentRecord } from '../../shared/records';
import { DAY_MS, DISMISSED_DAYS } from '../../shared/storage';
import type { Tracked } from '../../shared/supervision/memory';
import { clearAgent, keepDismissed, readDismissed } from '../../state/dismissed';
import type { StateFolder } from '../../state/folder';
import { readAllPrivate } from '../../state/private-file';
import { namesIn } from '../../state/read';
import { removeFile } from '../../state/write';
import type { Agents } from '../agents';
import type { Basics } from '../basics';

/** Dismiss has long finished its own writes by then. */
const SETTLE_MS = 60_000;

/** Approvals count only with their decisions, until the mission is gone. Throws if a mission cannot be read. */
function isInMission(folder: StateFolder, key: string): boolean {
  const holdsIt = ({ members }: { members: { agentId: string }[] }): boolean =>
    members.some(({ agentId }) => keyOf(agentId) === key);
  return (
    fs.existsSync(folder.fileOf('plans', key)) || readAllPrivate(folder.dir('missions'), MEMBERS_FORMAT).some(holdsIt)
  );
}

function isOver(agents: Agents, key: string, record: AgentRecord | null, now: number): boolean {
  const agent = agents.memory.get(key);
  if (record && !record.dismissed) return false;
  if (!agent || agent.kind === 'file') return !record || agent !== undefined;
  const age = now - agent.changedAt;
  if (agent.hidden !== 'dismissed' || agent.messages.waiting.length || age < SETTLE_MS) return false;
  // Hooks hold a stopped session by its record, also when that session is resumed.
  const holds =
    record?.stopped && (age < DAY_MS || (record.owner && isPresent(record.owner, (ref) => agents.isAlive(ref))));
  return !holds && !(record && agent.gate) && !agents.requestsOf(key).length;
}

/** Archiving has removed the record itself. */
const recordFrom = (agent: Tracked | undefined): AgentRecord | null =>
  agent?.kind === 'connected' ? { ...freshRecord(agent.workId, agent.row, agent.since), dismissed: true } : null;

async function clear({ folder, clock }: Basics, agents: Agents, key: string): Promise<void> {
  const { store, reader } = agents;
  const known = reader.records.values.get(key) ?? null;
  const mayGo = (record: AgentRecord | null): boolean =>
    record?.workId === known?.workId && isOver(agents, key, record, clock.now()) && !isInMission(folder, key);
  if (!mayGo(known)) return;
  const agent = agents.memory.get(key);
  store.save();
  const last = known ?? recordFrom(agent);
  if (last && (known || readDismissed(folder, key)?.workId !== last.workId)) keepDismissed(folder, last);
  reader.dismissed.add(key);
  if (!(await clearAgent(folder, key, mayGo))) return;
  reader.records.refresh(key);
  const now = agents.observe() ? agents.memory.get(key) : undefined;
  if (now?.kind === 'connected' && now.workId === last?.workId && now.hidden) store.forget(key);
}

/** An old row that is in agents.json this moment would get a card, so its agent is not forgotten. */
function forgetOld({ folder, clock }: Basics, { memory, store, reader }: Agents): void {
  const before = clock.now() - DISMISSED_DAYS * DAY_MS;
  for (const [key, { kind, hidden, mark, changedAt }] of memory)
    if (kind === 'file' && hidden && mark === 'erased' && changedAt < before) store.forget(key);
  for (const key of reader.dismissed) {
    const file = folder.fileOf('dismissed', key);
    const keptAt = fs.lstatSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (keptAt >= before || reader.rows?.rows?.has(key) !== false) continue;
    removeFile(file);
    reader.dismissed.delete(key);
  }
}

export async function clearDismissed(basics: Basics, agents: Agents): Promise<void> {
  const keys = new Set([
    ...[...agents.memory].flatMap(([key, { kind, hidden }]) => (kind === 'connected' && hidden ? key : [])),
    ...agents.reader.records.values.keys(),
    ...namesIn(basics.folder.dir('decisions')).filter((name) => name === keyOf(name)),
  ]);
  if (agents.observe()) forgetOld(basics, agents);
  for (const key of keys) {
    const isReadable = !agents.reader.records.problems.has(key);
    const mayBeOver = agents.reader.records.values.get(key)?.dismissed !== false;
    if (isReadable && mayBeOver && agents.observe()) await clear(basics, agents, key);
  }
}
