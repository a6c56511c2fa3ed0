// All the app's state in one place: its preferences, the supervisor of the state folder, and the demo.
import { app } from 'electron';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isWorking, needsYou } from '../shared/attention';
import type { Card, CardChanges } from '../shared/card';
import type { AppState, Push } from '../shared/ipc';
import { keyOf } from '../shared/names';
import type { Settings } from '../shared/settings';
import { someOf } from '../shared/text';
import { StateFolder } from '../state/folder';
import { locateState } from '../state/settings-file';
import { watchFolders } from '../state/watch';
import { Supervisor, systemClock, type SupervisorOptions } from '../supervisor/index';
import { log } from '../system/log';
import { startDemo, type Demo } from './demo';
import { Preferences } from './preferences';

/** A file agent polls every 2 s, so a decision made just before quitting can still reach it. */
const PICK_UP_MS = 2500;

export class Application {
  readonly preferences = new Preferences(() => this.#announce());
  supervisor: Supervisor;
  readonly #stateFlag: string | undefined;
  readonly #onPush: (push: Push) => void;
  /** The keys of the agents that each supervisor has announced. A real agent outranks a demo agent of the same id. */
  readonly #shown = { real: new Set<string>(), demo: new Set<string>() };
  #demo: Demo | null = null;
  #announced = '';

  constructor(stateFlag: string | undefined, onPush: (push: Push) => void) {
    this.#stateFlag = stateFlag;
    this.#onPush = onPush;
    this.supervisor = new Supervisor(this.#folderFor(this.preferences.settings).root, this.#options('real'));
  }

  get cards(): Card[] {
    const demo = this.#demo?.supervisor.cards ?? [];
    return [...this.supervisor.cards, ...demo.filter(({ id }) => !this.#shown.real.has(keyOf(id)))];
  }

  get state(): AppState {
    const { settings, keySource, payer, problem } = this.preferences;
    const { stateDir, problems, missions, sessions } = this.supervisor.snapshot;
    return {
      settings,
      keySource,
      payer,
      stateDir,
      stateDirFixedBy: this.#stateFlag ? '--state-dir' : process.env.AGENTICOS_STATE_DIR ? 'AGENTICOS_STATE_DIR' : null,
      problems: problem ? [...problems, { id: 'settings', text: problem }] : problems,
      missions,
      sessions,
      demo: this.#demo !== null,
    };
  }

  supervisorOf(agentId: string): Supervisor {
    const isDemo = this.#shown.demo.has(keyOf(agentId)) && !this.#shown.real.has(keyOf(agentId));
    return (isDemo && this.#demo?.supervisor) || this.supervisor;
  }

  async saveSettings(change: Partial<Settings>): Promise<void> {
    if (change.stateDir && !path.isAbsolute(change.stateDir) && !change.stateDir.startsWith('~')) {
      throw new Error('The state folder must be a full path.');
    }
    const { stateDir, workerCount } = this.supervisor.snapshot;
    const folder = this.#folderFor({ ...this.preferences.settings, ...change });
    const moved = change.stateDir !== undefined && folder.root !== stateDir;
    if (moved && workerCount) throw new Error('Pause the running missions before you change the state folder.');
    const left = moved ? this.supervisor.cards.filter((card) => needsYou(card) || isWorking(card)) : [];
    if (left.length) {
      const names = someOf(left.map(({ id }) => id));
      throw new Error(`${names} would wait unseen in the old state folder. Let each finish, or stop or dismiss it.`);
    }
    if (moved) folder.ensure();
    this.preferences.save(change);
    if (!moved) return this.supervisor.commands.checkUp();
    await this.supervisor.stop();
    this.#shown.real.clear();
    this.supervisor = new Supervisor(folder.root, this.#options('real'));
    this.#onPush({ replace: true, cards: this.cards });
    await this.supervisor.start();
  }

  async setDemo(running: boolean): Promise<void> {
    const old = this.#demo;
    this.#demo = null;
    await old?.end();
    this.#shown.demo.clear();
    if (running) this.#demo ??= startDemo(this.#options('demo'));
    this.#onPush({ replace: true, cards: this.cards });
    this.#announce();
  }

  async close(): Promise<void> {
    const inPost = (): boolean => this.supervisor.cards.some(({ connected, state }) => !connected && state === 'sent');
    for (const deadline = Date.now() + PICK_UP_MS; inPost() && Date.now() < deadline;) await sleep(50);
    await Promise.allSettled([this.#demo?.end(), this.supervisor.stop()]);
  }

  #folderFor({ stateDir }: Settings): StateFolder {
    return locateState(this.#stateFlag, () => stateDir);
  }

  #options(which: 'real' | 'demo'): SupervisorOptions {
    return {
      demo: which === 'demo',
      profile: `${os.hostname()}:${app.getPath('userData')}`,
      clock: systemClock,
      watch: watchFolders,
      settings: () => this.preferences.settings,
      apiKey: () => this.preferences.apiKey(),
      backend: () => this.preferences.backend(),
      onChange: (changes) => this.#onChange(which, changes),
      log,
    };
  }

  #onChange(which: 'real' | 'demo', changes: CardChanges): void {
    for (const id of changes.removed) this.#shown[which].delete(keyOf(id));
    for (const { id } of changes.cards) this.#shown[which].add(keyOf(id));
    const counts = (id: string): boolean => which === 'real' || !this.#shown.real.has(keyOf(id));
    const [cards, removed] = [changes.cards.filter(({ id }) => counts(id)), changes.removed.filter(counts)];
    if (cards.length || removed.length) this.#onPush({ cards, removed });
    this.#announce();
  }

  #announce(): void {
    const { state } = this;
    const json = JSON.stringify(state);
    if (json === this.#announced) return;
    this.#announced = json;
    this.#onPush({ app: state });
  }
}
