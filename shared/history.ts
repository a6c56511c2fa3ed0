import * as z from 'zod/mini';
import { evidenceSchema, NO_EVIDENCE } from './evidence/evidence';
import { format } from './format';
import { findingsSchema, findingsToTwo, reviewSchema } from './verdict';

export const PHASES = ['working', 'waiting', 'review', 'ended'] as const;
export type Phase = (typeof PHASES)[number];

/** `rule` is a request that a rule allowed, with nobody asked. */
export const KINDS = ['gate', 'request', 'message', 'rule'] as const;
export type Kind = (typeof KINDS)[number];

const common = { at: z.number(), agentId: z.string() };

/** All that is known of one gate, permission prompt or message. A later entry with the same id replaces an earlier one. */
const entrySchema = z.object({
  ...common,
  type: z.literal('gate'),
  id: z.string(),
  task: z.string(),
  stage: z.number(),
  label: z.string(),
  /** Names the stored copy of the content. */
  hash: z.string(),
  openedAt: z.number(),
  decidedAt: z.nullable(z.number()),
  action: z.nullable(
    z.enum([
      'advance',
      'redo',
      'stop',
      'timeout',
      'allow',
      'grant',
      'rule',
      'deny',
      'answer',
      'message',
      'reopen',
      'land',
      'land-anyway',
    ]),
  ),
  note: z.string(),
  review: z.nullable(reviewSchema),
  findings: z.array(findingsSchema),
  evidence: evidenceSchema,
  outcome: z.enum(['open', 'sent', 'received', 'applied', 'replaced', 'abandoned', 'skipped', 'landed']),
});
export type HistoryEntry = z.infer<typeof entrySchema>;

const phaseSchema = z.object({ ...common, type: z.literal('phase'), phase: z.enum(PHASES) });
export type PhaseEvent = z.infer<typeof phaseSchema>;

export const EVENT_FORMAT = format(z.discriminatedUnion('type', [entrySchema, phaseSchema]), (stored) => ({
  ...stored,
  ...findingsToTwo(stored),
  evidence: NO_EVIDENCE,
}));
export type HistoryEvent = HistoryEntry | PhaseEvent;

export interface HistoryPage {
  entries: HistoryEntry[];
  /** Pass it back for older entries. Null at the beginning of history. */
  cursor: number | null;
  damagedLines: number;
  /** Lines that a newer version wrote. */
  newerLines: number;
}

/**
 * Where some work's part of history begins: its time, and the size of the log by then. Reading back stops only once it is
 * past both, since the clock may have been set back, or the log started afresh.
 */
export const startSchema = z.object({ at: z.number(), offset: z.number() });
export type HistoryStart = z.infer<typeof startSchema>;
