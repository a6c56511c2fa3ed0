// The private files through which connected agents and the app talk.
import * as z from 'zod/mini';
import { objectIdSchema, snapshotSchema } from './diff/snapshot';
import { format } from './format';
import { haltSchema } from './halt';
import { noteSchema } from './notes';
import { isFinished, rowSchema, writtenAt, type Row } from './row';
import { detailsOf, toolCallSchema } from './tool-call';
import { isObject } from './validation';
import { findingsSchema, findingsToTwo, reviewSchema } from './verdict';

/** Safe as a file name: the id of a gate, a permission request, a mission or an agent's work. */
export const tokenSchema = z.string().check(z.regex(/^[\w-]{1,80}$/));

/** A process, with enough to tell it from a later one that reuses its pid. */
export const processSchema = z.object({ pid: z.int().check(z.gte(1)), born: z.string() });
export type ProcessRef = z.infer<typeof processSchema>;

export { objectIdSchema };

const recordSchema = z.object({
  /** New each time the id starts again from stage 1. */
  workId: tokenSchema,
  startedAt: z.number(),
  row: rowSchema,
  /** See state/project.ts. Null if it is not known. */
  project: z.nullable(z.string()),
  halt: z.nullable(haltSchema),
  owner: z.nullable(
    z.object({
      process: processSchema,
      /** An MCP server lives as long as its agent. The shell behind a CLI call may not. */
      lasting: z.boolean(),
      session: z.nullable(z.string()),
      /** The session's own process, which may outlive its MCP server. */
      host: z.nullable(processSchema),
      /** Its session and sub-agent, as hooks name them. */
      caller: z.nullable(z.string()),
      ended: z.boolean(),
      cwd: z.string(),
    }),
  ),
  gate: z.nullable(
    z.object({
      id: tokenSchema,
      label: z.string(),
      nextLabel: z.nullable(z.string()),
      openedAt: z.number(),
      waiter: z.nullable(processSchema),
      /** The code that this gate shows, for an agent in a git project. */
      snapshot: z.nullable(snapshotSchema),
      /** The newest of the changes that it shows. */
      lastEdit: z.nullable(z.object({ at: z.number(), file: z.string() })),
      /** The files that changed while the gate before it was open, and so voided that. */
      renewed: z.optional(z.array(z.string())),
      /** Why it has no snapshot though it should. */
      codeProblem: z.nullable(z.string()),
    }),
  ),
  /** The snapshot of its last approved gate. */
  approvedTree: z.nullable(objectIdSchema),
  /** The current stage has been at a gate, so only an approval ends it. */
  mustGate: z.boolean(),
  contextGated: z.boolean(),
  /** Its gate ran out of time, which lifts no hold: it may do nothing but go back to the gate. */
  timedOut: z.boolean(),
  /** The last gate whose decision the agent has acted on. */
  acknowledged: z.nullable(tokenSchema),
  /** The gate whose decision the app carried out itself, as it left nothing for a worker to do. */
  applied: z.optional(tokenSchema),
  /** The other agent's work that it is waiting for. */
  waitingFor: z.nullable(
    z.object({
      agentId: z.string(),
      stage: z.nullable(z.int()),
      missingSince: z.nullable(z.number()),
      /** Its mission makes it wait: see shared/mission/inputs.ts. */
      held: z.optional(z.boolean()),
    }),
  ),
  notes: z.array(noteSchema),
  /** The session whose main thread last did this work. It outlasts the owner, so that a worker can go on with it. */
  conversation: z.nullable(
    z.object({
      session: z.string(),
      /** It is in a terminal, where a message can begin a turn. */
      wakes: z.boolean(),
      /** Its turn has ended, and work of its own will begin the next. */
      awaitsHelpers: z.boolean(),
      /** What it was last told of a move of its worktree. */
      toldOfMove: z.nullable(z.string()),
    }),
  ),
  stopped: z.boolean(),
  dismissed: z.boolean(),
});
export type AgentRecord = z.infer<typeof recordSchema>;
export const RECORD_FORMAT = format(
  recordSchema,
  // Its `approvedCode` becomes files of their own: see state/approvals.ts.
  ({ gate, run, owner, ...rest }) => ({
    ...rest,
    workId: run,
    project: isObject(owner) ? owner.cwd : null,
    halt: null,
    owner: isObject(owner) ? { ...owner, host: null } : owner,
    waitingFor: null,
    notes: [],
    conversation: null,
    approvedTree: null,
    gate: isObject(gate)
      ? {
          ...gate,
          codeProblem: null,
          lastEdit: null,
          snapshot: gate.commit && { tree: gate.commit, leftOut: [], dropped: [], source: null },
        }
      : gate,
  }),
);
export type Owner = NonNullable<AgentRecord['owner']>;

export const decisionSchema = z.object({
  gateId: tokenSchema,
  hash: z.string(),
  action: z.enum(['advance', 'redo', 'stop', 'timeout']),
  note: z.string(),
  review: z.nullable(reviewSchema),
  findings: z.array(findingsSchema),
  /** For a redo: what the checks that failed printed. */
  failures: z.string(),
  at: z.number(),
});
export type Decision = z.infer<typeof decisionSchema>;
export const decisionToTwo = (stored: Record<string, unknown>) => ({
  ...stored,
  ...findingsToTwo(stored),
  failures: '',
});
export const DECISION_FORMAT = format(decisionSchema, decisionToTwo);

/** Lets a waiting process keep its row true during a review or research, without waking the model. */
const adviceSchema = z.object({
  gateId: tokenSchema,
  busy: z.nullable(z.enum(['review', 'research'])),
  verdict: z.nullable(z.string()),
});
export type Advice = z.infer<typeof adviceSchema>;
export const ADVICE_FORMAT = format(adviceSchema);

const activitySchema = z.object({
  workId: tokenSchema,
  tool: z.nullable(z.string()),
  at: z.number(),
  /** Null until the transcript and the model's window have both been seen. */
  contextPct: z.nullable(z.number()),
  tokens: z.number(),
});
export type Activity = z.infer<typeof activitySchema>;
export const ACTIVITY_FORMAT = format(activitySchema, ({ run, ...rest }) => ({ ...rest, workId: run }));

const requestSchema = z.object({
  id: tokenSchema,
  agentId: z.string(),
  call: toolCallSchema,
  /** The folder that its relative paths go by. */
  cwd: z.string(),
  at: z.number(),
  process: processSchema,
  /** `in-terminal`: it can be answered only there. `answered`: whether the session took our answer is not known yet. */
  state: z.enum(['open', 'in-terminal', 'answered']),
});
export type PermissionRequest = z.infer<typeof requestSchema>;
export const REQUEST_FORMAT = format(requestSchema, ({ tool, input, answerable, ...rest }) => ({
  ...rest,
  state: answerable ? 'open' : 'in-terminal',
  cwd: '',
  call: {
    tool,
    kind: 'other',
    subject: '',
    subjectIsAll: false,
    unusual: true,
    dialog: null,
    details: detailsOf(isObject(input) ? input : {}),
  },
}));

/** `choices` has an answer for each question, if the request asked any. */
const answerSchema = z.object({ allow: z.boolean(), note: z.string(), choices: z.array(z.string()) });
export type PermissionAnswer = z.infer<typeof answerSchema>;
export const ANSWER_FORMAT = format(answerSchema, (stored) => ({ ...stored, choices: [] }));

type IsAlive = (ref: ProcessRef) => boolean;

export const isPresent = ({ ended, process, host }: Owner, isAlive: IsAlive): boolean =>
  !ended && (isAlive(process) || (host !== null && isAlive(host)));

/** Whether the process behind an unfinished agent is known to have ended. */
export function isGone({ row, owner, gate }: AgentRecord, isAlive: IsAlive): boolean {
  if (row.status === 'complete' || (gate?.waiter && isAlive(gate.waiter))) return false;
  if (owner?.lasting || owner?.ended) return !isPresent(owner, isAlive);
  return Boolean(gate?.waiter);
}

export type AgentSource = { kind: 'connected'; record: AgentRecord; row: Row } | { kind: 'file'; row: Row };

/** Which speaks for an id: a connected agent's record, unless a file agent has since taken the id over with its row. */
export function sourceOf(record: AgentRecord | null | undefined, row: Row | undefined): AgentSource | null {
  const fromFile = row ? ({ kind: 'file', row } as const) : null;
  if (!record) return fromFile;
  const over = record.dismissed || isFinished(record.row);
  const takenOver =
    row && !record.gate && ((over && row.task !== record.row.task) || writtenAt(row) > writtenAt(record.row));
  return takenOver ? fromFile : { kind: 'connected', record, row: record.row };
}

/** All that a decision tells the agent: the reviewer's notes, the operator's, and what failed. */
export const notesOf = ({ review, note, failures }: Decision): string =>
  [review?.notes, review?.notes.includes(note) ? '' : note, failures].filter(Boolean).join('\n\n');
