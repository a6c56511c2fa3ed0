// Who may take up the work under an id. An approval must never reach an agent that it was not meant for.
import type { Assignment } from '../../shared/mission/assignment';
import { MEMBERS_FORMAT } from '../../shared/mission/members';
import { isSafeId, keyOf } from '../../shared/names';
import type { AgentRecord, Owner } from '../../shared/records';
import { slugOf } from '../../shared/text';
import { readAssignment } from '../../state/assignments';
import { StateFolder } from '../../state/folder';
import { holdOn, type Hold } from '../../state/holds';
import { peekPrivate } from '../../state/private-file';
import { isAlive } from '../../state/processes';
import { isInProject } from '../../state/project';
import { readAgent } from '../../state/records';
import { newId } from '../../state/write';

interface Claimant {
  folder: StateFolder;
  self: Owner;
}

const MOST_TRIES = 1000;

/** An id like `wanted` that no agent or mission has. */
export function freeId(folder: StateFolder, wanted: string): string {
  const [, stem = '', digits = ''] = /^(.*?)(\d{0,6})$/.exec(wanted.slice(0, 50)) ?? [];
  const numbered = (count: number): string =>
    digits ? stem + String(Number(digits) + count).padStart(digits.length, '0') : `${stem}-${count + 1}`;
  for (let count = 0; count < MOST_TRIES; count++) {
    const id = count ? numbered(count) : wanted;
    if (isSafeId(id) && !readAgent(folder, id) && !readAssignment(folder, id)) return id;
  }
  return `agent-${newId()}`;
}

export const idFromTask = (folder: StateFolder, task: string): string =>
  freeId(folder, /[\p{L}\p{N}]/u.test(task) ? slugOf(task).split('-').slice(0, 4).join('-') : 'agent');

const isWorkerOf = (agentId: string): boolean => keyOf(process.env.AGENTICOS_AGENT_ID ?? '') === keyOf(agentId);

const forNewWork = (folder: StateFolder, agentId: string): string =>
  `For new work, call start with the id ${freeId(folder, agentId)}.`;

/** The session that has the work may change folder as it likes. */
function hasIt({ owner }: AgentRecord, self: Owner): boolean {
  if (!owner) return false;
  return owner.session
    ? owner.session === self.session
    : owner.process.pid === self.process.pid && isAlive(owner.process);
}

function checkProject({ folder, self }: Claimant, agentId: string, project: string | null): void {
  if (project === null || isInProject(project, self.cwd)) return;
  throw new Error(
    `${agentId} is at work in another project, ${project}. If you are that agent, run this from there. ${forNewWork(folder, agentId)}`,
  );
}

/** A mission's agent is its worker's, until the operator takes it to a terminal. */
function checkMission(context: Claimant, agentId: string, assignment: Assignment): void {
  const { folder, self } = context;
  const launch = peekPrivate(folder.mission(assignment.missionId), MEMBERS_FORMAT);
  if (launch?.members.find((each) => keyOf(each.agentId) === keyOf(agentId))?.state === 'manual')
    return checkProject(context, agentId, isInProject(assignment.folder, self.cwd) ? null : launch.mission.workspace);
  throw new Error(
    `${agentId} belongs to the mission "${assignment.mission}". The operator hands it to a terminal with Copy prompt. ${forNewWork(folder, agentId)}`,
  );
}

/** `record` is the unfinished work under the id, if there is any. */
export function checkClaim(context: Claimant, agentId: string, record: AgentRecord | null): void {
  if (isWorkerOf(agentId) || (record && hasIt(record, context.self))) return;
  const assignment = readAssignment(context.folder, agentId);
  if (assignment) checkMission(context, agentId, assignment);
  else checkProject(context, agentId, record?.project ?? null);
}

/** Only a worker is ever held, so a hold that a killed app left does not stop a terminal. */
export const holdOf = (folder: StateFolder, agentId: string): Hold | undefined =>
  isWorkerOf(agentId) ? holdOn(folder, agentId) : undefined;

/** This process serves a worker that the app started. */
export const isWorker = (): boolean => Boolean(process.env.AGENTICOS_AGENT_ID);
