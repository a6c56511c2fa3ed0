// The hooks of Codex and Gemini CLI, in neutral terms. They differ little, and our OpenCode plugin speaks as Gemini does.
import { createHash } from 'node:crypto';
import { questionIn } from '../../../shared/halt';
import type { Ending } from '../../../shared/journal';
import { sessionName } from '../../../shared/runners';
import {
  plainCall,
  plainEvent,
  type SessionAnswer,
  type SessionCall,
  type SessionEvent,
  type SessionProtocol,
} from '../../session';
import { PLAIN_PROTOCOL } from '../plain-protocol';
import { OUR_TOOL } from '../presets';
import { endingFrom, objectIn } from '../tool-calls';

const TEXT_CHARS = 2000;
const KINDS: Record<string, SessionEvent['kind']> = {
  UserPromptSubmit: 'turn-began',
  BeforeAgent: 'turn-began',
  PreToolUse: 'before-call',
  BeforeTool: 'before-call',
  PostToolUse: 'after-call',
  AfterTool: 'after-call',
  Stop: 'turn-ended',
  AfterAgent: 'turn-ended',
};
const COMMANDS = ['Bash', 'bash', 'run_shell_command'];
const EDITS = ['apply_patch', 'write_file', 'replace', 'write', 'edit'];

function callOf(raw: Record<string, unknown>): SessionCall {
  const [tool, input] = [String(raw.tool_name ?? ''), objectIn(raw.tool_input)];
  // Gemini CLI gives calls no id. The journal takes a call that has ended, and comes again, for a new one.
  const id = String(
    raw.tool_use_id ??
      createHash('sha256')
        .update(JSON.stringify([tool, input]))
        .digest('hex'),
  );
  const verb = OUR_TOOL.exec(tool)?.[1];
  if (verb) return plainCall({ id, tool: verb, input, kind: 'supervision', own: { verb, waits: false } });
  if (COMMANDS.includes(tool)) return plainCall({ id, tool, input, kind: 'command', subject: String(input.command) });
  const patched = /^\*\*\* (?:Add|Update|Delete) File: (.+)$/m.exec(String(input.command ?? input.patchText))?.[1];
  const subject = String(input.file_path ?? input.filePath ?? patched ?? '');
  return plainCall({
    id,
    tool,
    input,
    subject,
    kind: EDITS.includes(tool) ? 'edit' : 'other',
    findsTools: tool === 'tool_search',
  });
}

/** Gemini CLI tells only its model, after the output, and only of a failure. */
const FAILURE_CODE = /\nExit Code: (\d+)\nProcess Group PGID: \d+\s*(?:<\/\w+>)?$/;

function endingOf({ kind }: SessionCall, response: unknown): Ending {
  const { metadata, returnDisplay, llmContent, output, error } = objectIn(response);
  const printed = String([response, output, returnDisplay].find((each) => typeof each === 'string') ?? '');
  const code = Number(objectIn(metadata).exit ?? FAILURE_CODE.exec(String(llmContent))?.[1]);
  return endingFrom(
    kind,
    Boolean(error),
    Number.isInteger(code) ? code : null,
    kind === 'supervision' ? JSON.stringify(response ?? '').slice(0, TEXT_CHARS) : printed,
  );
}

function parse(runner: string, raw: Record<string, unknown>): SessionEvent {
  const name = String(raw.hook_event_name);
  const kind = KINDS[name] ?? 'other';
  const call = callOf(raw);
  const said = String(raw.last_assistant_message ?? raw.prompt_response ?? '').slice(-TEXT_CHARS);
  return {
    ...plainEvent(kind, sessionName(runner, String(raw.session_id)), String(raw.cwd ?? '')),
    name,
    call,
    said,
    text: said,
    ended: kind === 'after-call' ? { ...endingOf(call, raw.tool_response), id: call.id } : null,
    halt: kind !== 'turn-ended' ? null : questionIn(said) ? 'question' : 'turn-ended',
    mayProlong: kind === 'turn-ended' && raw.stop_hook_active !== true,
  };
}

function format(answer: SessionAnswer, { name }: SessionEvent): object {
  if (answer.kind === 'deny-call' || answer.kind === 'keep-going') return { decision: 'block', reason: answer.reason };
  if (answer.kind !== 'tell' || !answer.text) return {};
  return { hookSpecificOutput: { hookEventName: name, additionalContext: answer.text } };
}

export const terminalSessions = (runner: string): SessionProtocol => ({
  ...PLAIN_PROTOCOL,
  parse: (raw) => parse(runner, raw),
  format,
});
