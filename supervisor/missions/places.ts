// Which workers count against a mission's `parallel`. One that waits lends its place, and is held until it has one again.
import { isPast } from '../../shared/approval';
import { DEFAULT_PARALLEL } from '../../shared/mission/implied';
import type { Launch } from '../../shared/mission/launched';
import type { Obstacle } from '../../shared/mission/obstacles';
import { keyOf } from '../../shared/names';
import { endsWork } from '../../shared/record-steps';
import { isChecking } from '../../shared/supervision/memory';
import { liftHolds, putOnHold } from '../../state/holds';
import type { MissionHost } from './host';
import { isBlocked } from './waits';

/** `answered`: its wait is over, and it would now go back to work. `ending`: the answer leaves it nothing to do. */
type Standing = 'waiting' | 'answered' | 'ending' | 'working';

export function standingOf(host: MissionHost, agentId: string): Standing {
  const record = host.record(agentId);
  // Its sub-agents are not held with it.
  if (!record || host.hasCompany(record)) return 'working';
  if (record.gate) {
    const decision = host.known(agentId)?.gate?.decision;
    return !decision ? 'waiting' : endsWork(record, decision) ? 'ending' : 'answered';
  }
  if (host.isAsking(agentId)) return host.situation(agentId)?.requests.length ? 'waiting' : 'answered';
  if (!record.waitingFor || record.waitingFor.held) return 'working';
  const awaited = host.known(record.waitingFor.agentId)?.row;
  return awaited && isPast(awaited, record.waitingFor.stage) ? 'answered' : 'waiting';
}

export class Places {
  readonly #host: MissionHost;
  /** Workers that have no place, by agent key. */
  readonly #aside = new Set<string>();

  constructor(host: MissionHost) {
    this.#host = host;
  }

  isAside(agentId: string): boolean {
    return this.#aside.has(keyOf(agentId));
  }

  /** Whether one more may work. A place is lent only once it is wanted, so most answers never wait for the app. */
  makeRoom({ mission, members }: Launch, obstacles: Obstacle[], isIdle = (_agentId: string) => false): boolean {
    const holders = members.filter(({ agentId, state }, at) => {
      const agent = mission.agents[at];
      if (state !== 'running' || !agent || this.isAside(agentId) || isIdle(agentId)) return false;
      return !isBlocked(this.#host, obstacles, agent);
    });
    const lacking = Math.max(0, holders.length + 1 - (mission.parallel ?? DEFAULT_PARALLEL));
    const lenders = holders.filter(({ agentId }) => this.#mayLend(agentId));
    if (lenders.length < lacking) return false;
    for (const { agentId } of lenders.slice(0, lacking)) this.setAside(agentId);
    return true;
  }

  setAside(agentId: string): void {
    putOnHold(this.#host.folder, agentId, 'place');
    this.#aside.add(keyOf(agentId));
  }

  /** It counts again, and may act on its answer. */
  seat(agentId: string): void {
    liftHolds(this.#host.folder, agentId);
    this.#aside.delete(keyOf(agentId));
  }

  /** Until its checks end it waits for the app, which may send it straight back. */
  #mayLend(agentId: string): boolean {
    const gate = this.#host.known(agentId)?.gate;
    return standingOf(this.#host, agentId) === 'waiting' && !(gate && isChecking(gate));
  }
}
