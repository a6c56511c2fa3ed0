// What an agent has been given of the work that it comes after, and when it must wait for more.
import { dependenciesIn, type Dependency } from '../names';
import type { AgentRecord } from '../records';
import type { Assignment } from './assignment';

/** The work that the agent's present stage comes after, until it has been given that. */
export const awaitedBy = ({ stages, inputs }: Assignment, { row }: AgentRecord): Dependency[] =>
  inputs.stage < row.stage ? dependenciesIn(stages[row.stage - 1]?.after) : [];

/** A gate is bound to the code that it shows, so nothing moves until it is answered. */
export function lacksInputs(assignment: Assignment | null, record: AgentRecord | null): boolean {
  if (!assignment || !record || record.gate || record.row.status === 'complete') return false;
  return assignment.inputs.asked || awaitedBy(assignment, record).length > 0;
}

/** It may do nothing but wait: its inputs are not there, or it has not been told of them yet. */
export const isHeld = (assignment: Assignment | null, record: AgentRecord): boolean =>
  record.row.status === 'active' && (Boolean(record.waitingFor?.held) || lacksInputs(assignment, record));

export const heldMessage = ({ row }: AgentRecord): string =>
  `${row.agent_id} cannot work on stage ${row.stage} until it has been given approved work that it builds on. Call gate, with no output, to wait for that.`;

export const olderWork = (behind: string[], asked = false): string =>
  `Built on older work of ${behind.join(' and ')}.${asked ? ' It gets the newer work before it does any more.' : ''}`;
