// Who runs each agent of a launched mission.
import * as z from 'zod/mini';
import { format } from '../format';

export const memberSchema = z.object({
  agentId: z.string(),
  /**
   * `manual`: the operator runs it in a terminal. `resting`: it has no process until the operator answers it.
   * `ended`: its worker has exited, finished or not.
   */
  state: z.enum(['pending', 'running', 'manual', 'resting', 'paused', 'ended']),
  attempts: z.int(),
  costUsd: z.number(),
  error: z.nullable(z.string()),
});
/** One agent's place in a launched mission. */
export type Member = z.infer<typeof memberSchema>;

export const seatsToMembers = ({ seats, ...rest }: Record<string, unknown>) => ({ ...rest, members: seats });

/** The part of a launch's file that an agent reads, with none of the mission's own schema to load. */
export const MEMBERS_FORMAT = format(
  z.object({ mission: z.object({ workspace: z.string() }), members: z.array(memberSchema) }),
  seatsToMembers,
);

export const WORKER_STATES = {
  pending: 'awaited',
  running: 'running',
  resting: 'resting',
  paused: 'paused',
  manual: 'none',
  ended: 'none',
} as const satisfies Record<Member['state'], string>;
