import { Notification } from 'electron';
import { callsOf, callsOfSession, type Call } from '../../shared/attention';
import type { Card } from '../../shared/card';
import type { Destination } from '../../shared/ipc';
import type { SessionView } from '../../shared/sessions';
import type { Settings } from '../../shared/settings';
import { clip, duration, oneLine, someOf } from '../../shared/text';
import { log } from '../../system/log';
import { iconFile } from './icons';

const BURST_MS = 700;

export interface NotifierNeeds {
  settings(): Settings;
  isFocused(): boolean;
  show(destination: Destination): void;
}

/** Linux notification servers read the body as markup. */
const asPlainText = (text: string): string =>
  process.platform === 'linux' ? text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;') : text;

export class Notifier {
  readonly #needs: NotifierNeeds;
  #open = new Map<string, { call: Call; since: number; toldAt: number | null }>();
  /** Held until answered: a notification that is garbage-collected loses its click handler. */
  readonly #shown = new Map<Notification, string[]>();
  #burst: NodeJS.Timeout | undefined;
  #reminder: NodeJS.Timeout | undefined;

  constructor(needs: NotifierNeeds) {
    this.#needs = needs;
  }

  update(cards: Card[], sessions: SessionView[]): void {
    const before = this.#open;
    this.#open = new Map(
      [...cards.flatMap(callsOf), ...sessions.flatMap(callsOfSession)].map((call) => [
        call.key,
        before.get(call.key) ?? { call, since: Date.now(), toldAt: null },
      ]),
    );
    this.#withdraw((key) => !this.#open.has(key));
    if (this.#open.values().some(({ toldAt }) => toldAt === null))
      this.#burst ??= setTimeout(() => this.#tell(), BURST_MS);
    this.#planReminder();
  }

  #withdraw(isOver: (key: string) => boolean): void {
    for (const [notification, keys] of this.#shown) {
      if (!keys.every(isOver)) continue;
      notification.close();
      this.#shown.delete(notification);
    }
  }

  #planReminder(): void {
    clearTimeout(this.#reminder);
    const every = this.#needs.settings().reminderMinutes * 60_000;
    const told = [...this.#open.values()].flatMap(({ call, toldAt }) =>
      call.waits && toldAt !== null ? [toldAt] : [],
    );
    const earliest = told.reduce((a, b) => Math.min(a, b), Date.now());
    if (every && told.length) this.#reminder = setTimeout(() => this.#remind(), earliest + every - Date.now());
  }

  #tell(): void {
    clearTimeout(this.#burst);
    this.#burst = undefined;
    const fresh = [...this.#open.values()].filter(({ toldAt }) => toldAt === null);
    for (const each of fresh) each.toldAt = Date.now();
    this.#notify(
      fresh.map(({ call }) => call),
      '',
    );
    this.#planReminder();
  }

  /** One reminder for all who wait, in place of what was shown for them. */
  #remind(): void {
    const waiting = [...this.#open.values()].filter(({ call, toldAt }) => call.waits && toldAt !== null);
    for (const each of waiting) each.toldAt = Date.now();
    this.#withdraw((key) => this.#open.get(key)?.call.waits ?? true);
    if (waiting[0])
      this.#notify(
        waiting.map(({ call }) => call),
        `Still waiting after ${duration(Date.now() - waiting[0].since)}: `,
      );
    this.#planReminder();
  }

  /** Calls that come together make one notification, but an error is never hidden among those who merely wait. */
  #notify(calls: Call[], prefix: string): void {
    for (const failed of [false, true])
      this.#show(
        calls.filter((call) => call.failed === failed),
        prefix,
      );
  }

  #show(calls: Call[], prefix: string): void {
    const [first] = calls;
    if (!first || !this.#needs.settings().notifications || this.#needs.isFocused() || !Notification.isSupported())
      return;
    const agents = [...new Set(calls.map(({ who }) => who))];
    const together = first.failed
      ? {
          title: `${agents.length} agents failed`,
          body: calls.map(({ who, body }) => `${who}: ${clip(body, 60)}`).join('; '),
        }
      : { title: `${agents.length} agents need you`, body: someOf(agents) };
    const { title, body } = agents.length === 1 ? first : together;
    const notification = new Notification({
      title: prefix + title,
      body: asPlainText(clip(oneLine(body), 200)),
      icon: iconFile('app.png'),
    });
    const stillOpen = (): Call => calls.find(({ key }) => this.#open.has(key)) ?? first;
    notification.on('click', () => this.#needs.show({ view: 'agents', agentId: stillOpen().agentId ?? undefined }));
    // macOS shows notifications only for a signed app.
    notification.on('failed', (_event, error) => log(`A notification was not shown: ${error}`));
    this.#shown.set(
      notification,
      calls.map(({ key }) => key),
    );
    notification.show();
  }
}
