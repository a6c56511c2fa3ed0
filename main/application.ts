// All the app's state in one place: its preferences, the supervisor of the state folder, and the demo.
import { app } from 'electron';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isWorking, needsYou } from '../shared/attention';
import type { Card, CardChanges } from '../shared/card';
import type { AppState, Push } from '../shared/ipc';
import { keyOf } from '../shared/names';
import type { Settings } from '../shared/settings';
import { messageOf, someOf } from '../shared/text';
import { StateFolder } from '../state/folder';
import { locateState, settingsFile } from '../state/settings-file';
import { watchFolders } from '../state/watch';
import { ProblemList, Supervisor, systemClock, type SupervisorOptions } from '../supervisor/index';
import { log } from '../system/log';
import { startDemo, type Demo } from './demo';
import { Preferences } from './preferences';

/** A file agent polls every 2 s, so a decision made just before quitting can still reach it. */
const PICK_UP_MS = 2500;
const HAND_EDIT_MS = 1000;

export class Application {
  readonly preferences = new Preferences(() => this.#announce());
  supervisor: Supervisor;
  readonly #stateFlag: string | undefined;
  readonly #onPush: (push: Push) => void;
  /** The keys of the agents that each supervisor has announced. A real agent outranks a demo agent of the same id. */
  readonly #shown = { real: new Set<string>(), demo: new Set<string>() };
  #demo: Demo | null = null;
  /** Hand edits that could not take effect. */
  readonly #problems = new ProblemList(() => this.#announce());
  #apply = (_change: Partial<Settings>): void => {};
  #moving = false;
  #announced = '';

  constructor(stateFlag: string | undefined, onPush: (push: Push) => void) {
    this.#stateFlag = stateFlag;
    this.#onPush = onPush;
    this.supervisor = new Supervisor(this.#folderFor(this.preferences.settings.stateDir).root, this.#options('real'));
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
      problems: [...problems, ...(problem ? [problem] : []), ...this.#problems.all],
      missions,
      sessions,
      demo: this.#demo !== null,
    };
  }

  get supervisors(): Supervisor[] {
    return this.#demo ? [this.supervisor, this.#demo.supervisor] : [this.supervisor];
  }

  supervisorOf(agentId: string): Supervisor {
    const isDemo = this.#shown.demo.has(keyOf(agentId)) && !this.#shown.real.has(keyOf(agentId));
    return (isDemo && this.#demo?.supervisor) || this.supervisor;
  }

  async saveSettings(change: Partial<Settings>): Promise<void> {
    const { saveSettings } = await import('../state/save-settings');
    if (change.stateDir !== undefined) this.#prepareMove(change.stateDir);
    await this.#afterWriting(saveSettings(change, this.preferences.settings));
  }

  async solveProblem(id: string): Promise<void> {
    if (id !== this.preferences.problem?.id) return this.supervisor.commands.solveProblem({ id });
    const { rewriteSettings } = await import('../state/save-settings');
    await this.#afterWriting(rewriteSettings(this.preferences.settings));
  }

  /** Takes up hand edits from now on. `apply` is given each setting that changes, and may throw to refuse it. */
  followSettingsFile(apply: (change: Partial<Settings>) => void): void {
    this.#apply = apply;
    fs.watchFile(settingsFile(), { interval: HAND_EDIT_MS, persistent: false }, () => void this.#takeUpSettings());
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
    fs.unwatchFile(settingsFile());
    this.#problems.set('move', null);
    const inPost = (): boolean => this.supervisor.cards.some(({ connected, state }) => !connected && state === 'sent');
    for (const deadline = Date.now() + PICK_UP_MS; inPost() && Date.now() < deadline;) await sleep(50);
    await Promise.allSettled([this.#demo?.end(), this.supervisor.stop()]);
  }

  async #afterWriting(keptAside: string | null): Promise<void> {
    await this.#takeUpSettings();
    if (keptAside)
      this.supervisor.commands.notice({ text: `settings.json was written afresh. Its old text is in ${keptAside}.` });
  }

  async #takeUpSettings(): Promise<void> {
    const before = this.preferences.settings;
    this.preferences.reload();
    for (const [name, value] of Object.entries(this.preferences.settings)) {
      if (value !== before[name as keyof Settings]) this.#problems.attempt(name, () => this.#apply({ [name]: value }));
    }
    await this.#followStateDir();
    await this.supervisor.commands.checkUp();
  }

  /** Throws if the app cannot move there now. Null if it is there already. */
  #prepareMove(setting: string): StateFolder | null {
    if (setting && !path.isAbsolute(setting) && !setting.startsWith('~'))
      throw new Error('State folder must be a full path.');
    const { stateDir, workerCount } = this.supervisor.snapshot;
    const folder = this.#folderFor(setting);
    if (folder.root === stateDir) return null;
    if (workerCount) throw new Error('Pause the running missions before you change the state folder.');
    const left = this.supervisor.cards.filter((card) => needsYou(card) || isWorking(card));
    if (left.length) {
      const names = someOf(left.map(({ id }) => id));
      throw new Error(`${names} would wait unseen in the old state folder. Let each finish, or stop or dismiss it.`);
    }
    folder.ensure();
    return folder;
  }

  /** Agents go by the file, so after a hand edit the app follows them as soon as it can. */
  async #followStateDir(): Promise<void> {
    const { stateDir: setting } = this.preferences.settings;
    if (this.#moving) return;
    let folder: StateFolder | null = null;
    try {
      if (this.#folderFor(setting).root !== this.supervisor.snapshot.stateDir) folder = this.#prepareMove(setting);
      this.#problems.set('move', null);
    } catch (error) {
      this.#problems.set(
        'move',
        `settings.json names another state folder, which is not in use yet. ${messageOf(error)}`,
      );
    }
    if (!folder) return;
    this.#moving = true;
    await this.supervisor.stop().finally(() => (this.#moving = false));
    this.#shown.real.clear();
    this.supervisor = new Supervisor(folder.root, this.#options('real'));
    this.#onPush({ replace: true, cards: this.cards });
    await this.supervisor.start();
  }

  #folderFor(setting: string): StateFolder {
    return locateState(this.#stateFlag, () => setting);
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
    if (this.#problems.has('move')) queueMicrotask(() => void this.#followStateDir());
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
