// All the app's state in one place: the supervisor of the state folder, its missions, and the demo.
import { app } from 'electron';
import os from 'node:os';
import path from 'node:path';
import { claudeRunner } from '../adapters/claude-code/runner';
import type { Card, Problem } from '../shared/card';
import type { AppState, Push } from '../shared/ipc';
import { keyOf } from '../shared/names';
import type { Settings } from '../shared/settings';
import type { StateFolder } from '../state/folder';
import { namesIn } from '../state/read';
import { locateState } from '../state/settings-file';
import type { Missions } from '../supervisor/missions/missions';
import { startDemo, type Demo } from './demo';
import { log } from './log';
import { Preferences } from './preferences';
import type { CardChanges } from './supervisor/board';
import { researcherId } from './supervisor/jobs';
import { Supervisor, type SupervisorOptions } from './supervisor/supervisor';

export class Center {
  readonly preferences = new Preferences(() => this.#announce());
  supervisor: Supervisor;
  readonly #stateFlag: string | undefined;
  readonly #onPush: (push: Push) => void;
  #demo: Demo | null = null;
  #missions: Missions | null = null;
  #loadingMissions: Promise<Missions> | null = null;
  #announced = '';

  constructor(stateFlag: string | undefined, onPush: (push: Push) => void) {
    this.#stateFlag = stateFlag;
    this.#onPush = onPush;
    this.supervisor = new Supervisor(this.#folderFor(this.preferences.settings), this.#options());
  }

  get cards(): Card[] {
    return [
      ...this.supervisor.board.cards,
      ...(this.#demo?.supervisor.board.cards.filter(({ id }) => !this.supervisor.board.card(id)) ?? []),
    ];
  }

  get workerCount(): number {
    return this.#missions?.workerCount ?? 0;
  }

  get state(): AppState {
    const { settings, keySource, payer, problem } = this.preferences;
    const settingsProblems: Problem[] = problem ? [{ id: 'settings', text: problem }] : [];
    return {
      settings,
      keySource,
      payer,
      stateDir: this.supervisor.folder.root,
      stateDirFixedBy: this.#stateFlag ? '--state-dir' : process.env.AGENTICOS_STATE_DIR ? 'AGENTICOS_STATE_DIR' : null,
      problems: [...this.supervisor.problems, ...settingsProblems],
      missions: this.#missions?.views ?? [],
      demo: this.#demo !== null,
    };
  }

  /** A real agent outranks a demo agent of the same id. */
  supervisorOf(agentId: string): Supervisor {
    const demo = this.#demo?.supervisor;
    return demo?.board.card(agentId) && !this.supervisor.board.card(agentId) ? demo : this.supervisor;
  }

  /** Loaded when first needed: most days have no mission. */
  async missions(): Promise<Missions> {
    const { supervisor, preferences } = this;
    if (!supervisor.isSupervising) throw new Error(supervisor.problems[0]?.text ?? 'The state folder is not ready.');
    return (this.#loadingMissions ??= import('../supervisor/missions/missions')
      .then(({ Missions }) => {
        const { observer, board, ledger } = supervisor;
        this.#missions = new Missions({
          folder: supervisor.folder,
          problems: supervisor.troubles,
          now: () => Date.now(),
          settings: () => preferences.settings,
          apiKey: () => preferences.apiKey(),
          runner: () => claudeRunner(preferences.settings.claudePath),
          history: () => (ledger.save(), ledger.history),
          record: (id) => observer.records.values.get(keyOf(id)) ?? null,
          assignment: (id) => observer.assignments.values.get(keyOf(id)) ?? null,
          known: (id) => ledger.memory.get(keyOf(id)),
          current: (id) => supervisor.fresh(id),
          isGone: (id) => board.card(id)?.state === 'gone',
          canContinue: (id) => board.card(id)?.canContinue ?? false,
          asksPermission: (id) => Boolean(board.card(id)?.prompts.length),
          async remove(id) {
            await supervisor.remove(id);
            if (board.card(researcherId(id))) await supervisor.remove(researcherId(id));
          },
          writeRow: (id, row) => supervisor.writeRow(id, row),
          changed() {
            observer.touch(null);
            board.age();
            supervisor.schedule();
          },
        });
        supervisor.schedule();
        return this.#missions;
      })
      .catch((error: unknown) => {
        this.#loadingMissions = null;
        throw error;
      }));
  }

  async saveSettings(change: Partial<Settings>): Promise<void> {
    if (change.stateDir && !path.isAbsolute(change.stateDir) && !change.stateDir.startsWith('~')) {
      throw new Error('The state folder must be a full path.');
    }
    const folder = this.#folderFor({ ...this.preferences.settings, ...change });
    const moved = change.stateDir !== undefined && folder.root !== this.supervisor.folder.root;
    if (moved && this.workerCount) throw new Error('Pause the running missions before you change the state folder.');
    if (moved) folder.ensure();
    this.preferences.save(change);
    if (moved) {
      await this.#closeFolder();
      this.supervisor = new Supervisor(folder, this.#options());
      this.#onPush({ replace: true, cards: this.cards });
      await this.supervisor.start();
    } else await this.supervisor.checkUp();
  }

  async setDemo(running: boolean): Promise<void> {
    const old = this.#demo;
    this.#demo = null;
    await old?.end();
    if (running) this.#demo ??= startDemo(this.#options());
    this.#onPush({ replace: true, cards: this.cards });
    this.#announce();
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.#demo?.end(), this.#closeFolder()]);
  }

  async #closeFolder(): Promise<void> {
    try {
      await this.#missions?.close();
    } finally {
      this.#missions = this.#loadingMissions = null;
      await this.supervisor.stop();
    }
  }

  #folderFor({ stateDir }: Settings): StateFolder {
    return locateState(this.#stateFlag, () => stateDir);
  }

  #options(): SupervisorOptions {
    return {
      demo: false,
      profile: `${os.hostname()}:${app.getPath('userData')}`,
      settings: () => this.preferences.settings,
      backend: () => this.preferences.backend(),
      onStep: (changes) => this.#onStep(changes),
      log,
    };
  }

  #onStep({ cards, removed }: CardChanges): void {
    const shown = cards.filter(({ id, demo }) => !demo || !this.supervisor.board.card(id));
    const gone = removed.filter((id) => this.supervisor.board.card(id)?.id !== id);
    if (shown.length || gone.length) this.#onPush({ cards: shown, removed: gone });
    const { supervisor } = this;
    this.#missions?.sync(supervisor.isSupervising);
    const waiting = this.#missions?.waitingForWorker ?? new Set<string>();
    if ([...waiting].join() !== [...supervisor.board.benched].join()) {
      supervisor.board.benched = waiting;
      supervisor.schedule();
    }
    if (
      !this.#loadingMissions &&
      supervisor.isSupervising &&
      !supervisor.troubles.has('folder') &&
      namesIn(supervisor.folder.dir('missions')).length
    ) {
      void supervisor.troubles.follow('missions', this.missions());
    }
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
