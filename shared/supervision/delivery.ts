// File agents rewrite the whole queue unlocked. With two entries in it, one agent can bring back
// another's used `proceed`, so the queue holds one of ours at a time and nothing is sent twice unasked.
import { keyOf } from '../names';
import { idOf, type QueueEntry } from '../row';
import { isObject } from '../validation';
import { withGate, type Delivery, type FileAgent, type FileGate, type Memory } from './memory';

const GIVE_WAY_MS = 30_000;
const RESEND_AFTER_MS = 15_000;
/** How long an agent may take between reading the queue and writing it back. */
const SLOW_AGENT_MS = 3_600_000;

export interface Addressed {
  key: string;
  delivery: Delivery;
}

/** The `proceed` has been in the queue, so the agent may have read it. */
export const wasDelivered = (gate: FileGate): boolean =>
  gate.deliveries.some(({ entry, ticket }) => entry.decision === 'proceed' && ticket !== null);

/** The `proceed` is no longer in the queue, which is the first thing that an agent does with it. */
export const wasCollected = (gate: FileGate): boolean =>
  gate.deliveries.some(
    ({ entry, ticket, state }) => entry.decision === 'proceed' && ticket !== null && state !== 'queued',
  );

/** The delivery that left the queue with no sign of the agent acting on it. */
export const unanswered = (gate: FileGate, now: number): Delivery | undefined =>
  gate.deliveries.find(
    ({ state, at }) => state === 'withdrawn' || (state === 'taken' && Math.abs(now - at) >= RESEND_AFTER_MS),
  );

export const isSameEntry = (raw: unknown, entry: QueueEntry): boolean =>
  isObject(raw) && raw.agent_id === entry.agent_id && raw.decision === entry.decision;

/** A `proceed` means what the operator meant only once the agent holds the right verdict. */
function nextOf(gate: FileGate): Delivery | undefined {
  const next = gate.deliveries.find(({ state }) => state === 'pending');
  if (next?.entry.decision !== 'proceed') return next;
  const verdictUnread = gate.deliveries.some(({ entry }) => entry.decision === 'review');
  const redo = gate.decision?.action === 'redo';
  return redo === gate.holdsRedo && !(redo && verdictUnread) ? next : undefined;
}

export function withDelivery(agent: FileAgent, id: string, change: Partial<Delivery>): FileAgent {
  const deliveries = agent.gate?.deliveries.map((each) => (each.id === id ? { ...each, ...change } : each));
  return withGate(agent, { deliveries: deliveries ?? [] });
}

function move(memory: Memory, { key, delivery }: Addressed, change: Partial<Delivery>): Memory {
  const agent = memory.get(key);
  return agent?.kind === 'file' ? new Map(memory).set(key, withDelivery(agent, delivery.id, change)) : memory;
}

function* fileAgents(memory: Memory): Generator<[string, FileAgent]> {
  for (const [key, agent] of memory) if (agent.kind === 'file') yield [key, agent];
}

export function inQueue(memory: Memory): Addressed | null {
  for (const [key, { gate }] of fileAgents(memory)) {
    const delivery = gate?.deliveries.find(({ state }) => state === 'queued');
    if (delivery) return { key, delivery };
  }
  return null;
}

/** Call before reconcile, with a queue read after the rows: an agent takes its entry first and writes its row second. */
export function noteTaken(memory: Memory, entries: readonly unknown[], now: number): Memory {
  const queued = inQueue(memory);
  const taken = queued && !entries.some((raw) => isSameEntry(raw, queued.delivery.entry));
  return taken ? move(memory, queued, { state: 'taken', at: now }) : memory;
}

/** For an entry that memory has as queued, when it is certain that the write never landed. */
export function unsend(memory: Memory, ticket: string): Memory {
  const queued = inQueue(memory);
  return queued?.delivery.ticket === ticket ? move(memory, queued, { state: 'pending', ticket: null }) : memory;
}

/** An agent may have read the entry just before, so only the operator can send it again. */
export function withdraw(memory: Memory, now: number): Memory {
  const queued = inQueue(memory);
  return queued ? move(memory, queued, { state: 'withdrawn', at: now }) : memory;
}

function longestWaiting(memory: Memory): Addressed | null {
  let next: Addressed | null = null;
  for (const [key, { gate, hidden }] of fileAgents(memory)) {
    const delivery = gate && !hidden ? nextOf(gate) : undefined;
    if (delivery && (!next || delivery.at < next.delivery.at)) next = { key, delivery };
  }
  return next;
}

const hasJustWithdrawn = (memory: Memory, now: number): boolean =>
  [...fileAgents(memory)].some(([, { gate }]) =>
    gate?.deliveries.some(({ state, at }) => state === 'withdrawn' && now - at < SLOW_AGENT_MS),
  );

export interface QueueUpdate {
  memory: Memory;
  /** What the file should hold, or null to leave it. */
  entries: unknown[] | null;
  sent: Addressed | null;
  /** Entries that would open a gate with no decision behind them. */
  swept: unknown[];
}

export function updateQueue(before: Memory, entries: readonly unknown[], now: number, ticket: string): QueueUpdate {
  let memory = noteTaken(before, entries, now);
  let queued = inQueue(memory);
  const next = longestWaiting(memory);
  if (queued && (memory.get(queued.key)?.hidden || (next && Math.abs(now - queued.delivery.at) >= GIVE_WAY_MS))) {
    memory = withdraw(memory, now);
    queued = null;
  }
  const ours = entries.findIndex((raw) => queued && isSameEntry(raw, queued.delivery.entry));
  // An entry for an id that we have never seen is another writer's, and opens none of our gates.
  const stays = (raw: unknown, at: number): boolean => at === ours || !memory.has(keyOf(idOf(raw) ?? ''));
  const kept = entries.filter(stays);
  const sent = queued ? null : next;
  return {
    memory: sent
      ? move(memory, sent, { state: 'queued', ticket, contested: hasJustWithdrawn(memory, now), at: now })
      : memory,
    entries: sent ? [...kept, sent.delivery.entry] : kept.length < entries.length ? kept : null,
    sent,
    swept: entries.filter((raw, at) => !stays(raw, at)),
  };
}
