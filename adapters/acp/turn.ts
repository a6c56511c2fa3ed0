// One turn: the program's calls become events, and our answers become what the protocol can say.
// It can refuse a call only when asked, and carries no words within a turn. So words end the turn, and begin the next.
import type { RequestPermissionRequest, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { describeCall } from '../../shared/tool-call';
import type { Listener, Turn } from '../conversation';
import type { SessionAnswer, SessionCall, SessionEvent } from '../session';
import { endingOf, isOurs, withUpdate, type KnownCall } from './tool-calls';
import type { TurnEnd } from './turn-end';

const SAID_CHARS = 8000;

export interface TurnParts extends Pick<Listener, 'onEvent' | 'onWords'> {
  event(kind: SessionEvent['kind'], fields: Partial<SessionEvent>): SessionEvent;
  callsOf(known: KnownCall): SessionCall[];
  end: TurnEnd;
  /** The words of each denial, by the id of its call. */
  denials: Map<string, string>;
}

interface Followed {
  known: KnownCall;
  /** As they were announced. Null until the call's arguments are known. */
  calls: SessionCall[] | null;
  asked: boolean;
  refused: boolean;
  over: boolean;
}

export class OpenTurn {
  readonly #parts: TurnParts;
  readonly #calls = new Map<string, Followed>();
  readonly #untold: string[] = [];
  #queue: Promise<unknown> = Promise.resolve();
  #words = '';
  #said = '';

  constructor(parts: TurnParts) {
    this.#parts = parts;
  }

  get hasCallsRunning(): boolean {
    const runs = ({ known, refused }: Followed): boolean =>
      known.status === 'in_progress' && !refused && !isOurs(known);
    return this.#calls.values().some(runs);
  }

  caughtUp(): Promise<unknown> {
    return this.#queue;
  }

  addWords(text: string): void {
    this.#words = (this.#words + text).slice(-SAID_CHARS);
  }

  follow(update: ToolCallUpdate): void {
    this.#closeWords();
    const followed = this.#callOf(update.toolCallId);
    const { status } = (followed.known = withUpdate(followed.known, update));
    if (status === 'pending' || !status || followed.over) return;
    this.#announce(followed, followed.known);
    if (status === 'in_progress') return;
    followed.over = true;
    this.#report(followed);
  }

  async permits({ toolCall }: RequestPermissionRequest): Promise<boolean> {
    const followed = this.#callOf(toolCall.toolCallId);
    followed.asked = true;
    if (await this.#mayRun(followed, withUpdate(followed.known, toolCall))) return true;
    followed.refused = true;
    await this.#parts.end.forRefusal();
    return false;
  }

  /** Call when the program says that the turn is over. */
  async close(): Promise<Turn> {
    this.#parts.end.close();
    this.#closeWords();
    await this.#queue;
    return { said: this.#said, untold: this.#untold };
  }

  async #mayRun(followed: Followed, asked: KnownCall): Promise<boolean> {
    const { signal } = this.#parts.end;
    this.#announce(followed, asked);
    await this.#queue;
    for (const call of isOurs(asked) ? [] : this.#parts.callsOf(asked)) {
      const answer = signal.aborted ? null : await this.#send('permission', { call });
      if (answer?.kind === 'permit') continue;
      if (!signal.aborted) this.#tell(answer, call);
      return false;
    }
    return !signal.aborted;
  }

  #callOf(toolCallId: string): Followed {
    const known = this.#calls.get(toolCallId);
    if (known) return known;
    const followed = { known: { toolCallId }, calls: null, asked: false, refused: false, over: false };
    this.#calls.set(toolCallId, followed);
    this.#parts.end.onCall('began');
    return followed;
  }

  #closeWords(): void {
    const words = this.#words.trim();
    this.#words = '';
    if (!words) return;
    this.#said = words;
    this.#inOrder(() => this.#parts.onWords(words));
  }

  #inOrder(step: () => Promise<void> | void): void {
    this.#queue = this.#queue.then(step);
  }

  #send(kind: SessionEvent['kind'], fields: Partial<SessionEvent>): Promise<SessionAnswer | null> {
    return this.#parts.onEvent(this.#parts.event(kind, fields), this.#parts.end.signal);
  }

  #announce(followed: Followed, known: KnownCall): void {
    if (followed.calls) return;
    followed.calls = isOurs(known) ? [] : this.#parts.callsOf(known);
    for (const call of followed.calls)
      this.#inOrder(async () => {
        const answer = await this.#send('before-call', { call });
        this.#tell(answer, call);
        if (answer?.kind === 'deny-call' && !followed.asked) this.#parts.end.atOnce();
      });
  }

  #report(followed: Followed): void {
    // A call that never ran has no ending.
    for (const call of followed.refused ? [] : (followed.calls ?? [])) {
      const ended = { ...endingOf(followed.known, call), id: call.id };
      this.#inOrder(async () => this.#tell(await this.#send('after-call', { call, ended }), call));
    }
    this.#inOrder(() => this.#parts.end.onCall('ended'));
  }

  #tell(answer: SessionAnswer | null, call: SessionCall): void {
    if (answer?.kind === 'tell' && answer.text) this.#untold.push(answer.text);
    else if (answer?.kind === 'refuse' || answer?.kind === 'deny-call') {
      this.#untold.push(`About your call "${describeCall(call)}": ${answer.reason}`);
      this.#parts.denials.set(call.id, answer.reason);
    } else return;
    this.#parts.end.forWords();
  }
}
