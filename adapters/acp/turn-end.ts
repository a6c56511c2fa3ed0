// How a turn is brought to its end. Programs differ in what a cancelled turn costs them.
import { setTimeout as sleep } from 'node:timers/promises';

/**
 * `after-the-call`: once the call in hand has its result.
 * `after-last-words`: the same, but at a gate it may finish speaking. It measures only turns that it ends itself.
 * `within-a-call`: while it waits for us. Cancelled at any other time, it forgets the whole turn.
 */
export type Ends = 'after-the-call' | 'after-last-words' | 'within-a-call';

/** The time that a call's result gets to reach the conversation. */
const RESULT_MS = 1000;
const LAST_WORDS_MS = 30_000;
const CANCELLED_CALL_MS = 5000;

export class TurnEnd {
  readonly #ends: Ends;
  readonly #sendCancel: () => Promise<unknown>;
  readonly #begun = new AbortController();
  readonly #over = new AbortController();
  #cancelled: Promise<unknown> | null = null;
  #maySpeak = false;
  /** The turn may be missing from the conversation. */
  forgotten = false;

  constructor(ends: Ends, sendCancel: () => Promise<unknown>) {
    this.#ends = ends;
    this.#sendCancel = sendCancel;
  }

  /** Aborts when nothing more may be permitted in this turn. */
  get signal(): AbortSignal {
    return this.#begun.signal;
  }

  /** There are words for the agent. */
  forWords(): void {
    this.#begun.abort();
    if (this.#ends !== 'within-a-call') this.#cancelIn(RESULT_MS);
  }

  /** A call is being refused. Answer it once this has settled. */
  async forRefusal(): Promise<void> {
    this.forWords();
    if (this.#ends === 'within-a-call') await this.#cancel();
  }

  /** A call that we would have refused is running unasked. */
  atOnce(): void {
    this.forgotten ||= this.#ends === 'within-a-call' && !this.#cancelled;
    void this.#cancel();
  }

  /** It has come to a gate. Answer its call once this has settled. */
  async forGate(): Promise<void> {
    this.#begun.abort();
    this.#maySpeak = this.#ends === 'after-last-words';
    if (this.#ends !== 'within-a-call') return this.#cancelIn(this.#maySpeak ? LAST_WORDS_MS : RESULT_MS);
    await this.#cancel();
    await this.#unlessOver(CANCELLED_CALL_MS);
  }

  onCall(moment: 'began' | 'ended'): void {
    if (this.signal.aborted && this.#ends !== 'within-a-call' && (moment === 'began' || !this.#maySpeak))
      void this.#cancel();
  }

  close(): void {
    this.#begun.abort();
    this.#over.abort();
  }

  #unlessOver(ms: number): Promise<unknown> {
    return sleep(ms, null, { signal: this.#over.signal }).catch(() => null);
  }

  #cancelIn(ms: number): void {
    void this.#unlessOver(ms).then(() => this.#cancel());
  }

  async #cancel(): Promise<void> {
    this.#begun.abort();
    if (!this.#over.signal.aborted) await (this.#cancelled ??= this.#sendCancel());
  }
}
