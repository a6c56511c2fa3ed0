// Turns a mission into a launch.
import os from 'node:os';
import path from 'node:path';
import { runnerFor } from '../../adapters/registry';
import { usesWorktrees } from '../../shared/mission/implied';
import { launchName, newLaunch, type Launch } from '../../shared/mission/launched';
import { runnerOfWork, runnersOf } from '../../shared/mission/runners';
import type { Mission } from '../../shared/mission/schema';
import { taskId, withTaskId } from '../../shared/mission/task';
import type { BackendName } from '../../shared/payer';
import { messageOf } from '../../shared/text';
import { placeOf, readAssignment, writeAssignment } from '../../state/assignments';
import { learnProject, savedProjectOf } from '../../state/projects';
import { expandHome } from '../../state/settings-file';
import { newId, removeFile } from '../../state/write';
import { adoptLoginEnvironment } from '../../system/environment';
import {
  currentBranch,
  keepObject,
  openRepository,
  refuseIfUnderWay,
  startingCommit,
} from '../../system/git/repository';
import { isCheckout } from '../../system/git/submodules';
import { inspectMission } from '../../system/mission-file';
import { vacate } from './archive';
import { refuseOtherRepository } from './combine';
import type { MissionHost } from './host';
import { Launches } from './launches';
import { blockedAssignment } from './prepare';

async function repositoryFor(host: MissionHost, launch: Launch): Promise<Launch['repository']> {
  if (!usesWorktrees(launch.mission)) return null;
  const repository = await openRepository(launch.mission.workspace);
  const { git } = repository;
  await refuseIfUnderWay(git);
  const [base, branch] = await Promise.all([startingCommit(repository), currentBranch(git)]);
  const root = path.resolve(expandHome(host.settings().worktreeRoot));
  await keepObject(git, launch.id, base);
  return { base, branch, worktrees: path.join(root, launchName(launch)) };
}

/** The last second that a task's id was made from. Two tasks in one second must still differ. */
let lastSecond = 0;

function freeTaskId(host: MissionHost, launches: Launches, mission: Mission): string {
  for (;;) {
    lastSecond = Math.max(lastSecond + 1, Math.floor(host.clock.now() / 1000));
    const id = taskId(mission, lastSecond);
    if (!launches.holding(id) && !host.current(id) && !host.record(id) && !readAssignment(host.folder, id)) return id;
  }
}

/** Resolves to the launch's id. */
export async function begin(host: MissionHost, launches: Launches, asked: Launch): Promise<string> {
  const request = asked.isTask ? withTaskId(asked, freeTaskId(host, launches, asked.mission)) : asked;
  const { mission } = request;
  await adoptLoginEnvironment();
  if (request.backend) await Promise.all(runnersOf(mission).map((runner) => runnerFor(runner, host.settings())));
  for (const { id } of mission.agents) {
    const other = launches.holding(id);
    if (other)
      throw new Error(`${id} belongs to the mission "${other.mission.name}". Archive that first, or use another id.`);
    const known = host.current(id);
    if (known && !known.hidden && known.row.status !== 'complete')
      throw new Error(`${id} has an unfinished card. Dismiss it first, or use another id.`);
  }
  const repository = await repositoryFor(host, request);
  for (const { id } of mission.agents) await vacate(host, id, path.join(host.folder.archive, `before-${request.id}`));
  const startedAt = host.clock.now();
  launches.save({
    ...request,
    repository,
    state: 'running',
    startedAt,
    historyFrom: host.history().startAt(startedAt),
  });
  for (const agent of mission.agents) writeAssignment(host.folder, agent.id, blockedAssignment(request, agent));
  try {
    learnProject(mission);
    host.problems.withdraw('projects');
  } catch (error) {
    host.problems.notice(`The project was not remembered. ${messageOf(error)}`, { topic: 'projects' });
  }
  return request.id;
}

/** A mission of one, for an agent that was started elsewhere. We do not know which of its stages have gates, so all do. */
export async function adoption(
  host: MissionHost,
  agentId: string,
  workspace: string,
  backend: BackendName,
): Promise<Launch> {
  const { row, kind, since = 0 } = host.current(agentId) ?? {};
  if (!row) throw new Error(`${agentId} is no longer here.`);
  const stages = Array.from({ length: row.total_stages }, (_, at) => ({
    label: (at + 1 === row.stage && row.stage_label.slice(0, 500)) || `Stage ${at + 1}`,
    gate: true,
    run: savedProjectOf(workspace)?.settings.run ?? [],
  }));
  const agents = [
    { id: agentId, domain: row.domain, task: row.task, stages, runner: runnerOfWork(host.record(agentId)) },
  ];
  const { mission, faults } = await inspectMission({ name: `Continuing ${agentId}`, workspace, agents }, os.homedir());
  if (!mission || faults.length) throw new Error(faults.map(({ message }) => message).join(' '));
  if (kind === 'file') {
    // Any record under this id is an earlier agent's.
    removeFile(host.folder.fileOf('agents', agentId));
    await host.writeRow(agentId, row);
  }
  const historyFrom = host.history().startAt(since);
  return { ...newLaunch(newId(), mission, backend, host.clock.now()), adopted: true, historyFrom };
}

/** Follows a workspace that has been moved to `workspace`. */
export async function relocate(host: MissionHost, launches: Launches, missionId: string, workspace: string) {
  const launch = launches.get(missionId);
  if (launch.repository) {
    const repository = await openRepository(workspace);
    await refuseOtherRepository({ launch, repository, approvals: launches.approvals(missionId) });
    const dirs = launch.members.map(({ agentId }) => placeOf(launch, agentId).dir).filter(isCheckout);
    await repository.git.text(['worktree', 'repair', ...dirs]);
  }
  for (const { agentId } of launch.members) {
    const assignment = readAssignment(host.folder, agentId);
    if (assignment && !assignment.worktree) writeAssignment(host.folder, agentId, { ...assignment, folder: workspace });
  }
  launches.change(missionId, { mission: { ...launch.mission, workspace } });
}
