// The New task dialog's side of the main process.
import type { Reply, Request } from '../shared/ipc';
import { typedLines } from '../shared/as-typed';
import type { Task } from '../shared/mission/task';
import { NO_SETTINGS } from '../shared/projects';
import { messageOf } from '../shared/text';
import { projectHolding, readProjects, saveProject } from '../state/projects';
import type { Supervisor } from '../supervisor/index';
import { adoptLoginEnvironment } from '../system/environment';
import { describeWorktrees } from '../system/git/worktree-notes';
import { log } from '../system/log';
import { folderAsTyped, planTask } from '../system/task';

export { forgetProject } from '../state/projects';

async function plan(task: Task) {
  await adoptLoginEnvironment();
  return planTask(task);
}

/** All that can be known of a task before its text is. */
const planAny = (place: Request<'saveProject'>) => plan({ ...place, text: 'Task', planFirst: false });

export const listProjects = (): Reply<'listProjects'> => readProjects().map(({ root, folder }) => ({ root, folder }));

export function readProject(folder: string): Reply<'readProject'> {
  const place = folderAsTyped(folder);
  try {
    const project = projectHolding(place);
    return { root: project?.root ?? null, settings: project?.settings ?? NO_SETTINGS, problem: null };
  } catch (error) {
    return { root: null, settings: NO_SETTINGS, problem: messageOf(error) };
  }
}

export async function describe(folder: string, worktreeRoot: string): Promise<Reply<'describeTask'>> {
  const { mission, inPlace } = await planAny({ folder, settings: NO_SETTINGS });
  return { inPlace, notes: await describeWorktrees(mission, worktreeRoot) };
}

const tidied = ({ settings }: Request<'saveProject'>) => ({
  ...settings,
  setup: typedLines(settings.setup),
  run: typedLines(settings.run),
  allow: typedLines(settings.allow),
});

export async function save(place: Request<'saveProject'>): Promise<void> {
  saveProject((await planAny(place)).mission.workspace, tidied(place));
}

export async function start({ commands }: Supervisor, { backend, ...task }: Request<'startTask'>) {
  const { mission } = await plan(task);
  const launched = await commands.launchMission({ mission, backend, isTask: true });
  try {
    saveProject(mission.workspace, tidied(task));
  } catch (error) {
    // The launch has already told the operator that the file cannot be written.
    log(messageOf(error));
  }
  return launched;
}

/** After a merge, which has happened whatever becomes of this. */
export async function putAway({ commands, snapshot }: Supervisor, missionId: string): Promise<string> {
  const task = snapshot.missions.find(({ id }) => id === missionId);
  if (!task || task.obstacles.length || task.members.some(({ state }) => state !== 'done'))
    return 'The task stays, as some of its work is left.';
  return commands.archiveMission({ missionId }).catch((error: unknown) => `It was not archived: ${messageOf(error)}`);
}
