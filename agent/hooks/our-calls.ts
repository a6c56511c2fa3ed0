// Recognises a call to one of our verbs, whether as a tool or as a command.
import type { SessionCall } from '../../adapters/session';

const CLI_CALL = /\bagenticos(?:\.cmd)?["']?\s+(start|stage|gate|wait|done|fail)\s+["']?((?!-)[\p{L}\p{N}_.-]+)?/u;

export const commandOf = ({ kind, subject }: SessionCall): string => (kind === 'command' ? subject : '');

export const verbOf = (call: SessionCall): string | null =>
  call.own?.verb ?? CLI_CALL.exec(commandOf(call))?.[1] ?? null;

/** The agent that a call speaks for. */
export function agentNamed(call: SessionCall): string | null {
  if (call.own) return typeof call.input.agent_id === 'string' ? call.input.agent_id : null;
  return CLI_CALL.exec(commandOf(call))?.[2] ?? null;
}
