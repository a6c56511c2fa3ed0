// The loop for one state folder. Data goes one way: a file event or a command, then state, then cards.
// From outside it is a snapshot, a change event and commands, all of plain data.
import fs from 'node:fs';
import { reviewerFor } from '../adapters/registry';
import type { Card, Problem } from '../shared/card';
import type { Request } from '../shared/ipc';
import type { MissionView } from '../shared/mission/views';
import { keyOf } from '../shared/names';
import type { SessionView } from '../shared/sessions';
import { NO_WORKER } from '../shared/supervision/condition';
import { StateFolder } from '../state/folder';
import type { History } from '../state/history';
import { namesIn } from '../state/read';
import { updateRows } from '../state/rows';
import { AdviceWriter } from './advice';
import { Agents } from './agents';
import { attachmentCommands } from './attachment-commands';
import type { Basics, SupervisorOptions } from './basics';
import { CardCache } from './card-cache';
import { CheckRunner } from './checks/check-runner';
import { GateChecks } from './checks/gate-checks';
import { codeCommands } from './code/commands';
import { GateCode } from './code/gate-code';
import { sweepEndedCode } from './code/sweep';
import { FolderClaim } from './folder-claim';
import { gateCommands } from './gate-commands';
import { Grants } from './grants';
import { historyCommands } from './history-commands';
import { Jobs } from './jobs';
import { messageCommands } from './messages';
import { missionCommands } from './mission-commands';
import { MissionHost } from './missions/host';
import type { Missions } from './missions/missions';
import { forgetEndedSessions, ordinarySessions } from './ordinary-sessions';
import { paneCommands } from './pane-content';
import { PermissionAnswers } from './permission-answers';
import { Policies } from './policies';
import { ProblemList } from './problem-list';
import { QueueWriter } from './queue-writer';
import { Storage } from './storage/storage';

export interface SupervisorSnapshot {
  stateDir: string;
  problems: Problem[];
  missions: MissionView[];
  sessions: SessionView[];
  workerCount: number;
}

export class Supervisor {
  readonly commands;
  readonly #options: SupervisorOptions;
  readonly #basics: Basics;
  readonly #claim: FolderClaim;
  readonly #agents: Agents;
  readonly #cards: CardCache;
  readonly #code: GateCode;
  readonly #policies: Policies;
  readonly #permissions: PermissionAnswers;
  readonly #grants: Grants;
  readonly #checkRunner: CheckRunner;
  readonly #checks: GateChecks;
  readonly #jobs: Jobs;
  readonly #advice: AdviceWriter;
  readonly #queue: QueueWriter;
  readonly #storage: Storage;
  #missions: Missions | null = null;
  #loadingMissions: Promise<Missions> | null = null;
  #stepRequested = false;
  #stopWatching = (): void => {};

  constructor(stateDir: string, options: SupervisorOptions) {
    const { clock, settings } = options;
    const folder = new StateFolder(stateDir);
    const problems = new ProblemList((added) => {
      if (added) options.log(added);
      clock.soon(() => this.#publish());
    });
    const basics = (this.#basics = { folder, clock, problems, settings, requestStep: () => this.#requestStep() });
    this.#options = options;
    this.#claim = new FolderClaim(folder, options.profile);
    const agents = (this.#agents = new Agents(basics, this.#claim));
    this.#cards = new CardCache(agents, options.demo);
    this.#code = new GateCode(
      basics,
      agents,
      (agent) => agent.gate?.evidence.checks.map(({ command }) => command) ?? [],
    );
    this.#policies = new Policies(basics, agents);
    const grants = (this.#grants = new Grants(basics, agents));
    this.#permissions = new PermissionAnswers(basics, agents, grants);
    this.#checkRunner = new CheckRunner(basics, agents.store.history);
    this.#checks = new GateChecks(basics, agents, this.#checkRunner);
    this.#jobs = new Jobs(basics, agents, this.#code, options.backend);
    this.#advice = new AdviceWriter(folder);
    this.#queue = new QueueWriter(basics, agents);
    this.#storage = new Storage(basics, agents);
    this.commands = {
      ...this.#storage.commands,
      ...gateCommands(basics, agents, this.#permissions),
      ...messageCommands(basics, agents, (agentId) => this.#missions?.workers.get(keyOf(agentId))?.state ?? 'none'),
      ...this.#checks.commands,
      ...paneCommands(basics, agents, grants),
      ...attachmentCommands(basics),
      ...codeCommands({ basics, agents, gates: this.#code }),
      ...historyCommands(basics, () => this.#history()),
      ...missionCommands(basics, () => this.#loadMissions()),
      revokeGrant: ({ grantId }: Request<'revokeGrant'>) => grants.revoke(grantId),
      solveProblem: ({ id }: { id: string }) => this.#solve(id),
      /** Shows a message until the operator clears it, or for a minute if it is `passing`. */
      notice({ text, passing }: { text: string; passing?: boolean }): void {
        const until = passing ? clock.now() + 60_000 : Infinity;
        problems.notice(text, { holds: () => clock.now() < until });
      },
      testReviewer: async () =>
        (await import('./reviews')).testReviewer(...(await reviewerFor(settings(), options.backend))),
      checkUp: () => this.#checkUp(),
    };
  }

  get cards(): Card[] {
    return this.#cards.cards;
  }

  get snapshot(): SupervisorSnapshot {
    const { folder, problems } = this.#basics;
    const { problem: rival, isHeld } = this.#claim;
    return {
      stateDir: folder.root,
      problems: [...(rival ? [rival] : []), ...problems.all, ...(isHeld ? this.#agents.reader.problems : [])],
      missions: this.#missions?.views ?? [],
      sessions: isHeld ? ordinarySessions(this.#basics, this.#agents) : [],
      workerCount: this.#missions?.workerCount ?? 0,
    };
  }

  async start(): Promise<void> {
    await this.#checkUp();
    if (this.#claim.isReleased) return;
    this.#stopWatching = this.#options.watch(this.#agents.reader.dirs, (file) => {
      if (file === null) return void this.#checkUp();
      this.#agents.touch(file);
      this.#requestStep();
    });
  }

  async stop(): Promise<void> {
    const { problems } = this.#basics;
    const { store, reader } = this.#agents;
    await Promise.all([this.#checks.stop({ forGood: true }), this.#missions?.close()]);
    this.#stopWatching();
    this.#jobs.stop();
    if (this.#claim.isHeld) await problems.follow('queue', this.#queue.close());
    if (this.#claim.isHeld) problems.attempt('save', () => store.save({ all: true }));
    store.cancelSave();
    reader.dispose();
    problems.attempt('folder', () => this.#claim.release());
  }

  #requestStep(): void {
    if (this.#stepRequested) return;
    this.#stepRequested = true;
    this.#basics.clock.soon(() => {
      this.#stepRequested = false;
      this.#step();
    });
  }

  #step(): void {
    const { problems, folder } = this.#basics;
    problems.attempt('step', () => {
      if (!this.#agents.observe()) return this.#standBy();
      problems.attempt('checks', () => this.#checks.sync());
      this.#policies.apply();
      this.#permissions.answerByRule();
      this.#permissions.noteReceived();
      this.#permissions.forgetDead();
      this.#jobs.sync();
      this.#code.prune();
      problems.attempt('advice', () => this.#advice.sync(this.#agents.memory));
      this.#queue.deliver();
      this.#missions?.sync();
      if (!this.#loadingMissions && !problems.has('folder') && namesIn(folder.dir('missions')).length)
        void problems.follow('missions', this.#loadMissions());
    });
    this.#publish();
  }

  /** Another app has the folder. */
  #standBy(): void {
    void this.#checks.stop({ forGood: false });
    this.#missions?.standBy();
  }

  #publish(): void {
    if (this.#claim.isReleased) return;
    const workers = this.#missions?.workers;
    const changes = this.#cards.draw(this.#claim.isHeld ? this.#agents.memory : new Map(), {
      workerOf: (agentId) => workers?.get(keyOf(agentId)) ?? NO_WORKER,
      isQueued: (job) => this.#jobs.isQueued(job),
      grants: this.#grants.all,
      codeOf: (agent) => this.#code.summaryOf(agent),
    });
    this.#options.onChange(changes);
  }

  /** The slow path: is the folder there and ours, and did anything change without an event? */
  async #checkUp(takeOver = false): Promise<void> {
    const { problems } = this.#basics;
    await problems.follow('folder', this.#holdFolder(takeOver));
    problems.attempt('rebuilds', () => {
      for (const copy of problems.has('folder') ? [] : this.#agents.reader.newRebuilds())
        problems.notice(
          `agents.json could not be read and was rebuilt, so an agent's latest change may be missing. Its text is in ${copy}.`,
          { topic: 'rebuilt', holds: () => fs.existsSync(copy) },
        );
    });
    problems.attempt('sessions', () => forgetEndedSessions(this.#agents));
    this.#agents.touch(null);
    this.#cards.age();
    problems.dropStale();
    this.#step();
    void problems.follow('sweep', sweepEndedCode(this.#basics, this.#agents));
    void problems.follow('storage', this.#storage.tidy());
  }

  async #holdFolder(takeOver: boolean): Promise<void> {
    if (this.#claim.isReleased) return;
    const { folder, problems } = this.#basics;
    const { store, memory } = this.#agents;
    const remembers = memory.size > 0 || fs.existsSync(folder.memory);
    const showsNobody = this.#claim.isHeld && memory.values().every(({ hidden }) => hidden);
    folder.ensure({ seedAgents: !remembers || showsNobody });
    await this.#claim.renew(takeOver, () => {
      this.#agents.load();
      this.#queue.checkWhatPassed();
    });
    if (this.#claim.isHeld) problems.attempt('save', () => store.save());
    else store.cancelSave();
  }

  async #solve(id: string): Promise<void> {
    if (id === 'rival') return this.#checkUp(true);
    if (id !== 'agents') return this.#basics.problems.clear(id);
    this.#agents.store.save();
    // Any write rebuilds a file that stays unreadable, so a change of nothing is the repair.
    await updateRows(this.#basics.folder, () => null);
    this.#requestStep();
  }

  /** With everything so far saved. */
  #history(): History {
    const { store } = this.#agents;
    if (this.#claim.isHeld) this.#basics.problems.attempt('save', () => store.save({ all: true }));
    return store.history;
  }

  async #loadMissions(): Promise<Missions> {
    if (!this.#claim.isHeld) throw new Error(this.snapshot.problems[0]?.text ?? 'The state folder is not ready.');
    this.#loadingMissions ??= import('./missions/missions').then(({ Missions }) => {
      this.#missions = new Missions(
        new MissionHost(this.#basics, this.#agents, this.#checkRunner, this.#options.apiKey),
      );
      this.#requestStep();
      return this.#missions;
    });
    return this.#loadingMissions.catch((error: unknown) => {
      this.#loadingMissions = null;
      throw error;
    });
  }
}
