// An ordinary session: one that never called `start`. It is shown, and never held or answered.
import * as z from 'zod/mini';
import { format } from './format';
import { processSchema } from './records';

const sessionSchema = z.object({
  process: processSchema,
  caller: z.string(),
  project: z.string(),
  title: z.string(),
  state: z.enum(['working', 'idle', 'needs-you']),
  /** What it needs. */
  why: z.string(),
  since: z.number(),
});
export type OrdinarySession = z.infer<typeof sessionSchema>;
export const SESSION_FORMAT = format(sessionSchema);

export interface SessionView extends Omit<OrdinarySession, 'process' | 'caller'> {
  id: string;
  /** It has needed you for so long that you are probably not at its terminal. */
  overdue: boolean;
}
