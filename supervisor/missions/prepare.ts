// Gets one agent of a mission ready to work: its assignment, its inputs, and its worktree if it has one.
import fs from 'node:fs';
import path from 'node:path';
import { inOrder } from '../../shared/globs';
import { lastApproved } from '../../shared/mission/approvals';
import { NO_INPUTS, type Assignment, type Worktree } from '../../shared/mission/assignment';
import { dependenciesOf, setupOf, stagesOf } from '../../shared/mission/implied';
import { awaitedBy, lacksInputs } from '../../shared/mission/inputs';
import type { Launch } from '../../shared/mission/launched';
import type { MissionAgent } from '../../shared/mission/schema';
import { dependencyName } from '../../shared/names';
import { withRow } from '../../shared/record-steps';
import { someOf } from '../../shared/text';
import { changeAssignment, placeOf, readAssignment, writeAssignment } from '../../state/assignments';
import { changeRecord } from '../../state/records';
import { shortenHome } from '../../state/settings-file';
import { makeDir } from '../../state/write';
import { adoptLoginEnvironment } from '../../system/environment';
import { copyIncluded } from '../../system/git/ignored-files';
import { hasAncestor, keepObject, workspaceIsGone } from '../../system/git/repository';
import { takeSnapshot } from '../../system/git/snapshot';
import { copySubmodules } from '../../system/git/submodules';
import { clearIndexLock, makeWorktree, moveHead, switchFiles } from '../../system/git/worktrees';
import { runSetUp } from '../../system/processes/set-up';
import { activityLogger } from './activity-log';
import { openApprovedCode, type ApprovedCode } from './combine';
import { giveInputs } from './give-inputs';
import type { MissionHost } from './host';
import { Launches } from './launches';
import { isMet } from './waits';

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
    owns: inOrder(agent.owns ?? []),
    folder: mission.workspace,
    worktree: null,
    blockedBy: waitsFor.length ? waitsFor : ['the launch'],
    inputs: NO_INPUTS,
    behind: [],
    holdUp: null,
  };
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

async function bringToReady(preparation: Preparation): Promise<Assignment> {
  const { host, launches, missionId, agent, signal } = preparation;
  const launch = launches.get(missionId);
  const { mission } = launch;
  await adoptLoginEnvironment();
  if (!fs.existsSync(mission.workspace)) throw new Error(workspaceIsGone(mission.workspace));
  if (readAssignment(host.folder, agent.id)?.missionId !== missionId)
    writeAssignment(host.folder, agent.id, blockedAssignment(launch, agent));
  let assignment = readAssignment(host.folder, agent.id) ?? blockedAssignment(launch, agent);
  const save = (change: Partial<Assignment>): void => {
    assignment = changeAssignment(host.folder, agent.id, change);
    host.changed();
  };
  const openCode = () => openApprovedCode(launches, missionId, signal);
  const give = async () => save(await giveInputs({ host, launches, launch, agent, openCode }, assignment));
  async function finishWorktree(): Promise<void> {
    let { worktree } = assignment;
    if (!worktree) return;
    const code = await openCode();
    const { dir } = placeOf(launch, agent.id);
    const folder = path.resolve(dir, code.repository.prefix);
    if (fs.existsSync(dir)) await clearIndexLock(code.repository, dir);
    else worktree = { ...worktree, next: 'make' };
    while (worktree.next) {
      save({ folder, worktree });
      worktree = { ...worktree, ...(await advanceWorktree(preparation, code, worktree, folder)) };
    }
    save({ worktree });
  }

  if (assignment.blockedBy.length && !assignment.worktree) await give();
  await finishWorktree();
  const record = host.record(agent.id);
  const copyIsGone = assignment.inputs.copy !== null && !fs.existsSync(assignment.inputs.copy);
  const due = record && awaitedBy(assignment, record).every((each) => isMet(host, each));
  if (due && (copyIsGone || lacksInputs(assignment, record))) {
    activityLogger(host, missionId, agent.id)('Bringing in approved work.');
    await give();
    // A process that ended while it waited left a label that says so.
    const stage_label = assignment.stages[record.row.stage - 1]?.label ?? record.row.stage_label;
    await changeRecord(host.folder, agent.id, (now) => (now && !now.gate ? withRow(now, { stage_label }) : now));
    if (assignment.worktree?.next) await finishWorktree();
  }
  save({ blockedBy: [] });
  return assignment;
}

const underWay = new Map<string, Promise<Assignment>>();

/** Call only while the agent has no worker, or is held. One call for an agent waits for another. */
export async function prepare(preparation: Preparation): Promise<Assignment> {
  const key = `${preparation.missionId} ${preparation.agent.id}`;
  while (underWay.has(key)) await underWay.get(key)?.catch(() => {});
  const work = bringToReady(preparation).finally(() => underWay.delete(key));
  underWay.set(key, work);
  return work;
}
