// What is remembered of each project, so that a task needs nothing but its text.
import * as z from 'zod/mini';
import { format } from './format';
import { setupOf } from './mission/implied';
import { PERMISSION_MODES, type Mission } from './mission/schema';
import { textUpTo } from './validation';

const lines = z.array(textUpTo(4000)).check(z.maxLength(200));

export const projectSettingsSchema = z.object({
  setup: lines,
  /** The checks. */
  run: lines,
  allow: lines,
  permissionMode: z.enum(PERMISSION_MODES),
});
export type ProjectSettings = z.infer<typeof projectSettingsSchema>;

export const NO_SETTINGS: ProjectSettings = { setup: [], run: [], allow: [], permissionMode: 'default' };

const projectSchema = z.object({
  /** As `projectOf` gives it. */
  root: z.string(),
  /** Where its commands run: the root, a folder in it, or another checkout. */
  folder: z.string(),
  settings: projectSettingsSchema,
  /** The operator saved or used these settings in the window. Otherwise a launch taught them, and an agent can launch. */
  confirmed: z.boolean(),
});
export type Project = z.infer<typeof projectSchema>;

/** The most recently used come first. */
export const PROJECTS_FORMAT = format(z.object({ projects: z.array(projectSchema) }));

/** A command that only some agents end with is a check of their part, not of the project. */
export function settingsFrom(mission: Mission, before = NO_SETTINGS): ProjectSettings {
  const [first = [], ...others] = mission.agents.map(({ stages }) => [stages.at(-1)?.run ?? []].flat());
  const run = first.filter((command) => others.every((each) => each.includes(command)));
  return {
    setup: mission.setup ? setupOf(mission) : before.setup,
    run: run.length ? run : before.run,
    allow: mission.allow ?? before.allow,
    permissionMode: mission.permission_mode ?? before.permissionMode,
  };
}
