import type { Question } from '../adapters/backend';
import { LAUNCH_FORMAT } from '../shared/mission/launched';
import { readAssignment } from '../state/assignments';
import type { StateFolder } from '../state/folder';
import { readPrivate } from '../state/private-file';
import { readRecord } from '../state/records';
import { copyTree } from '../system/git/copy-tree';
import { openRepository } from '../system/git/repository';

/** For a reviewer: the files that an agent's open gate shows, if it shows any. */
export function filesAtGate(folder: StateFolder, agentId: string, signal: AbortSignal): Question['copyFiles'] {
  const tree = readRecord(folder, agentId)?.gate?.snapshot?.tree;
  const missionId = readAssignment(folder, agentId)?.missionId;
  const workspace = missionId && readPrivate(folder.mission(missionId), LAUNCH_FORMAT)?.mission.workspace;
  if (!tree || !workspace) return undefined;
  return async (dir) => copyTree((await openRepository(workspace, signal)).git, tree, dir);
}
