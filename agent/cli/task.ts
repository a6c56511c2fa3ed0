import { NO_SETTINGS } from '../../shared/projects';
import type { StateFolder } from '../../state/folder';
import { isInRepository, projectHolding } from '../../state/projects';
import { isInside, realPath } from '../../state/read';
import { planTask } from '../../system/task';
import type { Invocation } from './arguments';
import { launch } from './mission';

export async function runTaskVerb(state: StateFolder, { words: [text = ''], options }: Invocation) {
  const cwd = realPath(process.cwd());
  const project = projectHolding(cwd);
  // A project's commands are written for its own folder, not for the one below it that the shell is in.
  const folder = project && isInRepository(cwd) && isInside(project.folder, cwd) ? project.folder : cwd;
  const saved = project?.settings ?? NO_SETTINGS;
  if (options.run?.some((command) => !command.trim())) throw new Error('--run needs a command, such as "npm test".');
  const { mission, inPlace } = await planTask({
    text,
    folder,
    settings: { ...saved, run: options.run ?? saved.run },
    planFirst: options.planFirst ?? false,
    runner: options.runner,
  });
  const { id, members } = await launch(state, mission, {
    yes: options.yes,
    isTask: true,
    notes: inPlace ? [inPlace] : [],
  });
  const agentId = members[0]?.agentId;
  return { id, agent_id: agentId, message: `Started "${mission.name}" as ${agentId}. Supervise it in the app.` };
}
