import fs from 'node:fs';
import path from 'node:path';
import { removeIfMerged } from '../../system/git';
import { writeMission } from '../../system/mission-file';
import type { Run } from '../../shared/mission/run';
import { keyOf } from '../../shared/names';
import { dollars, fenced, timestamp } from '../../shared/text';
import { ownDir } from '../../state/folder';
import { moveOutputs } from '../../state/outputs';
import { unlessMissing } from '../../state/read';
import { writeAtomic } from '../../state/write';
import { exportHistory } from '../history-export';
import { researcherId } from '../supervisor/jobs';
import type { Supervisor } from '../supervisor/supervisor';
import { logOf, worktreeOf } from './seats';
import { viewOf } from './views';

/** Frees an id: its card, row and private files go, and its outputs move to `destination`. */
export async function vacate(supervisor: Supervisor, agentId: string, destination: string): Promise<void> {
  const { folder, observer } = supervisor;
  moveOutputs(folder, agentId, destination);
  await supervisor.remove(agentId);
  if (supervisor.board.card(researcherId(agentId))) await supervisor.remove(researcherId(agentId));
  for (const kind of ['agents', 'activity', 'plans'] as const) fs.rmSync(folder.fileOf(kind, agentId), { force: true });
  observer.touch(null);
}

function summary(supervisor: Supervisor, run: Run, kept: string[]): string {
  const { seats } = viewOf(supervisor, run);
  const lines = seats.map(
    (seat) => `| ${seat.agentId} | ${seat.state} | ${seat.stage} of ${seat.totalStages} | ${dollars(seat.costUsd)} |`,
  );
  const total = dollars(seats.reduce((sum, { costUsd }) => sum + costUsd, 0));
  return `${[
    '# Mission archive',
    fenced(`${run.mission.name}\n${run.mission.workspace}\n${timestamp(run.startedAt)} to ${timestamp(Date.now())}`),
    ['| Agent | State | Stage | Cost |', '| --- | --- | --- | --- |', ...lines, `| Total | | | ${total} |`].join('\n'),
    ...(kept.length
      ? ['These worktrees hold work that is not merged, or ignored files, so they were kept:', fenced(kept.join('\n'))]
      : []),
    '`mission.yaml` is the plan. `decisions.md` and `decisions.json` hold every gate with its content, verdict and decision. The other files are the outputs and activity logs.',
  ].join('\n\n')}\n`;
}

/** Writes the archive first and clears the cards last, so that a failure loses nothing and it can be run again. */
export async function archive(supervisor: Supervisor, run: Run): Promise<string> {
  const { folder, ledger } = supervisor;
  const slug = run.mission.name
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .slice(0, 40);
  const dir = path.join(folder.archive, `${timestamp(run.startedAt).slice(0, 10)}-${slug}-${run.id.split('-')[0]}`);
  ownDir(folder.archive);
  const keys = new Set(run.seats.map(({ agentId }) => keyOf(agentId)));
  writeMission(path.join(dir, 'mission.yaml'), run.mission);
  ledger.save();
  for (const format of ['md', 'json'] as const) {
    const only = { since: run.adopted ? 0 : run.startedAt, keys };
    await exportHistory(
      ledger.history,
      path.join(dir, `decisions.${format}`),
      { format, query: '', deep: false },
      only,
    );
  }

  const kept: string[] = [];
  for (const { agentId } of run.seats) {
    unlessMissing(() => fs.copyFileSync(logOf(supervisor, run, agentId), path.join(dir, `${keyOf(agentId)}.log`)));
    const { dir: worktree, branch } = worktreeOf(run, agentId);
    if (fs.existsSync(worktree) && !(await removeIfMerged(run.mission.workspace, worktree, branch)))
      kept.push(`${branch} in ${worktree}`);
  }
  writeAtomic(path.join(dir, 'README.md'), summary(supervisor, run, kept));
  for (const { agentId } of run.seats) await vacate(supervisor, agentId, dir);
  return `Archived in ${dir}.${kept.length ? ` Unmerged work was kept: ${kept.join('; ')}.` : ''}`;
}
