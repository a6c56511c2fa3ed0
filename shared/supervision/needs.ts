// What an agent needs of the operator, besides a decision at a gate or on a permission request.
import { isPast } from '../approval';
import type { Halt } from '../halt';
import { keyOf, type Dependency } from '../names';
import type { AgentRecord } from '../records';
import { isFinished, writtenAt } from '../row';

export interface Need extends Omit<Halt, 'cause'> {
  cause: Halt['cause'] | 'waits-for-nobody' | 'waits-in-a-circle' | 'held-up';
}

/** `says` follows the agent's id. `advice` is for when the window has no button for it. */
export const NEED_WORDS: Record<Need['cause'], { says: string; advice: string; repliable?: true }> = {
  question: { says: 'asks a question', advice: 'Answer it in its terminal.', repliable: true },
  'turn-ended': { says: 'ended its turn', advice: 'Tell it in its terminal to go on.', repliable: true },
  interrupted: { says: 'was interrupted', advice: 'Tell it in its terminal to go on.', repliable: true },
  cleared: { says: 'lost its conversation', advice: 'Give its work to a fresh worker.' },
  error: { says: 'got an error from the model', advice: 'Tell it in its terminal to try again.', repliable: true },
  limit: { says: 'reached a limit', advice: 'Tell it to go on when the limit lifts.', repliable: true },
  cap: { says: 'has spent its cap', advice: 'Raise the cap, or stop it.' },
  'other-payer': { says: 'would be paid by another account', advice: 'Resume if that account may pay.' },
  'not-enforced': { says: 'is not enforced', advice: 'Watch it in its terminal.' },
  'waits-for-nobody': { says: 'waits in vain', advice: 'Start that agent, or stop this one.' },
  'waits-in-a-circle': { says: 'waits in vain', advice: 'Stop one of them.' },
  'held-up': { says: 'waits in vain', advice: 'Put that right under Missions.' },
};

/** Agents that are started together take a moment each to call `start`. */
const ARRIVAL_MS = 20_000;

interface Others {
  recordOf(agentId: string): AgentRecord | undefined;
  /** The work that a mission's agent needs before it can start. */
  blockersOf(agentId: string): Dependency[];
}

/** A wait that no other agent will ever end. */
export function vainWait({ row, waitingFor }: AgentRecord, { recordOf, blockersOf }: Others, now: number): Need | null {
  if (!waitingFor) return null;
  const { missingSince: since, agentId } = waitingFor;
  if (since !== null) {
    const text = `It waits for ${agentId}, and no agent of that name is known to be at work in its project.`;
    return now - since >= ARRIVAL_MS ? { cause: 'waits-for-nobody', text, at: since + ARRIVAL_MS } : null;
  }
  const awaited = (id: string): Dependency[] => {
    const { waitingFor: next, row: theirs } = recordOf(id) ?? {};
    return theirs ? (next && !isFinished(theirs) ? [next] : []) : blockersOf(id);
  };
  const isOpen = ({ agentId: id, stage }: Dependency): boolean => {
    const theirs = recordOf(id)?.row;
    return !theirs || !isPast(theirs, stage);
  };
  // Grows as it is walked.
  const reached = new Set([waitingFor].filter(isOpen).map((each) => keyOf(each.agentId)));
  for (const id of reached) for (const next of awaited(id).filter(isOpen)) reached.add(keyOf(next.agentId));
  if (!reached.has(keyOf(row.agent_id))) return null;
  const text = `It waits for ${agentId}, which cannot get there until ${row.agent_id} does.`;
  return { cause: 'waits-in-a-circle', text, at: Math.max(writtenAt(row), writtenAt(recordOf(agentId)?.row ?? row)) };
}

export const lostLink = (at: number): Need => ({
  cause: 'not-enforced',
  text: 'Its session is open, but its link to AgenticOS has ended. Type /mcp in its terminal and reconnect.',
  at,
});
