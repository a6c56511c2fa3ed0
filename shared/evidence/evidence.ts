// What the app itself saw of a gate's work. None of it is the agent's word.
import * as z from 'zod/mini';
import { endingSchema } from '../journal';
import { duration } from '../text';

const checkSchema = z.object({
  command: z.string(),
  state: z.enum(['queued', 'running', 'passed', 'failed', 'cancelled']),
  code: z.nullable(z.int()),
  /** The cause of a failure that no exit code tells. */
  why: z.nullable(z.string()),
  ms: z.number(),
  /** Names its log. Null until it has begun. */
  log: z.nullable(z.string()),
  /** The failing part of that log. */
  excerpt: z.string(),
});
export type Check = z.infer<typeof checkSchema>;

const flagSchema = z.object({
  /** `failed`: something is known to be red. `doubt`: nothing shows that it is green. */
  weight: z.enum(['failed', 'doubt']),
  text: z.string(),
});
export type Flag = z.infer<typeof flagSchema>;

const seenSchema = z.object({ text: z.string(), ending: z.nullable(endingSchema) });
export type SeenCommand = z.infer<typeof seenSchema>;

export const evidenceSchema = z.object({
  checks: z.array(checkSchema),
  /** How many more times a failure goes back to the agent by itself. */
  retries: z.int(),
  /** This one did. */
  returned: z.boolean(),
  /** The files that differed from the snapshot once the checks had run. */
  changedAfter: z.array(z.string()),
  /** The agent's own commands in this stage. Null if its session does not show them. */
  commands: z.nullable(z.array(seenSchema)),
  flags: z.array(flagSchema),
  /** What deserves a look in the code. */
  points: z.array(z.string()),
});
export type Evidence = z.infer<typeof evidenceSchema>;

export const NO_EVIDENCE: Evidence = {
  checks: [],
  retries: 0,
  returned: false,
  changedAfter: [],
  commands: null,
  flags: [],
  points: [],
};

export const queuedCheck = (command: string): Check => ({
  command,
  state: 'queued',
  code: null,
  why: null,
  ms: 0,
  log: null,
  excerpt: '',
});

export const isUnfinished = ({ state }: Pick<Check, 'state'>): boolean => state === 'queued' || state === 'running';
export const checksAreRunning = ({ checks }: Pick<Evidence, 'checks'>): boolean => checks.some(isUnfinished);
export const checksHavePassed = ({ checks }: Pick<Evidence, 'checks'>): boolean =>
  checks.every(({ state }) => state === 'passed');
export const failedChecks = ({ checks }: Pick<Evidence, 'checks'>): Check[] =>
  checks.filter(({ state }) => state === 'failed');

export const withEnded = (checks: Check[]): Check[] =>
  checks.map((check) => (isUnfinished(check) ? { ...check, state: 'cancelled' } : check));

export function checkWords({ state, code, why, ms }: Check): string {
  if (state === 'failed') return `failed: ${why ?? `exit ${code}`}`;
  return state === 'passed' ? `passed in ${duration(Math.max(ms, 1000))}` : state;
}
