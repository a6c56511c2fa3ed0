// A worker that goes on with its conversation has no reason to call `start`, or `gate` for a decision that woke it.
import { lacksInputs } from '../../shared/mission/inputs';
import { MESSAGE_CHARS, unheard } from '../../shared/notes';
import { applyDecision } from '../../shared/record-steps';
import { DECISION_FORMAT } from '../../shared/records';
import { capabilitiesOf, parseSession } from '../../shared/runners';
import { readAssignment } from '../../state/assignments';
import { peekPrivate } from '../../state/private-file';
import { readRecord } from '../../state/records';
import { newId } from '../../state/write';
import type { Context } from './context';
import { gate } from './gate';
import { start } from './start';

/** A decision that is long, behind a message, or followed by a wait for other work comes as the result of `gate`. */
function hasShortDecision({ folder, self }: Context, agentId: string): boolean {
  const record = readRecord(folder, agentId);
  // The driver of a program whose calls cannot be held takes the decision itself.
  if (!record?.gate || !capabilitiesOf(parseSession(self.session ?? '').runner).holdCalls) return false;
  const decision = peekPrivate(folder.decision(agentId, record.gate.id), DECISION_FORMAT);
  if (!decision || unheard(record).length || JSON.stringify(decision).length > MESSAGE_CHARS) return false;
  return !lacksInputs(readAssignment(folder, agentId), applyDecision(record, decision, decision.hash, newId));
}

/** The words that open its turn. */
export async function resume(context: Context, agent_id: string): Promise<string> {
  const decided = hasShortDecision(context, agent_id);
  const { message, outputs = [] } = await start(context, { agent_id });
  if (!decided) return [message, outputs.join('\n')].filter(Boolean).join('\n\n');
  const outcome = await gate({ ...context, signal: AbortSignal.abort() }, { agent_id });
  return `Your call of gate reached the operator. This is its result:\n${JSON.stringify(outcome)}`;
}
