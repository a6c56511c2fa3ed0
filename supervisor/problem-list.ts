import type { Problem } from '../shared/card';
import { messageOf } from '../shared/text';

const NOTICES_KEPT = 10;

/** Failures of background work, shown until that work next succeeds, and notices, shown until they are cleared. */
export class ProblemList {
  readonly #failures = new Map<string, string>();
  readonly #onChange: (added?: string) => void;
  #notices: { text: string; topic: string }[] = [];

  constructor(onChange: (added?: string) => void) {
    this.#onChange = onChange;
  }

  get all(): Problem[] {
    return [
      ...[...new Set(this.#failures.values())].map((text) => ({ id: text, text })),
      ...this.#notices.map(({ text }) => ({ id: text.slice(0, 500), text, action: 'clear' as const })),
    ];
  }

  has(work: string): boolean {
    return this.#failures.has(work);
  }

  set(work: string, text: string | null): void {
    if (text === (this.#failures.get(work) ?? null)) return;
    if (text === null) this.#failures.delete(work);
    else this.#failures.set(work, text);
    this.#onChange(text ?? undefined);
  }

  attempt(work: string, action: () => void): void {
    try {
      action();
      this.set(work, null);
    } catch (error) {
      this.set(work, messageOf(error));
    }
  }

  follow(work: string, action: Promise<unknown>): Promise<void> {
    return action.then(
      () => this.set(work, null),
      (error: unknown) => this.set(work, messageOf(error)),
    );
  }

  /** It takes the place of an earlier notice on the same topic. */
  notice(text: string, topic = text): void {
    this.#notices = [...this.#notices.filter((each) => each.topic !== topic), { text, topic }].slice(-NOTICES_KEPT);
    this.#onChange(text);
  }

  withdraw(topic: string): void {
    this.#notices = this.#notices.filter((each) => each.topic !== topic);
    this.#onChange();
  }

  clear(id: string): void {
    this.#notices = this.#notices.filter(({ text }) => text.slice(0, 500) !== id);
    this.#onChange();
  }
}
