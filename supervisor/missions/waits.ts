// What an agent of a mission waits for, and whether that will ever come.
import { isPast } from '../../shared/approval';
import { agentIn, dependenciesOf } from '../../shared/mission/implied';
import { awaitedBy, lacksInputs } from '../../shared/mission/inputs';
import type { Launch, Member } from '../../shared/mission/launched';
import { describeObstacle, type Obstacle } from '../../shared/mission/obstacles';
import type { MissionAgent } from '../../shared/mission/schema';
import { keyOf, type Dependency } from '../../shared/names';
import type { MissionHost } from './host';

/** Goes by the agent's own record, which only an approval moves past a gate. */
export function isMet(host: MissionHost, { agentId, stage }: Dependency): boolean {
  const record = host.record(agentId);
  return record !== null && isPast(record.row, stage);
}

/** The unapproved work that it needs now. Null once it has its inputs: work that is reopened then holds nothing up. */
function unmet(host: MissionHost, agent: MissionAgent): Dependency[] | null {
  const [assignment, record] = [host.assignment(agent.id), host.record(agent.id)];
  const open = (each: Dependency): boolean => !isMet(host, each);
  if (assignment?.blockedBy.length !== 0) return dependenciesOf(agent).filter(open);
  return record && lacksInputs(assignment, record) ? awaitedBy(assignment, record).filter(open) : null;
}

export function isBlocked(host: MissionHost, obstacles: Obstacle[], agent: MissionAgent): boolean {
  const open = unmet(host, agent);
  return open !== null && (open.length > 0 || obstacles.some(({ blocks }) => blocks.includes(agent.id)));
}

function whyStill(host: MissionHost, { agentId, state }: Member, blocked: boolean): string | null {
  const record = host.record(agentId);
  if (record?.stopped) return 'was stopped';
  if (record?.row.status === 'error' || state === 'ended') return 'has halted';
  if (state !== 'manual' || blocked) return null;
  return !record?.owner || host.situation(agentId)?.gone ? 'is not running in any terminal' : null;
}

/** Why only the operator can end the agent's wait, if that is so. */
export function whyInVain(host: MissionHost, obstacles: Obstacle[], launch: Launch, waiter: MissionAgent) {
  // Grows as it is walked.
  const reached = new Set([waiter]);
  for (const agent of reached) {
    const open = unmet(host, agent);
    const obstacle = open && obstacles.find(({ blocks }) => blocks.includes(agent.id));
    if (obstacle) return `The work that it waits for cannot be combined. ${describeObstacle(obstacle)}`;
    const member = agent !== waiter && launch.members.find(({ agentId }) => keyOf(agentId) === keyOf(agent.id));
    const why = member && whyStill(host, member, Boolean(open?.length));
    if (why) return `It cannot go on without ${agent.id}, which ${why}.`;
    for (const { agentId } of open ?? []) reached.add(agentIn(launch.mission, agentId) ?? agent);
  }
  return null;
}
