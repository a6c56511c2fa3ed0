// A task is a mission of one agent, made from a text and its project's settings.
import * as z from 'zod/mini';
import { typedLines, unlessEmpty } from '../as-typed';
import { LIMITS } from '../limits';
import { projectSettingsSchema } from '../projects';
import { clip, oneLine } from '../text';
import { textUpTo } from '../validation';
import type { Launch } from './launched';
import type { Mission } from './schema';

const TITLE_CHARS = 120;
const ID_WORDS = 3;
const ID_CHARS = 24;

export const taskPlaceSchema = z.object({ folder: textUpTo(4096), settings: projectSettingsSchema });
export const taskSchema = z.extend(taskPlaceSchema, {
  text: z.string(),
  planFirst: z.boolean(),
  runner: z.optional(textUpTo(200)),
});
export type Task = z.infer<typeof taskSchema>;

const PLAN = {
  label: 'Write a plan, and change no code or other file until it is approved',
  check: 'The plan is sound, and no file has been changed',
};

function titleOf(text: string): string {
  const title = text.split('\n').map(oneLine).find(Boolean);
  if (!title) throw new Error('The task is empty. Say what the agent is to do.');
  if (text.length > LIMITS.fieldChars)
    throw new Error(
      `The task is over ${LIMITS.fieldChars.toLocaleString('en')} characters. Put the details in a file, and name that.`,
    );
  return clip(title, TITLE_CHARS);
}

const filled = (list: string[]): string[] | undefined => unlessEmpty(typedLines(list));

/** Still to be checked, as any mission is. Its agent gets a lasting id at the launch. */
export function missionOfTask({ text, folder, settings, planFirst, runner }: Task, worktree: boolean): unknown {
  const title = titleOf(text);
  // Where there are two stages, the last one's label becomes the commit's subject.
  const last = { label: planFirst ? title : 'Do the task', gate: true, run: filled(settings.run) };
  const mission = {
    name: title,
    workspace: folder,
    runner,
    worktree,
    setup: worktree ? filled(settings.setup) : undefined,
    allow: filled(settings.allow),
    permission_mode: settings.permissionMode,
    agents: [
      {
        id: 'task',
        domain: worktree ? 'software-eng' : 'general',
        task: text.replace(/\r\n?/g, '\n'),
        stages: planFirst ? [PLAN, last] : [last],
      },
    ],
  };
  return JSON.parse(JSON.stringify(mission));
}

/** The task's first words, and a mark of the second it began in: no earlier work, wherever it is kept, has that. */
export function taskId({ name }: Mission, second: number): string {
  const words = name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? ['task'];
  return `${words.slice(0, ID_WORDS).join('-').slice(0, ID_CHARS).replace(/-$/, '')}-${second.toString(36)}`;
}

export const withTaskId = (launch: Launch, id: string): Launch => ({
  ...launch,
  mission: { ...launch.mission, agents: launch.mission.agents.map((agent) => ({ ...agent, id })) },
  members: launch.members.map((member) => ({ ...member, agentId: id })),
});
