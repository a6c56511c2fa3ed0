// What a mission binds one agent to.
import * as z from 'zod/mini';
import { format } from '../format';
import type { Work } from '../record-steps';
import { objectIdSchema, tokenSchema } from '../records';
import { rowSchema } from '../row';

const worktreeSchema = z.object({
  /** The commit that the agent's changes are measured from. */
  base: objectIdSchema,
  /** The approvals whose code is in `base`. */
  builtOn: z.array(tokenSchema),
  /** The agent's own approvals that it has been reopened to rework. */
  replaces: z.array(tokenSchema),
  /** Why it was reopened, for its brief. */
  reopened: z.nullable(z.string()),
  /** The files that it begins with: `base`, or its earlier work applied to that. */
  start: objectIdSchema,
  /** What is still to be done before the agent can work in it. */
  next: z.nullable(z.enum(['make', 'switch', 'set-up'])),
  copied: z.array(z.string()),
  setup: z.nullable(z.object({ before: objectIdSchema, after: objectIdSchema })),
});
export type Worktree = z.infer<typeof worktreeSchema>;

export const newWorktree = (base: string, builtOn: string[]): Worktree => ({
  base,
  builtOn,
  replaces: [],
  reopened: null,
  start: base,
  next: 'make',
  copied: [],
  setup: null,
});

const stageSchema = z.object({
  label: z.string(),
  gate: z.boolean(),
  check: z.string(),
  /** The commands that the app runs at the gate, and how often a failure goes back to the agent by itself. */
  run: z.array(z.string()),
  retries: z.int(),
  /** The work that must be approved before it begins. */
  after: z.array(z.string()),
});

const assignmentSchema = z.object({
  missionId: tokenSchema,
  mission: z.string(),
  goal: z.string(),
  domain: rowSchema.shape.domain,
  role: z.string(),
  task: z.string(),
  stages: z.array(stageSchema),
  owns: z.array(z.string()),
  /** Where the agent works: the workspace, or its place in the agent's worktree. */
  folder: z.string(),
  worktree: z.nullable(worktreeSchema),
  blockedBy: z.array(z.string()),
});
export type Assignment = z.infer<typeof assignmentSchema>;

export const ASSIGNMENT_FORMAT = format(assignmentSchema, ({ base, ...rest }) => ({
  ...rest,
  goal: '',
  role: '',
  stages: (rest.stages as object[]).map((stage) => ({ ...stage, run: [], retries: 0, after: [] })),
  worktree: base && { ...newWorktree(String(base), []), next: null },
}));

export const isReady = (assignment: Assignment | null): boolean =>
  assignment !== null && !assignment.blockedBy.length && !assignment.worktree?.next;

export const workOf = (agentId: string, { domain, task, stages }: Assignment): Work => ({
  agent_id: agentId,
  domain,
  task,
  stage_label: stages[0]?.label ?? 'Stage 1',
  total_stages: stages.length,
  spawned_by: null,
});
