// Why a supervised agent's tool call is denied. docs/connecting.md says what these rules do not cover.
import os from 'node:os';
import path from 'node:path';
import type { SessionCall, SessionEvent, SessionProtocol } from '../../adapters/session';
import { isOwned } from '../../shared/globs';
import { keyOf, stageRef } from '../../shared/names';
import type { AgentRecord } from '../../shared/records';
import { readAssignment } from '../../state/assignments';
import type { StateFolder } from '../../state/folder';
import { isInside, realPath } from '../../state/read';
import { homeFile } from '../../state/home';
import { expandHome } from '../../state/settings-file';
import { stoppedMessage } from '../operations/context';
import { agentNamed, commandOf } from './our-calls';

/** Our verb and plain words, with nothing that a shell could chain, expand or redirect. */
const PLAIN_CALL =
  /^agenticos(?:\.cmd)? +(start|gate|status)(?: +(?:[\p{L}\p{N}_.:/=-]+|'[^'\n]*'|"[^"$`\\\n]*"))* *$/u;
/** PowerShell ends a quotation at a typographic quote, and cmd, which runs agenticos.cmd, reads the words once more. */
const READ_AGAIN = /[\u2018-\u201E&|<>^%]/;

function plainVerb(call: SessionCall): string | undefined {
  const command = commandOf(call);
  return process.platform === 'win32' && READ_AGAIN.test(command) ? undefined : PLAIN_CALL.exec(command)?.[1];
}

/** A call that only gets the agent back to waiting. */
export function isWayBack(event: SessionEvent, agentId: string): boolean {
  const verb = event.call.own?.verb ?? plainVerb(event.call);
  if (verb === 'status' || event.call.findsTools) return true;
  return (verb === 'gate' || verb === 'start') && keyOf(agentNamed(event.call) ?? '') === keyOf(agentId);
}

export function heldBack(event: SessionEvent, record: AgentRecord): string | null {
  const { agent_id: id, stage } = record.row;
  if (record.stopped) return stoppedMessage(id);
  if ((!record.gate && !record.timedOut) || isWayBack(event, id)) return null;
  return record.gate
    ? `${id} is at its stage ${stage} gate, and the operator has not decided. Call gate again, with no output, to wait.`
    : `The gate of ${id} timed out without an approval. End your turn.`;
}

/** A helper is held with the agent that spawned it, unless it is about to become an agent itself. */
export function helperHeldBack({ call }: SessionEvent, { row, gate, timedOut, stopped }: AgentRecord): string | null {
  if (call.own) return null;
  if (stopped) return stoppedMessage(row.agent_id);
  if ((!gate && !timedOut) || call.findsTools || plainVerb(call) === 'start') return null;
  return `${row.agent_id}, which you work for, is at a gate and the operator has not approved. Do no more, and report what is left.`;
}

export function notStarted(event: SessionEvent, agentId: string): string | null {
  return isWayBack(event, agentId) ? null : `You are ${agentId}. Call the AgenticOS start tool before anything else.`;
}

const slashed = (text: string): string => text.replace(/\\+/g, '/').toLowerCase();

export function offLimits(
  event: SessionEvent,
  folder: StateFolder,
  { row }: AgentRecord,
  protocol: SessionProtocol,
): string | null {
  const command = slashed(commandOf(event.call));
  const named =
    event.call.kind === 'edit' && event.call.subject ? path.resolve(event.cwd, expandHome(event.call.subject)) : null;
  if (!command && !named) return null;

  const guarded = [
    folder.internal,
    folder.queue,
    folder.agents,
    homeFile('settings.json'),
    homeFile('projects.json'),
    homeFile('marketplace'),
  ];
  const refusal = "That file holds the operator's decisions or AgenticOS's own state. Use the AgenticOS tools instead.";
  if (!named) {
    // Without the drive or the home folder, so that /c/..., ~/... and $HOME/... match too.
    const spellings = guarded
      .flatMap((file) => [file.replace(/^[a-z]:/i, ''), file.replace(os.homedir(), '')])
      .map(slashed);
    return [...spellings, 'private/decisions', 'state/approval_queue.json'].some((each) => command.includes(each))
      ? refusal
      : null;
  }
  const file = realPath(named);
  // Verdicts, findings and approved outputs are on the record. Only the stage in hand is the agent's to write.
  const inHand = path.basename(file) === path.basename(stageRef(row.agent_id, row.stage));
  const onRecord =
    isInside(realPath(folder.outputs), file) && /-(review|research|stage-\d+)\.(md|diff|files\.json)$/i.test(file);
  if ((onRecord && !inHand) || guarded.some((each) => isInside(realPath(each), file))) return refusal;

  if (protocol.isOwnNote(file)) return null;
  const assignment = readAssignment(folder, row.agent_id);
  if (!assignment?.owns.length || isOwned(assignment.owns, path.relative(realPath(assignment.folder), file)))
    return null;
  return `${row.agent_id} may edit only ${assignment.owns.join(', ')} in ${assignment.folder}. Describe other changes in your output.`;
}
