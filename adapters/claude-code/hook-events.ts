// Claude Code's hooks, in neutral terms. plugin-template/hooks/hooks.json says which events come, with which fields.
import fs from 'node:fs';
import path from 'node:path';
import { isObject } from '../../shared/validation';
import type { SessionAnswer, SessionEvent, SessionProtocol } from '../session';
import { claudeConfigFile } from './environment';
import { callOf } from './tool-calls';
import { mentions, Transcript } from './transcript';

const KINDS: Record<string, SessionEvent['kind']> = {
  PreToolUse: 'before-call',
  PermissionRequest: 'permission',
  Stop: 'turn-ended',
  SubagentStop: 'turn-ended',
};

/** An `mcp_tool` hook sends objects as JSON text, and a command hook sends them as they are. */
function objectIn(value: unknown): Record<string, unknown> {
  const parsed: unknown = typeof value === 'string' && value.startsWith('{') ? JSON.parse(value) : value;
  return isObject(parsed) ? parsed : {};
}

function parse(raw: Record<string, unknown>): SessionEvent {
  const text = (name: string): string => String(raw[name] ?? '');
  const [session, subAgent, transcript] = [text('session_id'), text('agent_id'), text('transcript_path')];
  return {
    kind: KINDS[text('hook_event_name')] ?? 'other',
    session,
    caller: `${session}/${subAgent}`,
    mainCaller: `${session}/`,
    cwd: text('cwd'),
    call: callOf(text('tool_use_id'), text('tool_name'), objectIn(raw.tool_input)),
    contextWindow: Number(objectIn(raw.context_window).context_window_size) || null,
    prolonged: text('stop_hook_active') === 'true',
    // Claude Code moves an MCP call to the background after 120 s, but not a hook.
    mayWait: text('hold') === 'yes',
    // In a sub-agent, the path given is the parent's.
    transcript: subAgent
      ? path.join(transcript.replace(/\.jsonl$/, ''), 'subagents', `agent-${subAgent}.jsonl`)
      : transcript,
  };
}

function format(answer: SessionAnswer): object {
  const output = (hookEventName: string, fields: object) => ({ hookSpecificOutput: { hookEventName, ...fields } });
  switch (answer.kind) {
    case 'allow-call':
    case 'deny-call': {
      const permissionDecision = answer.kind === 'allow-call' ? 'allow' : 'deny';
      return output('PreToolUse', { permissionDecision, permissionDecisionReason: answer.reason });
    }
    case 'permit':
      return output('PermissionRequest', { decision: { behavior: 'allow' } });
    case 'refuse':
      return output('PermissionRequest', { decision: { behavior: 'deny', message: answer.reason } });
    case 'keep-going':
      return { decision: 'block', reason: answer.reason };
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
  showsDialog,
};
