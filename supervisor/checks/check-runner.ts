// Runs checks, for gates and for landings alike: a bounded number at a time, each with a log that can be read as it grows.
import PQueue from 'p-queue';
import { queuedCheck, type Check } from '../../shared/evidence/evidence';
import { failingPart } from '../../shared/evidence/log';
import type { History } from '../../state/history';
import { maskSecrets } from '../../state/secrets';
import { newId } from '../../state/write';
import { adoptLoginEnvironment } from '../../system/environment';
import type { Printed } from '../../system/processes/command';
import type { Guard } from '../../system/processes/guarded';
import type { Basics } from '../basics';

/** A log that is still growing is shown by its end. */
const LIVE_CHARS = 24_000;

const equipment = () => Promise.all([import('../../system/processes/command'), adoptLoginEnvironment()]);

export interface CheckOrder {
  commands: string[];
  cwd: string;
  signal: AbortSignal;
  /** Told each time that one begins or ends. */
  onProgress(checks: Check[]): void;
}

export class CheckRunner {
  readonly #basics: Basics;
  readonly #history: History;
  readonly #queue = new PQueue();
  readonly #live = new Map<string, Printed>();
  #expected = false;
  #spare: Guard | undefined;

  constructor(basics: Basics, history: History) {
    this.#basics = basics;
    this.#history = history;
  }

  /** One after another, and all of them, since each says something of its own. Rejects only when `signal` does. */
  run({ commands, cwd, signal, onProgress }: CheckOrder): Promise<Check[]> {
    this.#queue.concurrency = this.#basics.settings().parallelChecks;
    // One that waits can leave at once. One that runs keeps its place until its processes are gone.
    const waiting = new AbortController();
    const leave = (): void => waiting.abort(signal.reason);
    if (signal.aborted) leave();
    signal.addEventListener('abort', leave);
    return this.#queue.add(
      async () => {
        signal.removeEventListener('abort', leave);
        let checks = commands.map(queuedCheck);
        for (const [at, queued] of checks.entries()) {
          signal.throwIfAborted();
          const running = { ...queued, state: 'running', log: `log-${newId()}` } as const;
          onProgress((checks = checks.with(at, running)));
          checks = checks.with(at, await this.#runOne(running, cwd, signal));
        }
        return checks;
      },
      { signal: waiting.signal },
    );
  }

  /** While a check is expected, all that it needs is kept ready, so that it starts at once. */
  async expect(expected: boolean): Promise<void> {
    this.#expected = expected;
    if (expected && !this.#spare) {
      const [{ spareGuard }] = await Promise.all([import('../../system/processes/guarded'), equipment()]);
      if (this.#expected) this.#spare ??= spareGuard();
    } else if (!expected) {
      const spare = this.#takeSpare();
      if (spare?.connected) spare.disconnect();
    }
  }

  #takeSpare(): Guard | undefined {
    const spare = this.#spare;
    this.#spare = undefined;
    return spare;
  }

  readLog(log: string): string | null {
    const live = this.#live.get(log);
    return live ? maskSecrets(live.text.slice(-LIVE_CHARS)) : (this.#history.content(log)?.text ?? null);
  }

  async #runOne(check: Check & { log: string }, cwd: string, signal: AbortSignal): Promise<Check> {
    const { clock, settings, problems } = this.#basics;
    const [{ Printed, runCommand }] = await equipment();
    const [printed, began] = [new Printed(), clock.now()];
    this.#live.set(check.log, printed);
    try {
      const limitMs = settings().checkMinutes * 60_000;
      const { code, why } = await runCommand({
        command: check.command,
        cwd,
        limitMs,
        signal,
        onText: (text) => printed.add(text),
        takeSpare: () => this.#takeSpare(),
      });
      const excerpt = code === 0 ? '' : maskSecrets(failingPart(printed.text));
      return { ...check, state: code === 0 ? 'passed' : 'failed', code, why, ms: clock.now() - began, excerpt };
    } finally {
      problems.attempt('save', () =>
        this.#history.keepContent(check.log, { text: printed.text, diff: null, problem: null }),
      );
      this.#live.delete(check.log);
    }
  }
}
