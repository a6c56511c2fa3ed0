// A conversation with an agent program whose turns we begin and end ourselves.
import type { Program } from '../system/processes/execute';
import type { WorkerEnd, WorkerSpec } from './runner';
import type { SessionAnswer, SessionEvent, SessionProtocol, Usage } from './session';

/** What the app tells a driver, which is the process that holds one such conversation. */
export interface DriverOrder extends Pick<
  WorkerSpec,
  'agentId' | 'brief' | 'cwd' | 'stateDir' | 'model' | 'permissionMode' | 'allow'
> {
  runner: string;
  /** From Settings. Null for the runner's usual one. */
  command: string[] | null;
  resume: { session: string; otherwise: string } | null;
  /** Where to serve our tools: a name that only this user can reach. */
  pipe: string;
}

/** What a driver tells the app, one to a line. A cost is the whole conversation's. `afresh`: the earlier one is lost. */
export type DriverReport =
  { activity: string } | { usd: number } | { afresh: true } | { mayRest: boolean } | { end: WorkerEnd };

export interface Listener {
  /** A call's beginning, its request for permission, or its end. Calls of our own tools are not among them. */
  onEvent(event: SessionEvent, cancel: AbortSignal): Promise<SessionAnswer | null>;
  onWords(text: string): void;
  onUsage(usage: Omit<Usage, 'said'> & { usd: number | null }): void;
}

export interface ConversationOrder extends Pick<DriverOrder, 'runner' | 'command' | 'cwd' | 'model'> {
  /** The session to go on with, if it is still stored. */
  resume: string | null;
  /** Tokens that earlier workers used. */
  tokens: number;
}

export interface Turn {
  /** The model's last words. */
  said: string;
  /** Answers that could not be given within the turn, and must begin the next. */
  untold: string[];
}

/** Why a program cannot go on, and what to do about it. */
export class ProgramFailure extends Error {
  readonly kind: 'failed' | 'limit';

  constructor(message: string, kind: ProgramFailure['kind'] = 'failed') {
    super(message);
    this.kind = kind;
  }
}

export interface Conversation {
  protocol: SessionProtocol;
  /** `tools` serves ours. True if it took up the earlier session. */
  open(tools: Program, listener: Listener): Promise<boolean>;
  /** An event of this session. */
  event(kind: SessionEvent['kind'], fields?: Partial<SessionEvent>): SessionEvent;
  prompt(text: string): Promise<Turn>;
  /** Call from one of our tools, before it answers. Nothing is permitted from now until the next turn. */
  endTurn(): Promise<void>;
  /** The last turn is over, or is being ended. */
  readonly isBetweenTurns: boolean;
  /** Between turns: it can be resumed whole, and its last turn left no call running. */
  readonly mayRest: boolean;
  /** Settles when the events so far have been answered. */
  caughtUp(): Promise<unknown>;
  /** Rejects when the program ends or breaks the protocol. */
  failed: Promise<never>;
}
