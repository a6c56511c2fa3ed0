import path from 'node:path';
import { ASSIGNMENT_FORMAT, type Assignment } from '../shared/mission/assignment';
import type { Launch } from '../shared/mission/launched';
import { keyOf } from '../shared/names';
import { StateFolder } from './folder';
import { readPrivate, writePrivate } from './private-file';
import { expandHome } from './settings-file';

export const readAssignment = (folder: StateFolder, agentId: string): Assignment | null =>
  readPrivate(folder.fileOf('plans', agentId), ASSIGNMENT_FORMAT);

export const writeAssignment = (folder: StateFolder, agentId: string, assignment: Assignment): void =>
  writePrivate(folder.fileOf('plans', agentId), ASSIGNMENT_FORMAT, assignment);

const branchesOfLaunch = ({ id }: Pick<Launch, 'id'>): string => `agenticos/${id}`;

export function worktreesOf({ repository }: Launch): string {
  if (!repository) throw new Error('No agent of this mission has a worktree.');
  return path.resolve(expandHome(repository.worktrees));
}

export const placeOf = (launch: Launch, agentId: string): { dir: string; branch: string } => ({
  dir: path.join(worktreesOf(launch), keyOf(agentId)),
  branch: `${branchesOfLaunch(launch)}/${keyOf(agentId)}`,
});

/** Where an agent's approved work is put for the operator to use by hand. */
export const approvedBranch = (launch: Launch, agentId: string, number = 1): string =>
  `${branchesOfLaunch(launch)}/approved${number > 1 ? `-${number}` : ''}/${keyOf(agentId)}`;

/** One of the branches above, which nothing is ever merged into. */
export const isWorkingBranch = (name: string): boolean => /^agenticos\/[^/]+\/(approved[^/]*\/)?agent-/.test(name);
