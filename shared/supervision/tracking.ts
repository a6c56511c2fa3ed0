// What the reducers of both kinds of agent share: taking in a row, and opening and closing a gate.
import { NO_EVIDENCE, type Evidence } from '../evidence/evidence';
import type { HistoryEntry, HistoryEvent } from '../history';
import { notesOf, type AgentRecord, type Decision } from '../records';
import { shownStage, writtenAt, type Row } from '../row';
import { gateEvent } from './events';
import type { FileAgent, Gate, Moment, Track, Tracked } from './memory';
import { passKey, type OutputStamp } from './stale-rows';

const ROWS_KEPT = 24;
const PASSED_KEPT = 16;

/** What one look at the state folder found. Maps go by agent key. */
export interface World extends Moment {
  /** Null while agents.json cannot be read. */
  rows: ReadonlyMap<string, Row> | null;
  invalid: ReadonlySet<string>;
  /** agents.json has just proved to be a lasting `[]`. */
  reset: boolean;
  records: ReadonlyMap<string, AgentRecord>;
  /** What is kept of an agent that had this id, and has been cleared. */
  dismissedRecord(key: string): AgentRecord | null;
  isGone(record: AgentRecord): boolean;
  outputOf(row: Row, record: AgentRecord | null): OutputStamp;
  /** What the app can see of a gate that has just opened. */
  evidenceOf(record: AgentRecord, returns: number): Evidence;
  /** The decision file for a gate: it is written first, so it can be ahead of memory after a crash. */
  savedDecision(agentId: string, gateId: string): Decision | null;
}

/** A look at the folder, and the history events that come of it. */
export type Pass = World & { events: HistoryEvent[] };

export const firstSight = (row: Row, now: number): FileAgent => ({
  kind: 'file',
  row,
  seen: [],
  passed: [],
  predecessor: null,
  mark: null,
  hidden: null,
  gate: null,
  skipped: [],
  received: null,
  sentBack: null,
  returns: 0,
  phase: null,
  since: now,
  changedAt: now,
});

export const marked = <T extends Tracked>(agent: T, mark: Track['mark']): T =>
  agent.mark === mark ? agent : { ...agent, mark };

function predecessorOf(last: Row, first: Row): Track['predecessor'] {
  const until = writtenAt(first);
  return until > writtenAt(last) ? { task: last.task, until } : null;
}

/** What is remembered once `row` is accepted. `replaced`: the work under this id is known to be another's. */
export function trackAfter(agent: Tracked, row: Row, print: string, now: number, replaced: boolean): Track {
  const { passed, phase, predecessor, skipped, sentBack, received, returns, since } = agent;
  const isNewWork = replaced || row.task !== agent.row.task || row.stage < agent.row.stage;
  const ofThisWork = isNewWork
    ? {
        skipped: [],
        sentBack: null,
        received: null,
        returns: 0,
        since: now,
        predecessor: predecessorOf(agent.row, row),
      }
    : { skipped, sentBack, received, returns, since, predecessor };
  const seen = [...agent.seen, print].slice(-ROWS_KEPT);
  return { ...ofThisWork, row, seen, passed, phase, mark: null, hidden: null, changedAt: now };
}

export const newGate = (id: string, row: Row, { hash, modified }: OutputStamp, now: number): Gate => ({
  id,
  stage: shownStage(row),
  label: row.stage_label,
  hash,
  modified,
  openedAt: now,
  review: null,
  findings: [],
  evidence: NO_EVIDENCE,
  job: null,
  attended: false,
  decision: null,
});

/** The version that the operator last sent back, until the stage is approved. They never saw one that a check returned. */
function sentBackAfter({ kind, sentBack }: Tracked, gate: Gate, received: Decision | null): Track['sentBack'] {
  if (received?.action === 'redo' && !gate.evidence.returned)
    return { stage: gate.stage, hash: gate.hash, notes: notesOf(received) };
  return received?.action === 'advance' && kind === 'connected' ? null : sentBack;
}

/** `letThrough`: the agent may have acted on a decision, whatever the outcome shows. */
export function closeGate<T extends Tracked>(agent: T, outcome: GateEnding, pass: Pass, letThrough = false): T {
  const { gate } = agent;
  if (!gate) return agent;
  pass.events.push(gateEvent(agent, gate, outcome, pass.now));
  const received = outcome === 'received' || outcome === 'applied' ? gate.decision : null;
  const { returned } = gate.evidence;
  return {
    ...agent,
    gate: null,
    returns: received ? (returned ? agent.returns + 1 : 0) : agent.returns,
    received: (outcome === 'received' && received?.action) || null,
    passed: received || letThrough ? [...agent.passed, passKey(gate)].slice(-PASSED_KEPT) : agent.passed,
    skipped: outcome === 'skipped' ? [...new Set([...agent.skipped, gate.stage])] : agent.skipped,
    sentBack: sentBackAfter(agent, gate, received),
  };
}

export type GateEnding = Exclude<HistoryEntry['outcome'], 'open' | 'sent'>;
