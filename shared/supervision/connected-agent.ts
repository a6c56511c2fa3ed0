// The reducer for a connected agent. Its record says exactly where it is, so there is nothing to infer.
import { isMessage, type Note } from '../notes';
import type { AgentRecord } from '../records';
import { gateEvent, messageEvent } from './events';
import { handOver } from './file-agent';
import { NO_MESSAGES, withGate, type ConnectedAgent, type Tracked } from './memory';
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
  const taken = record.applied === gate.id ? 'applied' : 'received';
  const ending = record.acknowledged === gate.id ? taken : output && sameWork ? 'replaced' : 'abandoned';
  return closeGate(withGate(known, { decision }), ending, pass);
}

/** Puts each message in history when it is sent, and again when it is heard or can no longer be. */
function followMessages(agent: ConnectedAgent, record: AgentRecord, pass: Pass): ConnectedAgent {
  const { waiting, last } = agent.messages;
  if (!waiting.length && (record.notes.at(-1)?.at ?? 0) <= last) return agent;
  const messages = record.notes.filter(isMessage);
  const fresh = messages.filter(({ at }) => at > last);
  const still: Note[] = [];
  for (const note of [...waiting, ...fresh]) {
    const now = messages.find(({ id }) => id === note.id);
    const outcome = now?.heard ? 'received' : now && !record.dismissed ? 'sent' : 'abandoned';
    if (outcome === 'sent') still.push(note);
    if (outcome !== 'sent' || fresh.includes(note)) pass.events.push(messageEvent(agent.row, note, outcome, pass.now));
  }
  const changed = fresh.length > 0 || still.length < waiting.length;
  return changed ? { ...agent, messages: { waiting: still, last: fresh.at(-1)?.at ?? last } } : agent;
}

export function reduceConnectedAgent(known: Tracked | undefined, record: AgentRecord, pass: Pass): Tracked {
  const agent = followRecord(known, record, pass);
  return agent.kind === 'connected' ? followMessages(agent, record, pass) : agent;
}

function followRecord(known: Tracked | undefined, record: AgentRecord, pass: Pass): Tracked {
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
    messages: before.kind === 'connected' ? before.messages : NO_MESSAGES,
    gate: before.gate,
    hidden: record.dismissed ? 'dismissed' : null,
  };
  if (agent.gate || !record.gate || !output) return agent;
  const { id, label, openedAt } = record.gate;
  const gate = {
    ...newGate(id, row, output, openedAt),
    label,
    evidence: pass.evidenceOf(record, agent.returns),
    decision: pass.savedDecision(row.agent_id, id),
  };
  pass.events.push(gateEvent(agent, gate, gate.decision ? 'sent' : 'open', pass.now));
  return { ...agent, gate };
}
