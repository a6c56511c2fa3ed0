// The reducer for a file agent. All that is known of it is inferred from a row that others may overwrite.
import { isWaiting, shownStage, type Row } from '../row';
import { wasCollected, wasDelivered } from './delivery';
import { gateEvent } from './events';
import type { FileAgent, FileGate, Track, Tracked } from './memory';
import { fingerprint, whyStale, type OutputStamp } from './stale-rows';
import { closeGate, firstSight, marked, newGate, trackAfter, type GateEnding, type Pass } from './tracking';
import { followRow, mayHoldRedo } from './verdict-in-row';

function isSameGate(agent: FileAgent, gate: FileGate, row: Row, output: OutputStamp | null): boolean {
  if (!output) return false;
  const redone = gate.decision?.action === 'redo' && wasDelivered(gate) && output.modified !== gate.modified;
  return shownStage(row) === gate.stage && output.hash === gate.hash && row.task === agent.row.task && !redone;
}

const hasMovedOn = (agent: FileAgent, row: Row): boolean => row.stage > agent.row.stage || row.status === 'complete';

function endingOf(agent: FileAgent, gate: FileGate, row: Row, waits: boolean): GateEnding {
  const restarted = row.task !== agent.row.task || shownStage(row) < gate.stage;
  const action = wasDelivered(gate) ? gate.decision?.action : undefined;
  if (restarted) return 'abandoned';
  if (hasMovedOn(agent, row)) return action === 'advance' ? 'received' : 'skipped';
  if (row.status === 'error') return 'abandoned';
  const taken = gate.deliveries.some(({ entry, state }) => entry.decision === 'proceed' && state === 'taken');
  if (waits) return action === 'redo' && taken ? 'received' : 'replaced';
  if (action) return taken ? 'received' : 'abandoned';
  // During a redo the new output may be seen before the row that says "active". The agent never stood at that gate.
  const early = agent.sentBack?.stage === gate.stage && agent.seen.at(-2)?.startsWith(fingerprint(agent.row, null));
  return agent.hidden || early ? 'abandoned' : 'skipped';
}

/** Ends a file agent's gate, now that a connected agent with `row` has its id. */
export function handOver(agent: FileAgent, row: Row, pass: Pass): FileAgent {
  const { gate } = agent;
  if (!gate) return agent;
  return closeGate(
    agent,
    hasMovedOn(agent, row) ? endingOf(agent, gate, row, false) : 'abandoned',
    pass,
    wasCollected(gate),
  );
}

/** Nothing was ever queued for a connected agent's gate. */
function asFileAgent(known: Tracked): FileAgent {
  if (known.kind === 'file') return known;
  const { workId: _work, messages: _messages, gate, ...track } = known;
  return { ...track, kind: 'file', gate: gate && { ...gate, deliveries: [], holdsRedo: false } };
}

function accept(known: Tracked | undefined, row: Row, output: OutputStamp | null, pass: Pass): FileAgent {
  const wasConnected = known?.kind === 'connected';
  let before = known ? asFileAgent(known) : firstSight(row, pass.now);
  let holdsRedo = false;
  if (before.gate && (wasConnected || !isSameGate(before, before.gate, row, output))) {
    const ending = endingOf(before, before.gate, row, output !== null);
    holdsRedo = ending === 'replaced' && mayHoldRedo(before.gate);
    before = closeGate(before, ending, pass, wasCollected(before.gate));
  }
  const track = trackAfter(before, row, fingerprint(row, output), pass.now, wasConnected);
  const open =
    before.gate ?? (output && { ...newGate(pass.mintId(), row, output, pass.now), deliveries: [], holdsRedo });
  const agent: FileAgent = { ...track, kind: 'file', gate: open && followRow(track, open, known?.row ?? null) };
  if (agent.gate && !before.gate) pass.events.push(gateEvent(agent, agent.gate, 'open', pass.now));
  return agent;
}

/** Keeps the last known row in place of the file's. Its output may still change under an open gate. */
export function keepLastRow(known: Tracked, mark: Track['mark'], pass: Pass): Tracked {
  const { row, gate, hidden } = known;
  const output = gate && !hidden && known.kind === 'file' ? pass.outputOf(row, null) : null;
  return marked(output && output.hash !== gate?.hash ? accept(known, row, output, pass) : known, mark);
}

export function reduceFileAgent(known: Tracked | undefined, row: Row, pass: Pass): Tracked {
  const output = isWaiting(row) ? pass.outputOf(row, null) : null;
  if (known?.seen.at(-1) === fingerprint(row, output))
    return marked(known.hidden === 'reset' ? { ...known, hidden: null } : known, null);
  if (known && whyStale(asFileAgent(known), row, output)) return keepLastRow(known, 'rolled-back', pass);
  return accept(known, row, output, pass);
}
