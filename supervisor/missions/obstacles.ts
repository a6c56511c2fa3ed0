// Records obstacles, and the two ways of settling one.
import fs from 'node:fs';
import { isOwned } from '../../shared/globs';
import { idsOf, lastApproved, seriesOf } from '../../shared/mission/approvals';
import type { Assignment, Worktree } from '../../shared/mission/assignment';
import { reopeningNote } from '../../shared/mission/brief';
import { setupOf } from '../../shared/mission/implied';
import type { Obstacle } from '../../shared/mission/obstacles';
import { reopen } from '../../shared/record-steps';
import { approvedBranch, changeAssignment, placeOf, readAssignment } from '../../state/assignments';
import { changeRecord } from '../../state/records';
import { keepObject, type Repository } from '../../system/git/repository';
import { takeSnapshot } from '../../system/git/snapshot';
import { applyChange, filesWithMarkers, type TreeChange } from '../../system/git/trees';
import { putOnBranch, type ApprovedCode } from './combine';
import type { MissionHost } from './host';
import { Launches } from './launches';
import { checkedResolution } from './own-resolution';

/** An agent has one obstacle at a time: the latest. */
export async function recordObstacle(launches: Launches, code: ApprovedCode, found: Obstacle): Promise<void> {
  const { launch, repository, approvals } = code;
  await keepObject(repository.git, launch.id, found.onto);
  const [series] = seriesOf(approvals, ({ id }) => found.approvals.includes(id));
  if (series) await putOnBranch(code, series, approvedBranch(launch, found.agentId));
  const before = launches.obstacles(launch.id);
  const earlier = before.find(({ agentId }) => agentId === found.agentId);
  const blocks = [...new Set([...(earlier?.blocks ?? []), ...found.blocks])];
  launches.change(launch.id, { obstacles: [...before.filter((each) => each !== earlier), { ...found, blocks }] });
}

function obstacleOf(launches: Launches, missionId: string, agentId: string): Obstacle {
  const obstacle = launches.obstacles(missionId).find((each) => each.agentId === agentId);
  if (!obstacle) throw new Error(`Nothing stands in the way of ${agentId} any more.`);
  return obstacle;
}

export const isReopenedOn = ({ approvals }: Obstacle, assignment: Assignment | null): boolean =>
  approvals.some((id) => assignment?.worktree?.replaces.includes(id));

/** Applies an agent's changes in turn, leaving conflicts in the files for it to resolve. */
export async function reapply({ launch, repository: { git } }: ApprovedCode, onto: string, changes: TreeChange[]) {
  let start = onto;
  const files = new Set<string>();
  for (const change of changes) {
    const applied = await applyChange(git, start, change.from, change.to);
    start = applied.tree;
    for (const file of applied.conflicts) files.add(file);
  }
  const own = changes.at(-1)?.to ?? onto;
  for (const each of [start, own]) await keepObject(git, launch.id, each);
  const marked = await filesWithMarkers(git, start, [...files]);
  return { start, conflicts: { marked, unmarked: [...files].filter((file) => !marked.includes(file)), own } };
}

/** Another agent may have moved a file that this one changed. */
export function owningConflicts(owns: string[], { prefix }: Repository, conflicts: string[]): string[] {
  const files = conflicts.filter((file) => file.startsWith(prefix)).map((file) => file.slice(prefix.length));
  return owns.length ? [...owns, ...files.filter((file) => !isOwned(owns, file))] : [];
}

/** The agent's work that `onto` lacks, applied to it, with whatever it has changed since its last gate. */
async function reapplied(code: ApprovedCode, { agentId, onto, holds }: Obstacle, worktree: Worktree) {
  const { launch, repository, approvals } = code;
  const series = seriesOf(approvals, (each) => each.agentId === agentId && !holds.includes(each.id));
  const changes: TreeChange[] = [...series];
  const { dir } = placeOf(launch, agentId);
  const from = lastApproved(approvals, agentId, worktree);
  if (from && fs.existsSync(dir))
    changes.push({ from, to: (await takeSnapshot(repository, dir, from, worktree)).tree });

  return { ...(await reapply(code, onto, changes)), replaces: idsOf(series) };
}

/** Moves a complete agent onto the code that its work clashed with. What it makes of that comes back as a gate. */
export async function reopenOnObstacle(host: MissionHost, launches: Launches, code: ApprovedCode, agentId: string) {
  const { launch, repository } = code;
  const obstacle = obstacleOf(launches, launch.id, agentId);
  const assignment = readAssignment(host.folder, agentId);
  const complete = host.current(agentId)?.row.status === 'complete';
  if (!assignment?.worktree || !complete)
    throw new Error(`${agentId} must finish its stages before it can resolve this.`);

  // After a crash halfway, the assignment may be written and the record not.
  if (!isReopenedOn(obstacle, assignment)) {
    const { start, conflicts, replaces } = await reapplied(code, obstacle, assignment.worktree);
    changeAssignment(host.folder, agentId, {
      owns: owningConflicts(assignment.owns, repository, [...conflicts.marked, ...conflicts.unmarked]),
      worktree: {
        ...assignment.worktree,
        base: obstacle.onto,
        builtOn: obstacle.holds,
        replaces,
        reopened: reopeningNote(obstacle, conflicts, setupOf(launch.mission)),
        start,
        next: 'switch',
      },
    });
  }
  const answering = obstacle.failed ? 'Mending a failed check' : 'Answering a commit hook';
  const label = obstacle.complaint === null ? 'Resolving a conflict' : answering;
  await changeRecord(host.folder, agentId, (record) => record && reopen(record, label));
}

/** Counts a branch as having this work, for as long as the operator's commit is in it. */
export async function settleByHand(launches: Launches, code: ApprovedCode, agentId: string) {
  const { launch } = code;
  const obstacle = obstacleOf(launches, launch.id, agentId);
  const { branch, commit } = await checkedResolution(code, obstacle);
  const { obstacles, settled } = launches.get(launch.id);
  const notice = `You resolved the work of ${agentId} by hand, in ${branch}.`;
  launches.change(launch.id, {
    obstacles: obstacles.filter((each) => each.agentId !== agentId),
    settled: [...settled, { commit, approvals: obstacle.approvals }],
    notice,
  });
  return notice;
}
