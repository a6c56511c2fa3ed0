// Archives a mission. Every step can be done again, and the mission goes last, so a kill halfway loses nothing.
import fs from 'node:fs';
import path from 'node:path';
import { LIMITS } from '../../shared/limits';
import { launchName, type Launch } from '../../shared/mission/launched';
import type { MemberView } from '../../shared/mission/views';
import { keyOf } from '../../shared/names';
import { costWords } from '../../shared/mission/runners';
import { fenced, timestamp } from '../../shared/text';
import { exportCopies } from '../../state/attachments/export';
import { filesListedIn } from '../../state/attachments/store';
import { ownDir } from '../../state/folder';
import { exportEntries, attachmentsBeside } from '../../state/history-export';
import { journalFile } from '../../state/journal';
import { moveOutputs } from '../../state/outputs';
import { peekPrivate, writePrivate } from '../../state/private-file';
import { namesIn, readNamedFile, unlessMissing } from '../../state/read';
import { findSecrets, maskSecrets } from '../../state/secrets';
import { removeFile, writeAtomic } from '../../state/write';
import { releaseObjects } from '../../system/git/repository';
import { writeMission } from '../../system/mission-file';
import { activityFile } from './activity-log';
import { ARCHIVE_FILE, ARCHIVE_FORMAT, MISSION_FILE, WHY_KEPT } from './archives';
import { openApprovedCode, OtherRepository, type ApprovedCode } from './combine';
import type { MissionHost } from './host';
import { Launches } from './launches';
import { retireWorktrees, type Kept } from './retire-worktrees';
import { startTopic } from './scheduler';
import { membersOf } from './views';

/** Frees an id: its card, row and private files go, and its outputs move to `destination`. */
export async function vacate(host: MissionHost, agentId: string, destination: string): Promise<void> {
  moveOutputs(host.folder, agentId, destination);
  await host.remove(agentId);
  host.problems.withdraw(startTopic(agentId));
  for (const kind of ['agents', 'activity', 'plans'] as const) removeFile(host.folder.fileOf(kind, agentId));
  removeFile(journalFile(host.folder, agentId));
  host.changed();
}

function keptWords({ worktrees, branches }: Kept): string[] {
  return [
    ...worktrees.map(({ dir, why }) => `${dir}: ${WHY_KEPT[why]}`),
    ...branches.map((branch) => `the branch ${branch}: approved code`),
  ];
}

function summary(launch: Launch, members: MemberView[], kept: Kept, now: number): string {
  const lines = members.map(
    ({ agentId, state, stage, totalStages, ...cost }) =>
      `| ${agentId} | ${state} | ${stage} of ${totalStages} | ${costWords([cost])} |`,
  );
  const total = costWords(members);
  const { name, workspace } = launch.mission;
  return `${[
    '# Mission archive',
    fenced(`${name}\n${workspace}\n${timestamp(launch.startedAt)} to ${timestamp(now)}`),
    ['| Agent | State | Stage | Cost |', '| --- | --- | --- | --- |', ...lines, `| Total | | | ${total} |`].join('\n'),
    ...(keptWords(kept).length ? ['Unmerged work was kept:', fenced(keptWords(kept).join('\n'))] : []),
    '`mission.yaml` is the plan. `decisions.md` and `decisions.json` hold every gate with its content, evidence, verdict and decision, and the checks of each landing. `decisions-attachments` has the attachments, if there were any. The other files are the outputs and activity logs.',
  ].join('\n\n')}\n`;
}

async function writeRecords(host: MissionHost, launch: Launch, dir: string): Promise<void> {
  writeMission(path.join(dir, MISSION_FILE), launch.mission);
  const history = host.history();
  const keys = new Set(launch.members.map(({ agentId }) => keyOf(agentId)));
  const pages = (await history.entriesOf(keys, launch.historyFrom)).map((entry) => [entry]);
  for (const format of ['md', 'json'] as const)
    await exportEntries(history, path.join(dir, `decisions.${format}`), format, pages);
  for (const { agentId } of launch.members) {
    const log = activityFile(host.folder, launch.id, agentId);
    unlessMissing(() => fs.copyFileSync(log, path.join(dir, path.basename(log))));
  }
}

/** An archive is made to be kept and passed on. */
function maskOutputs(dir: string): void {
  for (const name of namesIn(dir).filter((each) => each.startsWith('agent-'))) {
    const text = readNamedFile(path.join(dir, name), LIMITS.privateBytes);
    const secrets = findSecrets(text);
    if (secrets.length) writeAtomic(path.join(dir, name), maskSecrets(text, secrets));
  }
}

/** A repository that is gone keeps its worktrees, and its refs wherever it went. */
async function codeIfThere(launches: Launches, { id, mission, repository }: Launch): Promise<ApprovedCode | null> {
  if (!repository || !fs.existsSync(mission.workspace)) return null;
  return openApprovedCode(launches, id).catch((error: unknown) => {
    if (error instanceof OtherRepository) return null;
    throw error;
  });
}

export async function archive(host: MissionHost, launches: Launches, missionId: string): Promise<string> {
  const launch = launches.get(missionId);
  const { name, workspace } = launch.mission;
  const dir = path.join(host.folder.archive, `${timestamp(launch.startedAt).slice(0, 10)}-${launchName(launch)}`);
  const code = await codeIfThere(launches, launch);
  ownDir(host.folder.archive);
  await writeRecords(host, launch, dir);

  // An earlier try may have cleared the assignments, without which a worktree cannot be judged again.
  const earlier = peekPrivate(path.join(dir, ARCHIVE_FILE), ARCHIVE_FORMAT);
  const kept = await retireWorktrees(host, launch, code);
  if (!earlier)
    writeAtomic(
      path.join(dir, 'README.md'),
      summary(launch, membersOf(host, launches, launch), kept, host.clock.now()),
    );
  writePrivate(path.join(dir, ARCHIVE_FILE), ARCHIVE_FORMAT, { name, workspace, startedAt: launch.startedAt, ...kept });

  for (const { agentId } of launch.members) await vacate(host, agentId, dir);
  // Stages that had no gate are in no decision.
  await exportCopies(host.folder, filesListedIn(dir), attachmentsBeside(path.join(dir, 'decisions.md')));
  maskOutputs(dir);
  launches.remove(missionId);
  if (code) await releaseObjects(code.repository.git, missionId);
  const anyKept = kept.worktrees.length + kept.branches.length > 0;
  return `Archived.${anyKept ? ' Unmerged work was kept, and is listed under Archives.' : ''}`;
}
