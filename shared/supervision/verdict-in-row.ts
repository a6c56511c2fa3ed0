// What a file agent's row shows about the verdict that it holds. That decides whether it takes `proceed` as a redo.
import { isWaiting, writtenAt, type Row } from '../row';
import { asksForRedo, verdictIn } from '../verdict';
import type { FileGate, Track } from './memory';

export type VerdictSign =
  | 'none'
  /** It has copied the verdict that we announced. */
  | 'ours'
  /** A model may copy the verdict in its own words. */
  | 'ours, in other words'
  /** It has a verdict that we did not give. */
  | "another reviewer's"
  /** The same, but a stale writer may have put either row back. The verdict is not shown, only guarded against. */
  | "another reviewer's, perhaps";

/** `before` is the agent's previous row, if any. */
export function verdictSign({ row, sentBack }: Track, gate: FileGate, before: Row | null): VerdictSign {
  const verdict = verdictIn(row.reviewer_verdict);
  // Text left in the row from an earlier output is no verdict on this one.
  const changed = row.reviewer_verdict !== null && row.reviewer_verdict !== before?.reviewer_verdict;
  const announced = gate.deliveries.find(({ entry, ticket }) => entry.decision === 'review' && ticket);
  const taken = announced?.state === 'taken';
  if (!verdict) return taken && changed ? 'ours, in other words' : 'none';

  const collected = taken && (!announced.contested || before?.awaiting === 'review');
  if (announced && (changed || collected) && verdict === gate.review?.verdict) return 'ours';

  const untouchedByUs = !gate.review && !gate.holdsRedo && !gate.decision && sentBack?.stage !== gate.stage;
  if (!changed || !untouchedByUs || (before && before.stage !== row.stage)) return 'none';
  const doubtful = before !== null && (writtenAt(row) < writtenAt(before) || !isWaiting(before));
  return doubtful ? "another reviewer's, perhaps" : "another reviewer's";
}

/** An agent whose output changes while it waits still holds the verdict that it read. With one under way, we cannot say which. */
export const mayHoldRedo = (gate: FileGate): boolean =>
  gate.holdsRedo || gate.deliveries.some(({ entry }) => entry.decision === 'review');

/** The gate, less the queue entries that the row shows to have been acted on. */
export function followRow(track: Track, gate: FileGate, before: Row | null): FileGate {
  const { reviewer_verdict: text, awaiting } = track.row;
  const [sign, verdict] = [verdictSign(track, gate, before), verdictIn(text)];
  const actedOn = {
    proceed: false,
    review: sign === 'ours' || sign === 'ours, in other words',
    research: awaiting === 'research',
  };
  const notes = (text ?? '').replace(/^[\s*#[]*[a-z]+[\s*\]:.-]*/i, '');
  return {
    ...gate,
    review:
      verdict && sign === "another reviewer's"
        ? { verdict, notes, by: "an earlier reviewer, as the agent's row has it", tokens: null }
        : gate.review,
    holdsRedo: sign === 'none' ? gate.holdsRedo : asksForRedo(gate.review?.verdict ?? verdict),
    deliveries: gate.deliveries.filter(({ entry, ticket }) => !ticket || !actedOn[entry.decision]),
  };
}
