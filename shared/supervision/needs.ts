// What an agent needs of the operator, besides a decision at a gate or on a permission request.
import { isPast } from '../approval';
import type { Halt } from '../halt';
import { keyOf } from '../names';
import type { AgentRecord } from '../records';
import { isFinished, writtenAt } from '../row';

export interface Need extends Omit<Halt, 'cause'> {
  cause: Halt['cause'] | 'waits-for-nobody' | 'waits-in-a-circle';
}

/** `says` follows the agent's id. `advice` holds while its session is open. */
export const NEED_WORDS: Record<Need['cause'], { says: string; advice: string }> = {
  question: { says: 'asks a question', advice: 'Answer it in its terminal.' },
  'turn-ended': { says: 'ended its turn', advice: 'Tell it in its terminal to go on.' },
  interrupted: { says: 'was interrupted', advice: 'Tell it in its terminal to go on.' },
  cleared: { says: 'lost its conversation', advice: 'Give its work to a fresh worker.' },
  error: { says: 'got an error from the model', advice: 'Tell it in its terminal to try again.' },
  limit: { says: 'reached a limit', advice: 'Tell it to go on when the limit lifts.' },
  'not-enforced': { says: 'is not enforced', advice: 'Watch it in its terminal.' },
  'waits-for-nobody': { says: 'waits in vain', advice: 'Start that agent, or stop this one.' },
  'waits-in-a-circle': { says: 'waits in vain', advice: 'Stop one of them.' },
};

/** Agents that are started together take a moment each to call `start`. */
const ARRIVAL_MS = 20_000;

/** A wait that no other agent will ever end. */
export function vainWait(
  { row, waitingFor }: AgentRecord,
  recordOf: (agentId: string) => AgentRecord | undefined,
  now: number,
): Need | null {
  if (!waitingFor) return null;
  const { missingSince: since, agentId } = waitingFor;
  if (since !== null) {
    const text = `It waits for ${agentId}, and no agent of that name is at work.`;
    return now - since >= ARRIVAL_MS ? { cause: 'waits-for-nobody', text, at: since + ARRIVAL_MS } : null;
  }
  const circle = new Map<string, AgentRecord>();
  let next: AgentRecord['waitingFor'] = waitingFor;
  while (next && !circle.has(keyOf(next.agentId))) {
    const other = recordOf(next.agentId);
    if (!other || isFinished(other.row) || isPast(other.row, next.stage)) return null;
    circle.set(keyOf(next.agentId), other);
    next = other.waitingFor;
  }
  if (!circle.has(keyOf(row.agent_id))) return null;
  const rows = [...circle.values()].map((each) => each.row);
  const names = rows.map(({ agent_id }) => agent_id).toSorted();
  const at = Math.max(...rows.map(writtenAt));
  return { cause: 'waits-in-a-circle', text: `${names.join(' and ')} wait for each other.`, at };
}

export const lostLink = (at: number): Need => ({
  cause: 'not-enforced',
  text: 'Its session is open, but its link to AgenticOS has ended. Type /mcp in its terminal and reconnect.',
  at,
});
