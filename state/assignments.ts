import path from 'node:path';
import { ASSIGNMENT_FORMAT, type Assignment } from '../shared/mission/assignment';
import type { HandedOver } from '../shared/mission/brief';
import type { Launch } from '../shared/mission/launched';
import { keyOf, stageRef } from '../shared/names';
import { StateFolder } from './folder';
import { readOutput, resolveRef } from './outputs';
import { readPrivate, writePrivate } from './private-file';
import { stampOf } from './read';
import { expandHome } from './settings-file';

export const readAssignment = (folder: StateFolder, agentId: string): Assignment | null =>
  readPrivate(folder.fileOf('plans', agentId), ASSIGNMENT_FORMAT);

export const writeAssignment = (folder: StateFolder, agentId: string, assignment: Assignment): void =>
  writePrivate(folder.fileOf('plans', agentId), ASSIGNMENT_FORMAT, assignment);

/** Only the app writes assignments, so nothing comes between the read and the write. */
export function changeAssignment(folder: StateFolder, agentId: string, change: Partial<Assignment>): Assignment {
  const stored = readAssignment(folder, agentId);
  if (!stored) throw new Error(`${agentId} is no longer in a mission.`);
  writeAssignment(folder, agentId, { ...stored, ...change });
  return { ...stored, ...change };
}

/** Each agent's outputs up to a stage. The latest stages get the `room` first; the rest are only named. */
export function outputsOf(folder: StateFolder, work: Assignment['inputs']['brought'], room: number): HandedOver[] {
  return work.flatMap(({ agentId, stage: upTo }) => {
    const found: HandedOver[] = [];
    for (let stage = upTo; stage >= 1; stage--) {
      const ref = stageRef(agentId, stage);
      const file = resolveRef(folder, ref);
      if (!stampOf(file)) continue;
      const { text } = readOutput(folder, ref);
      const fits = text.length <= room;
      if (fits) room -= text.length;
      found.unshift({ title: `${agentId}, stage ${stage}`, file, text: fits ? text : null });
    }
    return found;
  });
}

const branchesOfLaunch = ({ id }: Pick<Launch, 'id'>): string => `agenticos/${id}`;

export function worktreesOf({ repository }: Launch): string {
  if (!repository) throw new Error('No agent of this mission has a worktree.');
  return path.resolve(expandHome(repository.worktrees));
}

export const placeOf = (launch: Launch, agentId: string): { dir: string; branch: string } => ({
  dir: path.join(worktreesOf(launch), keyOf(agentId)),
  branch: `${branchesOfLaunch(launch)}/${keyOf(agentId)}`,
});

/** Where an agent with no worktree reads the approved code of others. */
export const copyPlaceOf = (launch: Launch, agentId: string): string =>
  path.join(worktreesOf(launch), `copy-for-${keyOf(agentId)}`);

/** Where an agent's approved work is put for the operator to use by hand. */
export const approvedBranch = (launch: Launch, agentId: string, number = 1): string =>
  `${branchesOfLaunch(launch)}/approved${number > 1 ? `-${number}` : ''}/${keyOf(agentId)}`;

/** Commit hooks run on this for a moment. It starts as the target's name does, since hooks may read a prefix or a ticket from that. */
export const landingBranch = ({ id }: Launch, target: string, attempt: string): string =>
  `${target}-agenticos-landing-${id}-${attempt}`;

/** One of the branches above, which nothing is ever merged into. */
export const isWorkingBranch = (name: string): boolean =>
  /^agenticos\/[^/]+\/(approved[^/]*\/)?agent-|-agenticos-landing-/.test(name);
