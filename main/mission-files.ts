// The mission form's files. The window knows a file only by an id that stands for the operator's pick.
import { dialog } from 'electron';
import os from 'node:os';
import path from 'node:path';
import type { MissionFile, Reply, Request } from '../shared/ipc';
import { missionNotes } from '../shared/mission/implied';
import { describeFaults, type Mission } from '../shared/mission/schema';
import { isObject } from '../shared/validation';
import { adoptLoginEnvironment } from '../system/environment';
import { describeWorktrees } from '../system/git/worktree-notes';
import { inspectMission, loadMission, writeMission } from '../system/mission-file';
import { pickedFile, rememberFile } from './drafts';

const FILTERS = [{ name: 'Missions', extensions: ['yaml', 'yml', 'json'] }];

type Draft = Request<'checkMission'>;

const remember = (file: string): MissionFile => ({ fileId: rememberFile(file), name: file });

/** A relative workspace goes by the mission's file or, before there is one, by the home folder. */
async function inspect({ mission, fileId }: Draft) {
  await adoptLoginEnvironment();
  const file = pickedFile(fileId);
  return inspectMission(mission, file ? path.dirname(file) : os.homedir());
}

export async function open(): Promise<Reply<'openMission'>> {
  const [file] = (await dialog.showOpenDialog({ filters: FILTERS, properties: ['openFile'] })).filePaths;
  if (!file) return null;
  const { mission, faults, asWritten, notes = [] } = await loadMission(file);
  if (!mission) throw new Error(describeFaults(file, faults));
  return { ...remember(file), mission: { ...mission, workspace: asWritten ?? mission.workspace }, faults, notes };
}

export async function check(draft: Draft): Promise<Reply<'checkMission'>> {
  const { mission, faults } = await inspect(draft);
  return { workspace: mission?.workspace ?? null, faults, notes: mission ? missionNotes(mission) : [] };
}

export async function sound(draft: Draft): Promise<Mission> {
  const { mission, faults } = await inspect(draft);
  if (!mission || faults.length) throw new Error(faults.map(({ message }) => message).join(' '));
  return mission;
}

export async function save(draft: Draft): Promise<Reply<'saveMission'>> {
  const mission = await sound(draft);
  const before = pickedFile(draft.fileId);
  const { canceled, filePath } = await dialog.showSaveDialog({
    filters: FILTERS,
    defaultPath: before ?? 'mission.yaml',
  });
  if (canceled) return null;
  const typed =
    isObject(draft.mission) && before && path.dirname(before) === path.dirname(filePath)
      ? draft.mission.workspace
      : null;
  // A relative workspace stays right only beside the file that it was relative to.
  const workspace = typeof typed === 'string' ? typed : mission.workspace;
  writeMission(filePath, { ...mission, workspace }, before);
  return { ...remember(filePath), workspace };
}

export const describeLaunch = async (draft: Draft, worktreeRoot: string): Promise<string[]> =>
  describeWorktrees(await sound(draft), worktreeRoot);

/** An archived mission, for the form. It is not tied to its file, so saving leaves the archive alone. */
export async function reuse(file: string): Promise<Mission> {
  const { mission, faults } = await loadMission(file);
  if (!mission) throw new Error(describeFaults(file, faults));
  return mission;
}
