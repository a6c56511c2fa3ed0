// All that missions may use of the supervisor.
import type { WorkerState } from '../../shared/card';
import type { Assignment } from '../../shared/mission/assignment';
import { keyOf } from '../../shared/names';
import type { AgentRecord } from '../../shared/records';
import { isFinished, type Row } from '../../shared/row';
import type { Settings } from '../../shared/settings';
import { isInTerminal, type Situation } from '../../shared/supervision/condition';
import type { Tracked } from '../../shared/supervision/memory';
import { StateFolder } from '../../state/folder';
import type { History } from '../../state/history';
import { seemsAlive } from '../../state/processes';
import { Agents } from '../agents';
import type { Basics } from '../basics';
import { CheckRunner } from '../checks/check-runner';
import type { Clock } from '../clock';
import { ProblemList } from '../problem-list';

export class MissionHost {
  readonly folder: StateFolder;
  readonly problems: ProblemList;
  readonly clock: Clock;
  readonly settings: () => Settings;
  readonly apiKey: () => Promise<string | null>;
  readonly checks: CheckRunner;
  readonly #agents: Agents;
  readonly #requestStep: () => void;

  constructor(basics: Basics, agents: Agents, checks: CheckRunner, apiKey: () => Promise<string | null>) {
    ({ folder: this.folder, problems: this.problems, clock: this.clock, settings: this.settings } = basics);
    this.apiKey = apiKey;
    this.checks = checks;
    this.#agents = agents;
    this.#requestStep = basics.requestStep;
  }

  /** With everything so far saved. */
  history(): History {
    this.#agents.store.save();
    return this.#agents.store.history;
  }

  record(agentId: string): AgentRecord | null {
    return this.#agents.reader.records.values.get(keyOf(agentId)) ?? null;
  }

  /** Whether another unfinished agent lives in its process, as sub-agents do in their parent's. */
  hasCompany({ owner: own, workId }: AgentRecord): boolean {
    const isBeside = ({ owner, row }: AgentRecord): boolean =>
      owner !== null && owner.process.pid === own?.process.pid && !owner.ended && !isFinished(row);
    return this.#agents.reader.records.values.values().some((other) => other.workId !== workId && isBeside(other));
  }

  /** It waits in a permission request, which may have been answered. */
  isAsking(agentId: string): boolean {
    const requests = [...this.#agents.reader.requests.values.values()];
    return requests.some((each) => keyOf(each.agentId) === keyOf(agentId) && each.state === 'open');
  }

  assignment(agentId: string): Assignment | null {
    return this.#agents.assignmentOf(agentId);
  }

  isInTerminal(agentId: string): boolean {
    return isInTerminal(this.record(agentId), seemsAlive);
  }

  /** As last seen. */
  known(agentId: string): Tracked | undefined {
    return this.#agents.memory.get(keyOf(agentId));
  }

  /** As it stands on disk this instant. Throws if this app does not supervise the folder. */
  current(agentId: string): Tracked | undefined {
    return this.#agents.current(agentId);
  }

  situation(agentId: string, worker: WorkerState = 'none'): Situation | null {
    const agent = this.known(agentId);
    return agent ? this.#agents.situationOf(agent, worker) : null;
  }

  remove(agentId: string): Promise<void> {
    return this.#agents.remove(agentId);
  }

  writeRow(agentId: string, row: Row): Promise<void> {
    return this.#agents.writeRow(agentId, row);
  }

  /** A mission has changed, or has changed an agent's files or ended its processes. */
  changed(): void {
    this.#agents.touch(null);
    this.#requestStep();
  }
}
