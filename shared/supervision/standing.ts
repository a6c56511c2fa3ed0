import type { HistoryEntry } from '../history';
import { keyOf } from '../names';
import { gateEvent } from './events';
import type { Memory } from './memory';

/** A crash can come between a change and its line in history, so only memory can say that a gate still waits. */
export function asItStands(entry: HistoryEntry, memory: Memory): HistoryEntry {
  // Memory is empty while another app has the folder.
  if (entry.outcome !== 'open' || !memory.size) return entry;
  const agent = memory.get(keyOf(entry.agentId));
  if (agent?.gate?.id !== entry.id) return { ...entry, outcome: 'abandoned' };
  return agent.gate.decision ? gateEvent(agent, agent.gate, 'sent', entry.at) : entry;
}
