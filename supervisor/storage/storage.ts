// Keeps what is stored within its bounds, and shows it to the operator.
import path from 'node:path';
import type { Handlers } from '../../shared/ipc';
import { ATTACHMENTS_BYTES, DAY_MS, sizeWords } from '../../shared/storage';
import { homeFile } from '../../state/home';
import { bytesUnder, measure } from '../../state/stored-files';
import { logFile } from '../../system/log';
import type { Agents } from '../agents';
import type { Basics } from '../basics';
import { clearDismissed } from './dismissed';

const TIDY_MS = 60_000;
const TOPIC = 'attachments';

export class Storage {
  readonly commands;
  readonly #basics: Basics;
  readonly #agents: Agents;
  #tidiedAt: number;
  #weighedAt = -Infinity;

  constructor(basics: Basics, agents: Agents) {
    this.#basics = basics;
    this.#agents = agents;
    this.#tidiedAt = basics.clock.now();
    this.commands = {
      readStorage: () => measure(basics.folder, [...new Set([path.dirname(logFile()), homeFile('logs')])]),
      freeSpace: async (request) => {
        const done = await (await import('./free-space')).freeSpace(basics, agents, request);
        if (request.kind === 'attachments') await this.#weighAttachments();
        return done;
      },
    } satisfies Partial<Handlers>;
  }

  /** Call at each check-up. It does its work once a minute, and never during start-up. */
  async tidy(): Promise<void> {
    const now = this.#basics.clock.now();
    if (Math.abs(now - this.#tidiedAt) < TIDY_MS || !this.#agents.isUpToDate) return;
    this.#tidiedAt = now;
    await clearDismissed(this.#basics, this.#agents);
    if (Math.abs(now - this.#weighedAt) >= DAY_MS) await this.#weighAttachments();
  }

  async #weighAttachments(): Promise<void> {
    const { folder, clock, problems } = this.#basics;
    this.#weighedAt = clock.now();
    const bytes = await bytesUnder(folder.attachments);
    if (bytes <= ATTACHMENTS_BYTES) return problems.withdraw(TOPIC);
    problems.notice(`Attachments take ${sizeWords(bytes)}. You can remove old ones in Settings, under Storage.`, {
      topic: TOPIC,
    });
  }
}
