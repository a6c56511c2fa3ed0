// Gets one agent of a mission ready to start: its assignment, and its worktree if it has one.
import fs from 'node:fs';
import path from 'node:path';
import { lastApproved, neededFor } from '../../shared/mission/approvals';
import { newWorktree, type Assignment, type Worktree } from '../../shared/mission/assignment';
import { dependenciesOf, hasWorktree, setupOf, stagesOf } from '../../shared/mission/implied';
import type { Launch } from '../../shared/mission/launched';
import { describeObstacle } from '../../shared/mission/obstacles';
import type { MissionAgent } from '../../shared/mission/schema';
import { dependencyName } from '../../shared/names';
import { someOf } from '../../shared/text';
import { placeOf, readAssignment, writeAssignment } from '../../state/assignments';
import { shortenHome } from '../../state/settings-file';
import { makeDir } from '../../state/write';
import { adoptLoginEnvironment } from '../../system/environment';
import { copyIncluded } from '../../system/git/ignored-files';
import { commitAt, hasAncestor, keepObject, workspaceIsGone } from '../../system/git/repository';
import { takeSnapshot } from '../../system/git/snapshot';
import { copySubmodules } from '../../system/git/submodules';
import { clearIndexLock, makeWorktree, moveHead, switchFiles } from '../../system/git/worktrees';
import { runSetUp } from '../../system/processes/set-up';
import { activityLogger } from './activity-log';
import { combine, keptCommit, landedIn, openApprovedCode, type ApprovedCode } from './combine';
import type { MissionHost } from './host';
import { Launches } from './launches';
import { recordObstacle } from './obstacles';

/** The work that an agent starts from conflicts. The obstacle is recorded, and the agent waits for it. */
export class StartConflict extends Error {}

export function blockedAssignment({ id, mission }: Launch, agent: MissionAgent): Assignment {
  const waitsFor = dependenciesOf(agent).map(dependencyName);
  return {
    missionId: id,
    mission: mission.name,
    goal: mission.goal ?? '',
    domain: agent.domain,
    role: agent.role ?? '',
    task: agent.task,
    stages: stagesOf(mission, agent),
    owns: agent.owns ?? [],
    folder: mission.workspace,
    worktree: null,
    blockedBy: waitsFor.length ? waitsFor : ['the launch'],
  };
}

/** The launch commit with the approved code of its dependencies. Where those conflict, a branch on which that is settled. */
async function startingPoint(launches: Launches, code: ApprovedCode, agent: MissionAgent, base: string) {
  const { launch, repository, approvals } = code;
  const needed = neededFor(approvals, dependenciesOf(agent));
  const apply = (onto: string, landed: Set<string>) =>
    combine(code, { onto, landed, wanted: ({ id }) => needed.has(id), byGate: false });
  const plain = await apply(base, new Set());
  const [conflict] = plain.conflicts;
  if (!conflict) return newWorktree(await keptCommit(code, base, plain), plain.holds);

  // Work that was reworked on a branch's newer code may fit only there.
  const reworkedOn = approvals.filter(({ id, replaces }) => needed.has(id) && replaces.length).map((each) => each.base);
  const launchBranch = launch.repository?.branch;
  for (const name of ['HEAD', ...(launchBranch ? [`refs/heads/${launchBranch}`] : []), ...reworkedOn]) {
    const tip = await commitAt(repository.git, name);
    const builtOn = approvals.flatMap((each) => (each.base === tip ? each.builtOn : []));
    const there = tip && (await apply(tip, new Set([...builtOn, ...(await landedIn(code, [tip]))])));
    if (there && !there.conflicts.length) return newWorktree(await keptCommit(code, tip, there), there.holds);
  }
  const onto = await keptCommit(code, base, plain);
  const obstacle = { ...conflict, onto, holds: plain.holds, target: null, pushTo: null, blocks: [agent.id] };
  await recordObstacle(launches, code, obstacle);
  throw new StartConflict(describeObstacle(obstacle));
}

export interface Preparation {
  host: MissionHost;
  launches: Launches;
  missionId: string;
  agent: MissionAgent;
  signal: AbortSignal;
}

/** Does the worktree's next step. Each can be done again after a kill. */
async function advanceWorktree(
  { host, agent, signal }: Preparation,
  code: ApprovedCode,
  worktree: Worktree,
  cwd: string,
) {
  const { launch, repository, approvals } = code;
  const place = placeOf(launch, agent.id);
  const git = repository.git.with({ dir: place.dir });
  const log = activityLogger(host, launch.id, agent.id);
  const files =
    host.record(agent.id)?.gate?.snapshot?.tree ?? lastApproved(approvals, agent.id, worktree) ?? worktree.start;
  const switchFrom = async (from: string): Promise<void> => {
    if (!(await hasAncestor(git, 'HEAD', worktree.base))) await moveHead(git, place.branch, worktree.base);
    if (from !== files) await switchFiles(git, from, files);
    await copySubmodules(repository.git.dir, git);
  };

  if (worktree.next === 'make') {
    log(`Making the worktree ${shortenHome(place.dir)}.`);
    await makeWorktree(repository.git, place, worktree.base);
    await switchFrom(await git.text(['rev-parse', 'HEAD']));
    const copied = await copyIncluded(repository.git, place.dir);
    if (copied.length) log(`Copied in ${someOf(copied)}.`);
    makeDir(cwd);
    return { copied, next: 'set-up' } as const;
  }
  if (worktree.next === 'switch') {
    await switchFrom((await takeSnapshot(repository, place.dir, worktree.base, worktree)).tree);
    return { next: null };
  }
  const commands = setupOf(launch.mission);
  // Conflict markers could fail any set-up, so a reopened agent is told the commands instead.
  if (!commands.length || worktree.reopened) return { next: null };
  await runSetUp({ commands, cwd, signal, log });
  const { tree: after, changes } = await takeSnapshot(repository, place.dir, files, { ...worktree, setup: null });
  if (changes.length) await keepObject(repository.git, launch.id, after);
  return { next: null, setup: changes.length ? { before: files, after } : null };
}

/** Call only while the agent has no worker. */
export async function prepare(preparation: Preparation): Promise<Assignment> {
  const { host, launches, missionId, agent, signal } = preparation;
  const launch = launches.get(missionId);
  await adoptLoginEnvironment();
  if (!fs.existsSync(launch.mission.workspace)) throw new Error(workspaceIsGone(launch.mission.workspace));
  const written = readAssignment(host.folder, agent.id);
  let assignment = written?.missionId === missionId ? written : blockedAssignment(launch, agent);
  const save = (change: Partial<Assignment>): void => {
    writeAssignment(host.folder, agent.id, (assignment = { ...assignment, ...change }));
    host.changed();
  };

  if (launch.repository && hasWorktree(launch.mission, agent)) {
    const code = await openApprovedCode(launches, missionId, signal);
    const { dir } = placeOf(launch, agent.id);
    const folder = path.resolve(dir, code.repository.prefix);
    let worktree = assignment.worktree ?? (await startingPoint(launches, code, agent, launch.repository.base));
    if (fs.existsSync(dir)) await clearIndexLock(code.repository, dir);
    else worktree = { ...worktree, next: 'make' };
    while (worktree.next) {
      save({ folder, worktree });
      worktree = { ...worktree, ...(await advanceWorktree(preparation, code, worktree, folder)) };
    }
    assignment = { ...assignment, worktree };
  }
  save({ blockedBy: [] });
  return assignment;
}
