// Claude Code's hooks, in neutral terms. plugin-template/hooks/hooks.json says which events come, with which fields.
import fs from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { questionIn } from '../../shared/halt';
import { isObject } from '../../shared/validation';
import type { SessionAnswer, SessionEvent, SessionProtocol } from '../session';
import { claudeConfigFile, isOwnNote } from './environment';
import { answeredInput, callOf } from './tool-calls';
import { mentions, Transcript, transcriptOf } from './transcript';

const KINDS: Record<string, SessionEvent['kind']> = {
  UserPromptSubmit: 'turn-began',
  PreToolUse: 'before-call',
  PostToolUse: 'after-call',
  PostToolUseFailure: 'after-call',
  PermissionRequest: 'permission',
  Stop: 'turn-ended',
  SubagentStop: 'turn-ended',
  StopFailure: 'turn-ended',
  Interrupt: 'turn-ended',
  SessionEnd: 'session-ended',
};

/** What a worker's stream shows when our hooks run in it. */
export const ACKNOWLEDGED = '"agenticos":true';

const TEXT_CHARS = 2000;

export const isLimit = (error: string | undefined): boolean => error === 'rate_limit' || error === 'billing_error';

const mainCallerOf = (session: string): string => `${session}/`;

/** An `mcp_tool` hook sends objects and lists as JSON text, and a command hook sends them as they are. */
const parsed = (value: unknown): unknown =>
  typeof value === 'string' && /^[{[]/.test(value) ? JSON.parse(value) : value;

function objectIn(value: unknown): Record<string, unknown> {
  const found = parsed(value);
  return isObject(found) ? found : {};
}

const listIn = (value: unknown): Record<string, unknown>[] => [parsed(value)].flat().filter(isObject);

/** A command in the background may be a server that never ends, so it is no reason to expect another turn. */
const awaitsHelpers = (raw: Record<string, unknown>): boolean =>
  listIn(raw.background_tasks).some(({ type }) => type !== 'shell');

function haltOf(raw: Record<string, unknown>): SessionEvent['halt'] {
  switch (raw.hook_event_name) {
    case 'StopFailure':
      return isLimit(String(raw.error)) ? 'limit' : 'error';
    case 'Interrupt':
      return 'interrupted';
    case 'SessionEnd':
      return 'cleared';
    case 'Stop':
    case 'SubagentStop': {
      if (questionIn(String(raw.last_assistant_message ?? '').slice(-TEXT_CHARS))) return 'question';
      const resumes = listIn(raw.session_crons).length > 0 || awaitsHelpers(raw);
      return resumes && raw.hook_event_name === 'Stop' ? null : 'turn-ended';
    }
    default:
      return null;
  }
}

function endingOf(raw: Record<string, unknown>): SessionEvent['ended'] {
  const id = String(raw.tool_use_id ?? '');
  const tail = (text: unknown): string =>
    stripVTControlCharacters(String(text ?? '').slice(-10 * TEXT_CHARS))
      .replaceAll('\r\n', '\n')
      .trimEnd()
      .slice(-TEXT_CHARS);
  if (raw.hook_event_name === 'PostToolUseFailure') {
    const [lead = '', code] = /^Exit code (-?\d+)\s?/.exec(String(raw.error)) ?? [];
    const outcome = String(raw.is_interrupt) === 'true' ? 'interrupted' : 'failed';
    return { id, outcome, code: code ? Number(code) : null, output: tail(String(raw.error).slice(lead.length)) };
  }
  if (raw.hook_event_name === 'PostToolUse') {
    const { stdout, stderr, interrupted, backgroundTaskId, returnCodeInterpretation } = objectIn(raw.tool_response);
    const outcome = backgroundTaskId ? 'background' : interrupted ? 'interrupted' : 'ok';
    // grep and its kind exit with 1 and have not failed.
    const code = outcome === 'ok' && stdout !== undefined && !returnCodeInterpretation ? 0 : null;
    return { id, outcome, code, output: tail([stdout, stderr].filter(Boolean).join('\n')) };
  }
  const notice = /^<task-notification>[^]*?<tool-use-id>(.*?)<[^]*?<status>(\w+)<[^]*exit code (\d+)\)?<\/summary>/;
  const [, call, status, code] = notice.exec(String(raw.prompt).slice(0, 10 * TEXT_CHARS)) ?? [];
  return call ? { id: call, outcome: status === 'completed' ? 'ok' : 'failed', code: Number(code), output: '' } : null;
}

function parse(raw: Record<string, unknown>): SessionEvent {
  const text = (name: string): string => String(raw[name] ?? '');
  const [session, subAgent, transcript] = [text('session_id'), text('agent_id'), text('transcript_path')];
  const halt = haltOf(raw);
  const said =
    text('prompt').slice(0, TEXT_CHARS) || text('last_assistant_message').slice(-TEXT_CHARS) || text('error');
  const mayWake = halt === 'turn-ended' && listIn(raw.background_tasks).length > 0;
  return {
    kind: KINDS[text('hook_event_name')] ?? 'other',
    name: text('hook_event_name'),
    ended: endingOf(raw),
    said: text('last_assistant_message'),
    halt,
    text: mayWake ? `${said}\nA command of its own still runs in the background, and may wake it.` : said,
    title: text('session_title'),
    helpersEnded: raw.hook_event_name === 'Stop' && Boolean(raw.background_tasks) && !awaitsHelpers(raw),
    session,
    caller: mainCallerOf(session) + subAgent,
    mainCaller: mainCallerOf(session),
    cwd: text('cwd'),
    call: callOf(text('tool_use_id'), text('tool_name'), objectIn(raw.tool_input)),
    contextWindow: Number(objectIn(raw.context_window).context_window_size) || null,
    mayProlong: text('hook_event_name').endsWith('Stop') && text('stop_hook_active') !== 'true',
    // Claude Code moves an MCP call to the background after 120 s, but not a hook.
    mayWait: text('hold') === 'yes',
    // In a sub-agent, the path given is the parent's.
    transcript: subAgent
      ? path.join(transcript.replace(/\.jsonl$/, ''), 'subagents', `agent-${subAgent}.jsonl`)
      : transcript,
  };
}

function format(answer: SessionAnswer, { name, call }: SessionEvent): object {
  const output = (fields: object) => ({ hookSpecificOutput: { hookEventName: name, ...fields } });
  switch (answer.kind) {
    case 'allow-call':
    case 'deny-call': {
      const permissionDecision = answer.kind === 'allow-call' ? 'allow' : 'deny';
      return output({ permissionDecision, permissionDecisionReason: answer.reason });
    }
    case 'tell':
      return { suppressOutput: true, agenticos: true, ...(answer.text && output({ additionalContext: answer.text })) };
    case 'permit':
      return output({ decision: { behavior: 'allow', updatedInput: answeredInput(call, answer.choices) } });
    case 'refuse':
      return output({ decision: { behavior: 'deny', message: answer.reason } });
    case 'keep-going':
      // The model is shown a reason twice, and told that it holds no message from the user.
      return {
        decision: 'block',
        reason: 'AgenticOS has more for you.',
        ...output({ additionalContext: answer.reason }),
      };
  }
}

/** What `claude agents` reports. It is internal to Claude Code, so it may be missing. */
function showsDialog(): boolean | null {
  try {
    const { status } = objectIn(fs.readFileSync(claudeConfigFile('sessions', `${process.ppid}.json`), 'utf8'));
    return status === 'waiting' || (status === 'busy' || status === 'idle' ? false : null);
  } catch {
    return null;
  }
}

export const CLAUDE_SESSIONS: SessionProtocol = {
  parse,
  format,
  callIdOf: (meta) => (meta?.['claudecode/toolUseId'] as string | undefined) ?? null,
  followUsage({ transcript: file }) {
    const transcript = new Transcript(file);
    return () => (transcript.catchUp(), transcript);
  },
  hasRecorded: ({ transcript, call }) => mentions(transcript, `"${call.id}"`),
  hasResult: ({ transcript, call }) => mentions(transcript, `"tool_use_id":"${call.id}"`),
  wasTold: ({ transcript }, text) => mentions(transcript, text),
  missingFrom(session, texts) {
    const file = transcriptOf(session);
    const saved = file ? fs.readFileSync(file) : null;
    return texts.filter((text) => saved && !saved.includes(text));
  },
  mainCallerOf,
  isOwnNote,
  showsDialog,
  canBeWoken: () => process.env.CLAUDE_CODE_ENTRYPOINT === 'cli',
  wake(text) {
    console.error(text);
    process.exitCode = 2;
  },
};
