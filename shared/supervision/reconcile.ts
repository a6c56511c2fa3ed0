// Brings memory up to date with one look at the state folder.
import type { HistoryEvent, Phase } from '../history';
import { sourceOf, type AgentRecord } from '../records';
import { isFinished } from '../row';
import { reduceConnectedAgent } from './connected-agent';
import { keepLastRow, reduceFileAgent } from './file-agent';
import { isChecking, runningJob, type Memory, type Tracked } from './memory';
import type { Pass, World } from './tracking';

function track(key: string, known: Tracked | undefined, pass: Pass): Tracked | undefined {
  const row = pass.rows?.get(key);
  // With no row to compare, an id that a file agent has taken over stays that agent's.
  const source = sourceOf(pass.records.get(key), row ?? (known?.kind === 'file' ? known.row : undefined));
  const record = source?.kind === 'connected' ? source.record : null;
  if (known && pass.reset && !known.hidden && !(record && !isFinished(record.row)))
    return { ...known, hidden: 'reset' };
  if (record) return reduceConnectedAgent(known, record, pass);
  if (row && sourceOf(pass.dismissedRecord(key), row)?.kind === 'connected')
    return known && keepLastRow(known, 'rolled-back', pass);
  if (row) return reduceFileAgent(known, row, pass);
  const missing = pass.invalid.has(key) ? 'invalid' : 'erased';
  return known && keepLastRow(known, pass.rows ? missing : known.mark, pass);
}

function phaseOf({ kind, row, gate, hidden }: Tracked, record: AgentRecord | undefined, world: World): Phase {
  if (hidden || isFinished(row)) return 'ended';
  if (gate && !gate.decision) return runningJob(gate) || isChecking(gate) ? 'review' : 'waiting';
  if (kind === 'file' || !record) return 'working';
  if (!record.owner || world.isGone(record)) return 'ended';
  return record.halt && record.halt.cause !== 'not-enforced' ? 'waiting' : 'working';
}

/** The next memory, and what to add to history. An agent that did not change keeps its identity. */
export function reconcile(memory: Memory, world: World): { memory: Memory; events: HistoryEvent[] } {
  const events: HistoryEvent[] = [];
  const pass = { ...world, events };
  const changes = new Map<string, Tracked>();
  const visit = (key: string): void => {
    const known = memory.get(key);
    const agent = track(key, known, pass);
    if (!agent) return;
    const phase = phaseOf(agent, world.records.get(key), world);
    if (phase !== agent.phase) {
      events.push({ type: 'phase', at: world.now, agentId: agent.row.agent_id, phase });
      changes.set(key, { ...agent, phase });
    } else if (agent !== known) changes.set(key, agent);
  };
  for (const key of memory.keys()) visit(key);
  for (const source of [world.rows, world.records]) {
    for (const key of source?.keys() ?? []) if (!memory.has(key) && !changes.has(key)) visit(key);
  }
  return { memory: changes.size ? new Map([...memory, ...changes]) : memory, events };
}
