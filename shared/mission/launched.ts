// A mission once it has been launched.
import * as z from 'zod/mini';
import { format } from '../format';
import { startSchema } from '../history';
import { ACCOUNTS, BACKENDS, type BackendName } from '../payer';
import { objectIdSchema, tokenSchema } from '../records';
import { slugOf } from '../text';
import { checkedSchema } from './landing';
import { memberSchema, seatsToMembers } from './members';
import { obstacleSchema } from './obstacles';
import { missionSchema, type Mission, type MissionAgent } from './schema';

export type { Member } from './members';

const launchSchema = z.object({
  id: tokenSchema,
  mission: missionSchema,
  /** `requested` and `refused` pass between `mission run` and the app. */
  state: z.enum(['requested', 'refused', 'running', 'paused', 'archiving']),
  /** Null when every agent runs in the operator's own terminals. */
  backend: z.nullable(z.enum(BACKENDS)),
  /** What the agents' program said it would pay with, when its first worker started. */
  paidBy: z.nullable(z.enum(ACCOUNTS)),
  /** It continues an agent that was started elsewhere, so that agent's row and files are kept. */
  adopted: z.boolean(),
  /** It was made from a task's text, and its one agent's id is made at the launch. */
  isTask: z.boolean(),
  /** Null unless an agent has a worktree. */
  repository: z.nullable(
    z.object({
      /** The commit and the branch that were checked out at launch. */
      base: objectIdSchema,
      branch: z.nullable(z.string()),
      /** The folder that holds its worktrees. */
      worktrees: z.string(),
    }),
  ),
  startedAt: z.number(),
  historyFrom: startSchema,
  notice: z.nullable(z.string()),
  members: z.array(memberSchema),
  obstacles: z.array(obstacleSchema),
  /** Approvals that the operator says a commit holds, having resolved their conflict by hand. */
  settled: z.array(z.object({ commit: objectIdSchema, approvals: z.array(tokenSchema) })),
  pullRequest: z.nullable(z.string()),
  checked: z.nullable(checkedSchema),
});
export type Launch = z.infer<typeof launchSchema>;

export const LAUNCH_FORMAT = format(launchSchema, ({ base, ...rest }) => ({
  ...seatsToMembers(rest),
  paidBy: null,
  isTask: false,
  historyFrom: { at: rest.adopted ? 0 : rest.startedAt, offset: 0 },
  repository: base && { base, branch: null, worktrees: `~/.agenticos/worktrees/${rest.id}` },
  obstacles: [],
  settled: [],
  pullRequest: null,
  checked: null,
}));

export const newLaunch = (id: string, mission: Mission, backend: BackendName | null, now: number): Launch => ({
  id,
  mission,
  state: 'requested',
  backend,
  paidBy: null,
  adopted: false,
  isTask: false,
  repository: null,
  startedAt: now,
  historyFrom: { at: now, offset: 0 },
  notice: null,
  members: mission.agents.map(({ id: agentId }) => ({
    agentId,
    state: backend ? 'pending' : 'manual',
    attempts: 0,
    costUsd: 0,
    error: null,
  })),
  obstacles: [],
  settled: [],
  pullRequest: null,
  checked: null,
});

/** Tells one launch of a mission from another, in the name of a folder or branch. */
export const launchName = ({ id, mission }: Launch): string => `${slugOf(mission.name)}-${id.split('-')[0]}`;

export const capOf = (mission: Mission, agent: MissionAgent): number | undefined =>
  agent.budget_usd ?? mission.budget_usd;
