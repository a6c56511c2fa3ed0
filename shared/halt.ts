// Why an agent's session has stopped moving, as its own events told us.
import * as z from 'zod/mini';

export const haltSchema = z.object({
  cause: z.enum(['question', 'turn-ended', 'interrupted', 'cleared', 'error', 'limit', 'not-enforced']),
  /** The agent's last words, or the error. */
  text: z.string(),
  at: z.number(),
});
export type Halt = z.infer<typeof haltSchema>;
