// How an agent's own session talks to us: events in, answers out, in terms that hold for every kind of agent.
import type { Halt } from '../shared/halt';
import type { Ending } from '../shared/journal';
import type { ToolCall } from '../shared/tool-call';

export interface SessionCall extends ToolCall {
  id: string;
  /** For one of our own tools: its verb, and whether a second event, one that may wait, comes before it. */
  own: { verb: string; waits: boolean } | null;
  /** It only finds out which tools there are, or how to use ours. */
  findsTools: boolean;
  /** An event will follow when it ends. */
  reportsBack: boolean;
  input: Record<string, unknown>;
}

/** What a session's own records say of its use of the model. */
export interface Usage {
  /** Tokens in the model's context at its last request. */
  context: number | null;
  total: number;
  /** What the model has written since the last look. */
  said: { text: string; at: number }[];
}

export interface SessionEvent {
  kind: 'turn-began' | 'before-call' | 'after-call' | 'permission' | 'turn-ended' | 'session-ended' | 'other';
  /** As the agent's program names it. */
  name: string;
  /** A call that has ended: this event's, or one that ran in the background. */
  ended: (Ending & { id: string }) | null;
  /** The model's last words in a turn. */
  said: string;
  /** Why it has stopped moving. Null for a turn that ended only to await work of its own. */
  halt: Halt['cause'] | null;
  /** The prompt that began a turn, or the words that ended it. */
  text: string;
  title: string;
  /** The event shows that no sub-agent of the session is still at work. */
  helpersEnded: boolean;
  session: string;
  /** The session's main thread, or one sub-agent in it. */
  caller: string;
  /** Every caller in the session begins with this. */
  mainCaller: string;
  cwd: string;
  call: SessionCall;
  /** The tokens that its model can hold. */
  contextWindow: number | null;
  /** The caller can still be told to keep going. */
  mayProlong: boolean;
  /** The event may be held for as long as its call would wait. */
  mayWait: boolean;
  /** Names the caller's own records, for the protocol to read. */
  transcript: string;
}

export type SessionAnswer =
  | { kind: 'allow-call' | 'deny-call'; reason: string }
  | { kind: 'permit'; choices: string[] }
  /** Adds words to the conversation. With none, it only shows that our hooks run. */
  | { kind: 'tell'; text: string }
  | { kind: 'refuse' | 'keep-going'; reason: string };

export interface SessionProtocol {
  parse(raw: Record<string, unknown>): SessionEvent;
  format(answer: SessionAnswer, event: SessionEvent): object;
  /** The id that an MCP call has in events. Null for a call that is itself an event. */
  callIdOf(meta: Record<string, unknown> | undefined): string | null;
  /** Follows a caller's usage, reading only what was added since the last look. */
  followUsage(event: SessionEvent): () => Usage;
  /** The session's records hold the call, and so the reply that made it. */
  hasRecorded(event: SessionEvent): boolean;
  /** The session's records hold the call's result. */
  hasResult(event: SessionEvent): boolean;
  /** The caller has lately been told this text. */
  wasTold(event: SessionEvent, text: string): boolean;
  /** Those of the texts that a session's saved conversation does not hold. */
  missingFrom(session: string, texts: string[]): string[];
  mainCallerOf(session: string): string;
  /** A real path where the program keeps notes for itself, which are no part of a project. */
  isOwnNote(file: string): boolean;
  /** Whether this process's session is showing a dialog. Null if that cannot be told. */
  showsDialog(): boolean | null;
  /** This process's session stays open when it is idle, and lets a listener wake it. */
  canBeWoken(): boolean;
  /** For a listener, as its last act. */
  wake(text: string): void;
}

export const plainCall = (fields: Partial<SessionCall> = {}): SessionCall => ({
  id: '',
  tool: '',
  kind: 'other',
  subject: '',
  subjectIsAll: false,
  unusual: false,
  dialog: null,
  details: [],
  own: null,
  findsTools: false,
  reportsBack: true,
  input: {},
  ...fields,
});

/** For a program whose sub-agents cannot be told from its main thread. */
export const plainEvent = (kind: SessionEvent['kind'], session: string, cwd: string): SessionEvent => ({
  kind,
  name: kind,
  ended: null,
  said: '',
  halt: null,
  text: '',
  title: '',
  helpersEnded: false,
  session,
  caller: session,
  mainCaller: session,
  cwd,
  call: plainCall(),
  contextWindow: null,
  mayProlong: false,
  mayWait: false,
  transcript: session,
});
