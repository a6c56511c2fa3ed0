// Why an agent's session has stopped moving, as its own events told us.
import * as z from 'zod/mini';
import { oneLine } from './text';

export const haltSchema = z.object({
  cause: z.enum([
    'question',
    'turn-ended',
    'interrupted',
    'cleared',
    'error',
    'limit',
    'cap',
    'other-payer',
    'not-enforced',
  ]),
  /** The agent's last words, or the error. */
  text: z.string(),
  at: z.number(),
});
export type Halt = z.infer<typeof haltSchema>;

/** Every other worker would meet it too, so it pauses the mission. */
export const pausesMission = (cause: string | undefined): boolean => cause === 'limit' || cause === 'other-payer';

/** Choices to pick from often follow a question. */
const CLOSING_LINES = 8;

const closingLines = (text: string): string[] =>
  text
    .split('\n')
    .filter((line) => line.trim())
    .slice(-CLOSING_LINES);

export const questionIn = (text: string): string | undefined =>
  closingLines(text).findLast((line) => /[?？؟][\s*_"'”)]{0,9}$/.test(line));

/** The one line that says most of why an agent stopped. */
export const lastWords = (text: string): string =>
  oneLine(questionIn(text) ?? closingLines(text).at(-1) ?? '').slice(-300);
