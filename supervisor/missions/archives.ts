// The archived missions of a state folder.
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import { format } from '../../shared/format';
import type { ArchiveView } from '../../shared/mission/views';
import { keyOf } from '../../shared/names';
import { StateFolder } from '../../state/folder';
import { peekPrivate } from '../../state/private-file';
import { namesIn, unlessMissing } from '../../state/read';
import { shortenHome } from '../../state/settings-file';
import { adoptLoginEnvironment } from '../../system/environment';
import { openRepository } from '../../system/git/repository';
import { isCheckout } from '../../system/git/submodules';
import { removeWorktree } from '../../system/git/worktrees';

const archiveSchema = z.object({
  name: z.string(),
  workspace: z.string(),
  startedAt: z.number(),
  worktrees: z.array(
    z.object({
      agentId: z.string(),
      dir: z.string(),
      branch: z.string(),
      why: z.enum(['unapproved', 'unlanded', 'unchecked']),
    }),
  ),
  branches: z.array(z.string()),
});
export type Archive = z.infer<typeof archiveSchema>;
export const ARCHIVE_FORMAT = format(archiveSchema);

export const ARCHIVE_FILE = 'archive.json';
export const MISSION_FILE = 'mission.yaml';

export const WHY_KEPT: Record<Archive['worktrees'][number]['why'], string> = {
  unapproved: 'it has changes that were never approved',
  unlanded: 'its approved code has not been merged',
  unchecked: 'it may hold work that has not been merged',
};

/** Format 1 wrote these facts only into the README. */
function fromReadme(dir: string): Archive | null {
  const text = unlessMissing(() => fs.readFileSync(path.join(dir, 'README.md'), 'utf8')) ?? '';
  const [, name, workspace = '', started = ''] = /^`{3,}text\n([^]*?)\n(.*)\n(\d{4}\S+Z) to /m.exec(text) ?? [];
  if (!name) return null;
  const worktrees = [...text.matchAll(/^(agenticos\/[\w-]+\/(\S+)) in (.+)$/gm)].map(
    ([, branch = '', agentId = '', place = '']) => ({ agentId, dir: place, branch, why: 'unchecked' }) as const,
  );
  return { name, workspace, startedAt: Date.parse(started), worktrees, branches: [] };
}

const readArchive = (dir: string): Archive | null =>
  peekPrivate(path.join(dir, ARCHIVE_FILE), ARCHIVE_FORMAT) ?? fromReadme(dir);

/** `id` comes from the window, so it must name a folder that is listed. */
function archiveDir(folder: StateFolder, id: string): string {
  if (!namesIn(folder.archive).includes(id)) throw new Error('That archive is no longer there.');
  return path.join(folder.archive, id);
}

export function locateArchive(folder: StateFolder, id: string): { dir: string; missionFile: string } {
  const dir = archiveDir(folder, id);
  return { dir, missionFile: path.join(dir, MISSION_FILE) };
}

/** Newest first. */
export function listArchives(folder: StateFolder): ArchiveView[] {
  const views = namesIn(folder.archive).flatMap((id) => {
    const dir = path.join(folder.archive, id);
    const archive = fs.existsSync(path.join(dir, MISSION_FILE)) && readArchive(dir);
    if (!archive) return [];
    const worktrees = archive.worktrees
      .filter((kept) => fs.existsSync(kept.dir))
      .map(({ agentId, dir: place, why }) => ({ agentId, dir: shortenHome(place), why: WHY_KEPT[why] }));
    return { ...archive, id, workspace: shortenHome(archive.workspace), worktrees };
  });
  return views.toSorted((a, b) => b.startedAt - a.startedAt);
}

export async function removeKeptWorktree(folder: StateFolder, id: string, agentId: string): Promise<string> {
  const archive = readArchive(archiveDir(folder, id));
  const kept = archive?.worktrees.find((each) => each.agentId === agentId);
  if (!archive || !kept || !fs.existsSync(kept.dir)) throw new Error('That worktree is no longer there.');
  // The archive is a file that others can edit, so it is not enough that it names the folder.
  if (path.basename(kept.dir) !== keyOf(agentId) || !isCheckout(kept.dir))
    throw new Error(`${kept.dir} is not a worktree of ${agentId}, so it was left alone.`);
  await adoptLoginEnvironment();
  const repository = await openRepository(archive.workspace).catch(() => null);
  if (repository) await removeWorktree(repository.git, kept.dir);
  else await fs.promises.rm(kept.dir, { recursive: true, force: true, maxRetries: 5 });
  return `Removed ${shortenHome(kept.dir)}. Its branches are still in the repository.`;
}
