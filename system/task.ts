// Makes a task into a sound mission, for the window and the CLI alike.
import fs from 'node:fs';
import path from 'node:path';
import type { Mission } from '../shared/mission/schema';
import { missionOfTask, type Task } from '../shared/mission/task';
import { isInRepository } from '../state/projects';
import { realPath } from '../state/read';
import { expandHome } from '../state/settings-file';
import { commitAt, openRepository } from './git/repository';
import { inspectMission } from './mission-file';

export function folderAsTyped(typed: string): string {
  // Explorer's "Copy as path" adds the quotes.
  const folder = expandHome(typed.trim().replace(/^"(.*)"$/, '$1'));
  if (!folder) throw new Error("Choose the project's folder.");
  if (!path.isAbsolute(folder)) throw new Error("Give the full path of the project's folder.");
  if (!fs.existsSync(folder) || !fs.statSync(folder).isDirectory())
    throw new Error(`${folder} is not a folder that exists.`);
  return realPath(folder);
}

/** Null if it can have one. A repository that git refuses is an error, and no reason to edit the user's own files. */
async function whyNoWorktree(folder: string): Promise<string | null> {
  if (!isInRepository(folder)) return 'This folder is not in a git repository';
  const { git, prefix } = await openRepository(folder);
  if (!(await commitAt(git, 'HEAD'))) return 'This repository has no commit yet';
  const committed = !prefix || (await git.find(['rev-parse', '--verify', '-q', `HEAD:${prefix}`]));
  return committed ? null : 'Nothing in this folder is committed';
}

export interface PlannedTask {
  mission: Mission;
  /** Says why it has no worktree, if it has none. */
  inPlace: string | null;
}

export async function planTask(task: Task): Promise<PlannedTask> {
  const folder = folderAsTyped(task.folder);
  const why = await whyNoWorktree(folder);
  const { mission, faults } = await inspectMission(missionOfTask({ ...task, folder }, !why), folder);
  if (!mission || faults.length) throw new Error(faults.map(({ message }) => message).join(' '));
  return { mission, inPlace: why && `${why}, so the agent edits your files directly, and there is nothing to merge.` };
}
