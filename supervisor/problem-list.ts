import type { Problem } from '../shared/card';
import { messageOf } from '../shared/text';

const NOTICES_KEPT = 10;
/** Work that is still wanted is tried at every check-up. */
const IDLE_CHECK_UPS = 3;

interface Failure {
  text: string;
  recurred: boolean;
  /** Check-ups since it last failed. */
  idle: number;
}

interface Notice {
  text: string;
  topic: string;
  holds(): boolean;
}

const idOf = (text: string): string => text.slice(0, 500);

/**
 * A failure of background work is shown until that work succeeds or is no longer wanted.
 * A notice is shown until it no longer holds, or is cleared.
 */
export class ProblemList {
  readonly #failures = new Map<string, Failure>();
  readonly #running = new Set<{ work: string }>();
  readonly #onChange: (added?: string) => void;
  #notices: Notice[] = [];

  constructor(onChange: (added?: string) => void) {
    this.#onChange = onChange;
  }

  get all(): Problem[] {
    const failures = new Set([...this.#failures.values()].map(({ text }) => text));
    const notices = new Set(this.#notices.map(({ text }) => text).filter((text) => !failures.has(text)));
    return [
      ...[...failures].map((text) => ({ id: text, text })),
      ...[...notices].map((text) => ({ id: idOf(text), text, action: 'clear' as const })),
    ];
  }

  has(work: string): boolean {
    return this.#failures.has(work);
  }

  set(work: string, text: string | null): void {
    const before = this.#failures.get(work);
    if (text === null) this.#failures.delete(work);
    else this.#failures.set(work, { text, recurred: Boolean(before), idle: 0 });
    this.withdraw(work);
    if (text !== (before?.text ?? null)) this.#onChange(text ?? undefined);
  }

  attempt(work: string, action: () => void): void {
    try {
      action();
      this.set(work, null);
    } catch (error) {
      this.set(work, messageOf(error));
    }
  }

  async follow(work: string, action: Promise<unknown>): Promise<void> {
    const run = { work };
    this.#running.add(run);
    const text = await action.then(() => null, messageOf);
    this.#running.delete(run);
    this.set(work, text);
  }

  /** It takes the place of an earlier notice on the same topic. */
  notice(text: string, { topic = text, holds = () => true }: Partial<Omit<Notice, 'text'>> = {}): void {
    const others = this.#notices.filter((each) => each.topic !== topic);
    this.#notices = [...others, { text, topic, holds }].slice(-NOTICES_KEPT);
    this.#onChange(text);
  }

  withdraw(topic: string): void {
    this.#keep((each) => each.topic !== topic);
  }

  clear(id: string): void {
    this.#keep(({ text }) => idOf(text) !== id);
  }

  /** Call at each check-up. */
  dropStale(): void {
    for (const [work, failure] of this.#failures) {
      // Something that failed once is not waiting on other work of its kind, which may run for hours.
      const retrying = failure.recurred && [...this.#running].some((run) => run.work === work);
      if (retrying || ++failure.idle <= IDLE_CHECK_UPS) continue;
      this.set(work, null);
      // Nothing will try it again, so it is news that the operator may not have seen.
      if (!failure.recurred) this.notice(failure.text, { topic: work });
    }
    this.#keep(({ holds }) => holds());
  }

  #keep(isKept: (notice: Notice) => boolean): void {
    const before = this.#notices.length;
    this.#notices = this.#notices.filter(isKept);
    if (this.#notices.length < before) this.#onChange();
  }
}
