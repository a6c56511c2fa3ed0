// What an agent said and did, as its session's own events told us. The agent does not write it.
import * as z from 'zod/mini';
import { format } from './format';

const common = { at: z.number(), workId: z.string(), stage: z.int() };

export const endingSchema = z.object({
  /** `background`: it goes on, and a later entry may say how it ended. `untold`: its program does not say. */
  outcome: z.enum(['ok', 'failed', 'interrupted', 'background', 'untold']),
  /** Null for a call that is no command, or whose session did not say. */
  code: z.nullable(z.int()),
  /** The end of what it printed. */
  output: z.string(),
});
export type Ending = z.infer<typeof endingSchema>;

const entrySchema = z.discriminatedUnion('type', [
  z.object({ ...common, type: z.literal('said'), text: z.string() }),
  z.object({
    ...common,
    type: z.literal('call'),
    id: z.string(),
    kind: z.enum(['command', 'edit', 'call']),
    text: z.string(),
  }),
  z.extend(endingSchema, { ...common, type: z.literal('ending'), id: z.string() }),
]);
export type JournalEntry = z.infer<typeof entrySchema>;
export const JOURNAL_FORMAT = format(entrySchema);

export interface Step {
  kind: 'said' | 'command' | 'edit' | 'call';
  at: number;
  stage: number;
  text: string;
  inBackground?: boolean;
  /** Null while it runs, and for a call that was refused. */
  ending: (Ending & { at: number }) | null;
}

/** Each call with its ending, oldest first. */
export function stepsOf(entries: JournalEntry[]): Step[] {
  const steps: Step[] = [];
  const calls = new Map<string, Step>();
  for (const entry of entries.toSorted((a, b) => a.at - b.at)) {
    const { at, stage } = entry;
    if (entry.type === 'ending') {
      const call = calls.get(entry.id);
      if (call && entry.outcome === 'background') call.inBackground = true;
      if (call) call.ending = { at, outcome: entry.outcome, code: entry.code, output: entry.output };
    } else if (entry.type === 'call') {
      const call: Step = { kind: entry.kind, at, stage, text: entry.text, ending: null };
      // Where calls have no ids of their own, one that has ended may come again.
      if (calls.get(entry.id)?.ending === null) continue;
      steps.push(call);
      calls.set(entry.id, call);
    }
    // A turn's last words come both with its end and in the session's records.
    else if (steps.at(-1)?.text !== entry.text) steps.push({ kind: 'said', at, stage, text: entry.text, ending: null });
  }
  return steps;
}

export function endingWords({ outcome, code }: Ending): string {
  if (outcome === 'failed') return code === null ? 'failed' : `failed, exit ${code}`;
  if (outcome === 'ok') return code === null ? 'done' : `exit ${code}`;
  if (outcome === 'untold') return 'ended, exit code unknown';
  return outcome === 'background' ? 'in the background' : 'interrupted';
}
