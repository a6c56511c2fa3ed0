// Why approved work could not be used: a conflict, a commit hook's complaint or a failed check. It stays until it is settled.
import * as z from 'zod/mini';
import { objectIdSchema, tokenSchema } from '../records';
import { someOf } from '../text';

export const obstacleSchema = z.object({
  agentId: z.string(),
  /** The approvals that could not be applied. */
  approvals: z.array(tokenSchema),
  /** The code that they were to be applied to, and the approvals that are in it. */
  onto: objectIdSchema,
  holds: z.array(tokenSchema),
  /** The branch that they were to land on. Null if they were only being combined for another agent to start from. */
  target: z.nullable(z.string()),
  /** The branch of the pull request, if they were to go into one. */
  pushTo: z.nullable(z.object({ remote: z.string(), head: z.string() })),
  files: z.array(z.string()),
  /** The agents whose work changed the same files. */
  others: z.array(z.string()),
  complaint: z.nullable(z.string()),
  /** The checks whose output the complaint is, if it is not a hook's. */
  failed: z.optional(z.array(z.string())),
  /** The agents that cannot start until it is settled. */
  blocks: z.array(z.string()),
});
export type Obstacle = z.infer<typeof obstacleSchema>;

type Described = Pick<Obstacle, 'agentId' | 'target' | 'files' | 'others' | 'complaint' | 'failed'>;

export function describeObstacle({ agentId, target, files, others, complaint, failed }: Described): string {
  const beside = someOf([...others, ...(target ? [target] : [])]);
  if (failed) return `${someOf(failed)} failed on the combined code: the work of ${agentId} with ${beside}.`;
  if (complaint !== null) return `A commit hook stopped the work of ${agentId}.`;
  const other = others.length ? others.join(' and ') : (target ?? 'the code that it was to be combined with');
  return `${agentId} conflicts in ${someOf(files)} with ${other}.`;
}

/** An agent whose work builds on that of another, which either conflicts or was left out. */
export interface Held {
  agentId: string;
  by: string;
  leftOut: boolean;
}

export const describeHeld = ({ agentId, by, leftOut }: Held): string =>
  `${agentId} builds on ${by}, ${leftOut ? 'which you left out, and cannot land without it' : 'so it waits for that conflict'}.`;
