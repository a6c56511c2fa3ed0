import * as z from 'zod/mini';
import { LIMITS } from '../limits';
import { ID_RULE, isSafeId } from '../names';
import { DOMAINS } from '../row';
import { KNOWN_RUNNERS } from '../runners';
import { modelSchema } from '../settings';
import { between, textUpTo } from '../validation';

export const PERMISSION_MODES = ['default', 'acceptEdits', 'auto'] as const;

const described = <T extends z.ZodMiniType>(schema: T, description: string): T =>
  schema.check(z.describe(description)) as T;
const words = (max: number) => textUpTo(max).check(z.trim(), z.minLength(1, 'it must not be empty'));
const list = <T extends z.ZodMiniType>(item: T, max: number) => z.array(item).check(z.maxLength(max));

const command = words(4000);
const commands = z.union([command, list(command, 50)], 'give a command, or a list of commands');
const dependencies = list(words(80), LIMITS.missionAgents);

const stageSchema = z.strictObject({
  label: described(words(500), 'What the stage does'),
  gate: described(z.optional(z.boolean()), 'The operator must approve this stage'),
  check: described(
    z.optional(words(LIMITS.fieldChars)),
    'Shown at the gate and given to the reviewer. Makes the stage a gate',
  ),
  run: described(
    z.optional(commands),
    'A command, or a list, that the app runs at the gate, such as npm test. Makes the stage a gate',
  ),
  retries: described(
    z.optional(between(0, 20)),
    'How many times a failed command goes back to the agent before you are asked. 1 if left out',
  ),
  after: described(
    z.optional(dependencies),
    'Work that must be approved before this stage begins: AGENT-01, or AGENT-01:2 for one stage',
  ),
});

/** An agent's own value outranks the mission's. */
const workerOptions = {
  runner: described(
    z.optional(words(60).check(z.toLowerCase())),
    `The agent program that does the work: ${KNOWN_RUNNERS.join(', ')}, or a name from Settings`,
  ),
  model: described(z.optional(modelSchema), "A model name or alias. The agent program's default if left out"),
  budget_usd: described(z.optional(z.number().check(z.gt(0))), 'The most that each agent may spend, in US dollars'),
  worktree: described(z.optional(z.boolean()), 'Work in a git worktree of its own, with a code diff at each gate'),
};

const agentSchema = z.strictObject({
  id: described(z.string().check(z.refine(isSafeId, `use ${ID_RULE}`)), 'Such as AGENT-01'),
  domain: z.enum(DOMAINS),
  role: described(z.optional(words(200)), 'Its part in the team, such as Database engineer. Shown on its card'),
  task: described(words(LIMITS.fieldChars), 'What the agent is to do'),
  stages: list(stageSchema, LIMITS.stages).check(z.minLength(1, 'give at least one stage')),
  after: described(z.optional(dependencies), 'Work that must be approved first: AGENT-01, or AGENT-01:2 for one stage'),
  owns: described(
    z.optional(list(words(300), 100)),
    'The only files that it may edit: patterns with *, ?, ** and {a,b}. !pattern leaves files out',
  ),
  ...workerOptions,
});

export const missionSchema = z.strictObject({
  $schema: z.optional(z.string()),
  name: words(200),
  goal: described(z.optional(words(LIMITS.fieldChars)), 'What the whole team is to achieve. Every agent is told'),
  workspace: described(words(4096), 'The folder that agents work in, relative to this file'),
  setup: described(
    z.optional(commands),
    'A command, or a list, that makes each new worktree ready to work in, such as npm ci',
  ),
  parallel: described(z.optional(between(1, 32)), 'The most workers that run at once. 3 if left out'),
  permission_mode: described(
    z.optional(z.enum(PERMISSION_MODES)),
    'acceptEdits lets workers edit files without asking. auto lets a classifier answer routine prompts',
  ),
  allow: described(
    z.optional(list(words(500).check(z.regex(/^\w/, 'start with a tool name')), 200)),
    'Permission rules that need no prompt, such as Bash(npm test)',
  ),
  ...workerOptions,
  agents: list(agentSchema, LIMITS.missionAgents).check(z.minLength(1, 'give at least one agent')),
});

export type Mission = z.infer<typeof missionSchema>;
export type MissionAgent = Mission['agents'][number];
export type MissionStage = MissionAgent['stages'][number];

export const KEYS = {
  mission: Object.keys(missionSchema.shape),
  agent: Object.keys(agentSchema.shape),
  stage: Object.keys(stageSchema.shape),
};

export interface Fault {
  path: (string | number)[];
  message: string;
  line?: number;
}

export const describeFaults = (file: string, faults: Fault[]): string =>
  faults.map(({ line, message }) => `${file}${line ? `, line ${line}` : ''}: ${message}`).join('\n');
