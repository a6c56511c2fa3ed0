// The reducer for a connected agent. Its record says exactly where it is, so there is nothing to infer.
import type { AgentRecord } from '../records';
import { gateEvent } from './events';
import { handOver } from './file-agent';
import { withGate, type ConnectedAgent, type Tracked } from './memory';
import { fingerprint, type OutputStamp } from './stale-rows';
import { closeGate, firstSight, marked, newGate, trackAfter, type Pass } from './tracking';

/** Closes the remembered gate, unless the record is still at it. */
function followGate(
  known: ConnectedAgent,
  record: AgentRecord,
  output: OutputStamp | null,
  pass: Pass,
): ConnectedAgent {
  const { gate } = known;
  if (!gate) return known;
  const sameWork = record.workId === known.workId;
  const stillThere = sameWork && record.gate?.id === gate.id;
  // The agent checks the hash itself, and opens a new gate if its decision no longer fits.
  if (stillThere && (gate.decision || output?.hash === gate.hash)) return known;
  const decision = gate.decision ?? (stillThere ? null : pass.savedDecision(known.row.agent_id, gate.id));
  const ending = record.acknowledged === gate.id ? 'received' : output && sameWork ? 'replaced' : 'abandoned';
  return closeGate(withGate(known, { decision }), ending, pass);
}

export function reduceConnectedAgent(known: Tracked | undefined, record: AgentRecord, pass: Pass): Tracked {
  const { row, workId } = record;
  const output = record.gate && pass.outputOf(row, record);
  const print = `${fingerprint(row, output)}:${workId}:${record.gate?.id}:${record.dismissed}`;
  if (known?.seen.at(-1) === print) return marked(known, null);

  const before =
    known?.kind === 'connected'
      ? followGate(known, record, output, pass)
      : handOver(known ?? firstSight(row, pass.now), row, pass);
  const agent: ConnectedAgent = {
    ...trackAfter(before, row, print, pass.now, before.kind === 'connected' && before.workId !== workId),
    kind: 'connected',
    workId,
    gate: before.gate,
    hidden: record.dismissed ? 'dismissed' : null,
  };
  if (agent.gate || !record.gate || !output) return agent;
  const { id, label, openedAt } = record.gate;
  const gate = { ...newGate(id, row, output, openedAt), label, decision: pass.savedDecision(row.agent_id, id) };
  pass.events.push(gateEvent(agent, gate, gate.decision ? 'sent' : 'open', pass.now));
  return { ...agent, gate };
}
