import fs from 'node:fs';
import { pausesMission } from '../../shared/halt';
import { isReady } from '../../shared/mission/assignment';
import { afterOf } from '../../shared/mission/implied';
import { runnerOf } from '../../shared/mission/runners';
import { capabilitiesOf } from '../../shared/runners';
import type { Launch, Member } from '../../shared/mission/launched';
import { describeObstacle, type Obstacle } from '../../shared/mission/obstacles';
import type { MemberState, MemberView, MissionView, ObstacleView } from '../../shared/mission/views';
import { dependenciesIn } from '../../shared/names';
import { conditionOf, type Situation } from '../../shared/supervision/condition';
import { approvedBranch } from '../../state/assignments';
import { shortenHome } from '../../state/settings-file';
import type { MissionHost } from './host';
import { Launches } from './launches';
import { isReopenedOn } from './obstacles';
import type { Scheduler } from './scheduler';
import { isBlocked, isMet } from './waits';

/** The agent's own condition, or what its mission knows that comes before that. */
function stateOf(member: Member, situation: Situation | null, blocked: boolean, ready: boolean): MemberState {
  const state = situation && conditionOf(situation).state;
  if (state === 'done') return 'done';
  const stopped = member.state === 'ended' || state === 'error' || state === 'stopped';
  if (member.state === 'paused' && !stopped) return 'paused';
  if (member.state === 'resting' && !stopped) return situation?.agent.gate?.decision === null ? 'at-gate' : 'needs-you';
  if (blocked && situation?.need && member.state !== 'pending' && !stopped) return 'needs-you';
  if (blocked && (member.state === 'pending' || !stopped)) return 'blocked';
  if (member.state === 'pending') return 'queued';
  if (member.state === 'ended' || (!ready && member.error)) return 'halted';
  if (!ready) return 'preparing';
  if (state === 'error' || state === 'stopped') return 'halted';
  if (member.state === 'manual' && (!situation?.record?.owner || situation.gone)) return 'manual';
  if (situation?.record?.gate) return 'at-gate';
  return state === 'needs-you' && situation?.need ? 'needs-you' : 'working';
}

export function membersOf(host: MissionHost, launches: Launches, { id, mission, members }: Launch): MemberView[] {
  const obstacles = launches.obstacles(id);
  return mission.agents.flatMap((agent, at) => {
    const member = members[at];
    if (!member) return [];
    const record = host.record(agent.id);
    const situation = record && host.situation(agent.id, member.state === 'resting' ? 'resting' : 'none');
    const assignment = host.assignment(agent.id);
    return {
      agentId: agent.id,
      role: agent.role ?? '',
      task: agent.task,
      state: stateOf(member, situation, isBlocked(host, obstacles, agent), isReady(assignment)),
      asking: Boolean(situation?.requests.length),
      stage: record?.row.stage ?? 0,
      totalStages: agent.stages.length,
      after: agent.stages.flatMap((_, index) =>
        dependenciesIn(afterOf(agent, index + 1)).map((each) => ({
          ...each,
          before: index + 1,
          met: isMet(host, each),
        })),
      ),
      behind: assignment?.behind ?? [],
      catchingUp: assignment?.inputs.asked ?? false,
      canRetry: assignment?.holdUp?.failed ?? false,
      costUsd: member.costUsd,
      costKnown: member.costUsd > 0 || !member.attempts || capabilitiesOf(runnerOf(mission, agent)).capCost,
      note:
        member.state === 'pending' && record?.halt && pausesMission(record.halt.cause)
          ? `Paused: ${record.halt.text}`
          : (assignment?.holdUp?.text ?? null),
      error: member.error ?? record?.row.error_msg ?? null,
    };
  });
}

function obstacleView(host: MissionHost, launch: Launch, obstacle: Obstacle): ObstacleView {
  const { agentId, complaint, blocks, target, pushTo, onto, others } = obstacle;
  const complete = isMet(host, { agentId, stage: null });
  return {
    agentId,
    text: describeObstacle(obstacle),
    complaint,
    blocks,
    target,
    pushTo,
    onto,
    others,
    failed: obstacle.failed,
    state: complete ? 'open' : isReopenedOn(obstacle, host.assignment(agentId)) ? 'resolving' : 'unfinished',
    branch: approvedBranch(launch, agentId),
  };
}

export function viewOf(host: MissionHost, launches: Launches, launch: Launch, scheduler: Scheduler): MissionView {
  const { id, mission, backend, paidBy, state, notice, pullRequest } = launch;
  return {
    id,
    name: mission.name,
    workspace: shortenHome(mission.workspace),
    workspaceMissing: !fs.existsSync(mission.workspace),
    isTask: launch.isTask,
    backend,
    paidBy,
    state: state === 'paused' || state === 'archiving' ? state : 'running',
    notice,
    pullRequest,
    checked: launch.checked,
    hasApprovedCode: launches.knownApprovals(id).length > 0,
    members: membersOf(host, launches, launch).map((each) => ({
      ...each,
      state: scheduler.isQueued(each.agentId) ? 'queued' : each.state,
      note: scheduler.noteOf(each.agentId) ?? each.note,
    })),
    obstacles: launches.obstacles(id).map((obstacle) => obstacleView(host, launch, obstacle)),
  };
}
