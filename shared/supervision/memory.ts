// What the supervisor remembers between reads and across restarts.
import * as z from 'zod/mini';
import { checksAreRunning, evidenceSchema, NO_EVIDENCE, type Evidence } from '../evidence/evidence';
import { eachStored, format } from '../format';
import { PHASES } from '../history';
import { keyOf } from '../names';
import { noteSchema } from '../notes';
import { decisionSchema, decisionToTwo, tokenSchema } from '../records';
import { queueEntrySchema, rowSchema } from '../row';
import { isObject } from '../validation';
import { findingsSchema, findingsToTwo, reviewSchema } from '../verdict';

const jobSchema = z.object({
  id: tokenSchema,
  kind: z.enum(['review', 'research']),
  /** The reviewer's focus or the researcher's question. */
  ask: z.string(),
  /** Another file of outputs/ for the reviewer to read. */
  file: z.nullable(z.string()),
  error: z.nullable(z.string()),
});
export type Job = z.infer<typeof jobSchema>;

/** One queue entry for a file agent. It is dropped once the agent's row shows that it was acted on. */
const deliverySchema = z.object({
  id: tokenSchema,
  entry: queueEntrySchema,
  state: z.enum(['pending', 'queued', 'taken', 'withdrawn']),
  /** Names the temporary file that carried it into the queue. Null if it has never been there. */
  ticket: z.nullable(z.string()),
  /** It went in after an entry gave way. That entry's agent may have erased it, so its leaving proves nothing. */
  contested: z.boolean(),
  at: z.number(),
});
export type Delivery = z.infer<typeof deliverySchema>;

const gateSchema = z.object({
  id: tokenSchema,
  stage: z.int(),
  label: z.string(),
  hash: z.string(),
  /** The output's modification time, which tells a redo with the same text from a rolled-back row. */
  modified: z.number(),
  openedAt: z.number(),
  review: z.nullable(reviewSchema),
  findings: z.array(findingsSchema),
  evidence: evidenceSchema,
  job: z.nullable(jobSchema),
  /** A job has been asked for here, so review on arrival leaves the gate alone. */
  attended: z.boolean(),
  decision: z.nullable(decisionSchema),
});
export type Gate = z.infer<typeof gateSchema>;

const fileGateSchema = z.extend(gateSchema, {
  deliveries: z.array(deliverySchema),
  /** The file agent has read a REVISE or REJECT here, so it takes `proceed` as a redo. */
  holdsRedo: z.boolean(),
});
export type FileGate = z.infer<typeof fileGateSchema>;

/** An id may pass from one kind of agent to the other. This much is remembered across that. */
const trackSchema = z.object({
  row: rowSchema,
  /** Fingerprints of the latest rows, newest last. */
  seen: z.array(z.string()),
  /** Gates that the agent was let through, as stage:hash:modified. */
  passed: z.array(z.string()),
  /** The agent that had this id before, and the time in the first row of this one. */
  predecessor: z.nullable(z.object({ task: z.string(), until: z.number() })),
  /** Why agents.json no longer shows `row`. */
  mark: z.nullable(z.enum(['erased', 'rolled-back', 'invalid'])),
  hidden: z.nullable(z.enum(['dismissed', 'reset'])),
  /** Stages that the agent left without approval. */
  skipped: z.array(z.int()),
  received: z.nullable(decisionSchema.shape.action),
  sentBack: z.nullable(z.object({ stage: z.int(), hash: z.string(), notes: z.string() })),
  /** How often failed checks have sent its work back since the operator last decided. */
  returns: z.int(),
  phase: z.nullable(z.enum(PHASES)),
  /** When this work was first seen. */
  since: z.number(),
  changedAt: z.number(),
});
export type Track = z.infer<typeof trackSchema>;

/** Edits agents.json by hand, and gets its decisions through the queue. */
const fileAgentSchema = z.extend(trackSchema, { kind: z.literal('file'), gate: z.nullable(fileGateSchema) });
export type FileAgent = z.infer<typeof fileAgentSchema>;

/** Has a record, and gets each decision as a file of its own. */
const connectedAgentSchema = z.extend(trackSchema, {
  kind: z.literal('connected'),
  workId: z.string(),
  /** The messages that it has yet to hear, and the last one that history knows of. */
  messages: z.object({ waiting: z.array(noteSchema), last: z.number() }),
  gate: z.nullable(gateSchema),
});
export type ConnectedAgent = z.infer<typeof connectedAgentSchema>;

export type Tracked = FileAgent | ConnectedAgent;

/** Agents by key, in the order in which they first appeared. */
export type Memory = ReadonlyMap<string, Tracked>;

export const NO_MESSAGES = { waiting: [], last: 0 };

export const MEMORY_FORMAT = format(
  z.object({ agents: z.array(z.discriminatedUnion('kind', [fileAgentSchema, connectedAgentSchema])) }),
  ({ agents }) => ({
    agents: eachStored(agents, ({ run, gate, ...rest }) => ({
      ...rest,
      kind: run ? 'connected' : 'file',
      workId: run,
      messages: NO_MESSAGES,
      returns: 0,
      since: 0,
      gate: isObject(gate)
        ? {
            ...gate,
            ...findingsToTwo(gate),
            evidence: NO_EVIDENCE,
            decision: isObject(gate.decision) ? decisionToTwo(gate.decision) : gate.decision,
          }
        : gate,
    })),
  }),
);

export interface Moment {
  now: number;
  mintId: () => string;
}

export const withGate = <T extends Tracked>(agent: T, change: Partial<Gate> | Partial<NonNullable<T['gate']>>): T =>
  agent.gate ? { ...agent, gate: { ...agent.gate, ...change } } : agent;

export const withEvidence = <T extends Tracked>(agent: T, change: Partial<Evidence>): T =>
  agent.gate ? withGate(agent, { evidence: { ...agent.gate.evidence, ...change } }) : agent;

export const withAgent = (memory: Memory, agent: Tracked): Memory =>
  new Map(memory).set(keyOf(agent.row.agent_id), agent);

export const runningJob = (gate: Gate | null): Job | null => (gate?.job && gate.job.error === null ? gate.job : null);

/** Its checks may yet send it back, so it is not the operator's to look at. */
export const isChecking = ({ evidence }: Gate): boolean => checksAreRunning(evidence) || evidence.returned;
