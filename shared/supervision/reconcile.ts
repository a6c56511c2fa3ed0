import type { HistoryEvent, Phase } from '../history';
import { recordRules, type AgentRecord, type Decision } from '../records';
import { isFinished, isWaiting, writtenAt, type Row } from '../row';
import { gateEvent } from './events';
import { closeGate, followFileAgent, isSameGate, mayHoldRedo, newGate, type Sighting } from './gate-life';
import { runningJob, withGate, type Memory, type Moment, type Tracked } from './memory';
import { fingerprint, isStale, type OutputStamp } from './stale-rows';

const ROWS_KEPT = 24;

/** One reading of the state folder. Maps go by agent key. */
export interface World extends Moment {
  /** Null while agents.json cannot be read. */
  rows: ReadonlyMap<string, Row> | null;
  invalid: ReadonlySet<string>;
  /** agents.json has just proved to be a lasting `[]`. */
  reset: boolean;
  records: ReadonlyMap<string, AgentRecord>;
  outputOf(row: Row, record: AgentRecord | null): OutputStamp;
  /** The decision file for a gate: it is written first, so it can be ahead of memory after a crash. */
  savedDecision(agentId: string, gateId: string): Decision | null;
}

const firstSight = (row: Row, now: number): Tracked => ({
  row,
  run: null,
  seen: [],
  passed: [],
  predecessor: null,
  mark: null,
  hidden: null,
  gate: null,
  skipped: [],
  received: null,
  sentBack: null,
  phase: null,
  changedAt: now,
});

const marked = (agent: Tracked, mark: Tracked['mark']): Tracked => (agent.mark === mark ? agent : { ...agent, mark });

function predecessorOf(last: Row, first: Row): Tracked['predecessor'] {
  const until = writtenAt(first);
  return until > writtenAt(last) ? { task: last.task, until } : null;
}

function accept(known: Tracked | undefined, sighting: Sighting, print: string, world: World, events: HistoryEvent[]) {
  const { row, record, output } = sighting;
  let agent = known ?? firstSight(row, world.now);
  if (agent.gate && !agent.gate.decision && agent.run) {
    const gone = record?.gate?.id !== agent.gate.id;
    if (gone) agent = withGate(agent, { decision: world.savedDecision(agent.row.agent_id, agent.gate.id) });
  }
  let holdsRedo = false;
  if (agent.gate && !isSameGate(agent, agent.gate, sighting)) {
    const [closed, outcome] = closeGate(agent, agent.gate, sighting);
    events.push(gateEvent(agent, agent.gate, outcome, world.now));
    holdsRedo = outcome === 'replaced' && mayHoldRedo(agent.gate);
    agent = closed;
  }
  const run = record?.run ?? null;
  const newRun =
    row.task !== agent.row.task || row.stage < agent.row.stage || (agent.run !== null && run !== agent.run);
  agent = {
    ...agent,
    ...(newRun && { skipped: [], sentBack: null, received: null, predecessor: predecessorOf(agent.row, row) }),
    row,
    run,
    seen: [...agent.seen, print].slice(-ROWS_KEPT),
    mark: null,
    hidden: record?.dismissed ? 'dismissed' : null,
    changedAt: world.now,
  };
  const opened = output && !agent.gate ? newGate(sighting, output, world) : null;
  if (opened)
    agent = {
      ...agent,
      gate: { ...opened, holdsRedo, decision: record && world.savedDecision(row.agent_id, opened.id) },
    };
  if (agent.gate && !record) agent = followFileAgent(agent, agent.gate, known?.row ?? null);
  if (opened && agent.gate) events.push(gateEvent(agent, agent.gate, agent.gate.decision ? 'sent' : 'open', world.now));
  return agent;
}

/** Keeps the last known row in place of the file's. Its output may still change under an open gate. */
function keep(known: Tracked, mark: Tracked['mark'], world: World, events: HistoryEvent[]): Tracked {
  const { row, gate, hidden } = known;
  const output = gate && !hidden && !known.run ? world.outputOf(row, null) : null;
  const changed = output && output.hash !== gate?.hash;
  return marked(
    changed ? accept(known, { row, record: null, output }, fingerprint(row, output), world, events) : known,
    mark,
  );
}

function track(key: string, known: Tracked | undefined, world: World, events: HistoryEvent[]): Tracked | undefined {
  const fileRow = world.rows?.get(key);
  const stored = world.records.get(key);
  // With no row to compare, an id that a file agent has taken over stays that agent's.
  const record = stored && recordRules(stored, fileRow ?? (known?.run ? undefined : known?.row)) ? stored : null;
  const row = record?.row ?? fileRow;
  if (known && world.reset && !known.hidden && !(record && !isFinished(record.row)))
    return { ...known, hidden: 'reset' };
  if (!row) {
    const missing = world.invalid.has(key) ? 'invalid' : 'erased';
    return known && keep(known, world.rows ? missing : known.mark, world, events);
  }

  const output = (record ? record.gate : isWaiting(row)) ? world.outputOf(row, record) : null;
  const print = fingerprint(row, output) + (record ? `:${record.run}:${record.gate?.id}:${record.dismissed}` : '');
  if (known?.seen.at(-1) === print) {
    return marked(known.hidden === 'reset' && !record ? { ...known, hidden: null } : known, null);
  }
  if (known && !record && isStale(known, row, output)) return keep(known, 'rolled-back', world, events);
  return accept(known, { row, record, output }, print, world, events);
}

function phaseOf({ row, gate, hidden }: Tracked): Phase {
  if (hidden || isFinished(row)) return 'ended';
  if (!gate || gate.decision) return 'working';
  return runningJob(gate) ? 'review' : 'waiting';
}

/** The next memory, and what to add to history. An agent that did not change keeps its identity. */
export function reconcile(memory: Memory, world: World): { memory: Memory; events: HistoryEvent[] } {
  const events: HistoryEvent[] = [];
  const changes = new Map<string, Tracked>();
  const visit = (key: string): void => {
    const known = memory.get(key);
    const agent = track(key, known, world, events);
    if (!agent) return;
    const phase = phaseOf(agent);
    if (phase !== agent.phase) {
      events.push({ type: 'phase', at: world.now, agentId: agent.row.agent_id, phase });
      changes.set(key, { ...agent, phase });
    } else if (agent !== known) changes.set(key, agent);
  };
  for (const key of memory.keys()) visit(key);
  for (const source of [world.rows, world.records]) {
    for (const key of source?.keys() ?? []) if (!memory.has(key) && !changes.has(key)) visit(key);
  }
  return { memory: changes.size ? new Map([...memory, ...changes]) : memory, events };
}
