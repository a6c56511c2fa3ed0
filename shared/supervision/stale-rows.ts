// Tells a file agent's own progress from an old copy of its row that an unlocked writer put back.
import { isFinished, shownStage, writtenAt, type Row } from '../row';
import { wasDelivered } from './delivery';
import type { FileAgent, FileGate, Gate } from './memory';

const SAME_MOMENT_MS = 2000;

export interface OutputStamp {
  hash: string;
  modified: number;
}

export const passKey = (gate: Pick<Gate, 'stage' | 'hash' | 'modified'>): string =>
  `${gate.stage}:${gate.hash}:${gate.modified}`;

const rowDigests = new WeakMap<Row, string>();

/** Two 32-bit multiplicative hashes: enough to tell one agent's recent rows apart. */
function digest(text: string): string {
  let low = 0x811c9dc5;
  let high = 5381;
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high, 33) ^ text.charCodeAt(at);
  }
  return (low >>> 0).toString(36) + (high >>> 0).toString(36);
}

const outputPrint = ({ hash, modified }: OutputStamp): string => `:${hash.slice(0, 8)}:${modified}`;

export function fingerprint(row: Row, output: OutputStamp | null): string {
  const known = rowDigests.get(row) ?? digest(JSON.stringify(row));
  rowDigests.set(row, known);
  return output ? known + outputPrint(output) : known;
}

/** A row in agents.json, beside what is remembered of its id. */
interface Comparison {
  known: FileAgent;
  row: Row;
  /** Null unless the row waits. */
  output: OutputStamp | null;
  /** Positive if the row's timestamp is the older. NaN if either is no date. */
  age: number;
  /** This very row, with this output, has been seen before. */
  seen: boolean;
  earlierStage: boolean;
}

/** In a gate's own second, since timestamps have no finer grain, only a redo just collected explains an active row. */
function isRedoing(gate: FileGate, row: Row): boolean {
  const proceed = gate.deliveries.find(({ entry, state }) => entry.decision === 'proceed' && state === 'taken');
  return gate.decision?.action === 'redo' && proceed !== undefined && proceed.at - writtenAt(row) < SAME_MOMENT_MS;
}

type Tests = Record<string, (comparison: Comparison) => boolean>;

const ALWAYS = {
  'seen before, and behind': ({ known, row, output, age, earlierStage }) =>
    (age > 0 || (output !== null && earlierStage && known.hidden !== 'reset')) &&
    known.seen.some((print) => print.startsWith(fingerprint(row, null))),
  'waits at a gate that it has passed': ({ known, row, output, age, seen, earlierStage }) =>
    output !== null &&
    known.passed.includes(passKey({ stage: shownStage(row), ...output })) &&
    (seen || earlierStage || !(age < 0)),
} satisfies Tests;

const UNLESS_RESET = {
  // An agent that has moved on may name the same output again, or lack one both times.
  "older, with a closed gate's output": ({ known: { gate, seen, predecessor }, row, output, age }) =>
    age > 0 &&
    output !== null &&
    gate?.hash !== output.hash &&
    seen.some((print) => print.endsWith(outputPrint(output))) &&
    (predecessor !== null || row.stage === 1),
  // We may never have seen that row.
  'from the agent that had the id before': ({ known: { row: own, hidden, predecessor }, row, output, age }) =>
    age > 0 &&
    !hidden &&
    !isFinished(own) &&
    predecessor?.task === row.task &&
    writtenAt(row) < predecessor.until &&
    (!output || row.task !== own.task),
  'seen before, at the open or a dismissed gate': ({ known: { gate, hidden }, row, output, seen }) =>
    output !== null && seen && (hidden !== null || (gate?.stage === shownStage(row) && gate.hash === output.hash)),
  'seen before, away from a gate': ({ output, seen }) => !output && seen,
  'older, with another task, while a gate is open': ({ known, row, age }) =>
    row.status === 'active' && row.task !== known.row.task && age > 0 && known.gate !== null && !known.hidden,
  'from before its latest step': ({ known: { row: own, gate }, row, age }) =>
    row.status === 'active' &&
    row.task === own.task &&
    row.stage <= own.stage &&
    (age > 0 || (age === 0 && gate !== null && !isRedoing(gate, row))),
} satisfies Tests;

export type StaleReason = keyof typeof ALWAYS | keyof typeof UNLESS_RESET;

/** Why a row is an old copy, if it is. Models invent timestamps, so an older one alone never hides a waiting row. */
export function whyStale(known: FileAgent, row: Row, output: OutputStamp | null): StaleReason | null {
  const comparison = {
    known,
    row,
    output,
    age: writtenAt(known.row) - writtenAt(row),
    seen: known.seen.includes(fingerprint(row, output)),
    earlierStage: shownStage(row) < shownStage(known.row),
  };
  // After a reset most rows may be a new start, unless a decision is still under way.
  const startsAfresh = known.hidden === 'reset' && !(known.gate && wasDelivered(known.gate));
  const tests: Tests = startsAfresh ? ALWAYS : { ...ALWAYS, ...UNLESS_RESET };
  return (Object.keys(tests) as StaleReason[]).find((reason) => tests[reason]?.(comparison)) ?? null;
}
