import * as z from 'zod/mini';
import { clip, oneLine } from './text';
import { isObject } from './validation';

export const VERDICTS = ['PASS', 'REVISE', 'REJECT'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** A note on a line of the code, or with no `line` on a whole file. */
const placedNoteSchema = z.object({
  file: z.string(),
  side: z.enum(['old', 'new']),
  line: z.nullable(z.int()),
  quote: z.string(),
  text: z.string(),
});
export type PlacedNote = z.infer<typeof placedNoteSchema>;

export const reviewSchema = z.object({
  verdict: z.enum(VERDICTS),
  notes: z.string(),
  /** A model's name, or "the operator". */
  by: z.string(),
  tokens: z.nullable(z.number()),
  turns: z.optional(z.int()),
  /** Those of the notes that have a place in the code. */
  placed: z.optional(z.array(placedNoteSchema)),
  /** The reviewer gave a PASS, which a failed check holds at REVISE. */
  capped: z.optional(z.boolean()),
});
export type Review = z.infer<typeof reviewSchema>;

export const findingsSchema = z.object({ question: z.string(), text: z.string(), tokens: z.number() });
export type Findings = z.infer<typeof findingsSchema>;

/** For migrations: format 1 kept the last answer alone. */
export const findingsToTwo = ({ findings }: Record<string, unknown>) => ({
  findings: isObject(findings) ? [findings] : [],
});

/** Every answer under its question, oldest first. Empty if there is none. */
export const findingsText = (all: Findings[]): string =>
  all
    .map(({ question, text }) =>
      question || all.length > 1 ? `# ${oneLine(question) || 'General research'}\n\n${text}` : text,
    )
    .join('\n\n');

export const asksForRedo = (verdict: Verdict | null | undefined): boolean =>
  verdict === 'REVISE' || verdict === 'REJECT';

/** The verdict that an agent copied into its row. Only the first word counts; prose is never searched. */
export const verdictIn = (text: string | null): Verdict | null =>
  VERDICTS.find(
    (verdict) => verdict === /^[\s*#[]*(?:verdict[\s*:]+)?([a-z]+)/i.exec(text ?? '')?.[1]?.toUpperCase(),
  ) ?? null;

export const verdictExcerpt = (review: Review): string => clip(`${review.verdict}\n${review.notes}`.trim(), 200);

export const verdictFile = (review: Review): string => `${review.verdict}\n\n${review.notes}\n\nBy ${review.by}.\n`;
