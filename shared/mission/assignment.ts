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

/** What the agent has been given of the work that it comes after. */
const inputsSchema = z.object({
  /** The stage that it was last given them for. */
  stage: z.int(),
  /** By agent key, the gate that had ended that agent's work at the time. */
  seen: z.record(z.string(), z.string()),
  /** The operator has asked for it to be brought up to date. */
  asked: z.boolean(),
  /** The work that came last, and what the agent is told of that. */
  brought: z.array(z.object({ agentId: z.string(), stage: z.int() })),
  news: z.string(),
  /** Tells it where to read work that is not in its own folder. */
  sources: z.string(),
  /** The folder with a copy of approved code, for an agent with no worktree. */
  copy: z.nullable(z.string()),
});

export const NO_INPUTS: z.infer<typeof inputsSchema> = {
  stage: 0,
  seen: {},
  asked: false,
  brought: [],
  news: '',
  sources: '',
  copy: null,
};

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
  inputs: inputsSchema,
  /** The agents whose work has been approved anew since it was given that. */
  behind: z.array(z.string()),
  /** Why only the operator can end its wait. */
  holdUp: z.nullable(z.object({ text: z.string(), at: z.number(), failed: z.boolean() })),
});
export type Assignment = z.infer<typeof assignmentSchema>;

export const ASSIGNMENT_FORMAT = format(assignmentSchema, ({ base, ...rest }) => ({
  ...rest,
  goal: '',
  role: '',
  inputs: NO_INPUTS,
  behind: [],
  holdUp: null,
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
