import * as z from 'zod/mini';
import { spelled, typedBoolean, typedNumber } from './as-typed';
import { BACKENDS } from './payer';
import { DEFAULT_RUNNER, DEFAULT_RUNNER_ID, RUNNER_ID, runnersFault } from './runners';
import { between, textUpTo } from './validation';

export const modelSchema = z
  .string()
  .check(z.regex(/^\w[\w.:@/[\]-]{0,199}$/, 'it must be a model name, such as claude-haiku-4-5-20251001'));

const MINUTES_IN_WEEK = 7 * 24 * 60;

export const settingsSchema = z.object({
  stateDir: textUpTo(4096),
  worktreeRoot: textUpTo(4096).check(z.regex(/^(~$|~?[\\/]|[a-z]:[\\/])/i, 'it must be a full path')),
  backend: z.enum(['auto', ...BACKENDS]),
  claudePath: textUpTo(4096),
  /** A "name = command" on each line. */
  runners: textUpTo(20_000).check(
    z.refine((text) => !runnersFault(text), { error: ({ input }) => runnersFault(String(input)) ?? '' }),
  ),
  /** The runner that reviews. The default one goes through `backend`. */
  reviewer: z.string().check(z.toLowerCase(), z.regex(RUNNER_ID, 'expected the name of a runner')),
  reviewerModel: modelSchema,
  researcherModel: modelSchema,
  reviewOnArrival: z.boolean(),
  parallelJobs: between(1, 16),
  parallelChecks: between(1, 16),
  checkMinutes: z.number().check(z.gt(0), z.lte(24 * 60)),
  contextWindow: between(10_000, 10_000_000),
  gateLimitMinutes: z.number().check(z.gte(0), z.lte(MINUTES_IN_WEEK)),
  quietMinutes: z.number().check(z.gt(0), z.lte(MINUTES_IN_WEEK)),
  restMinutes: z.number().check(z.gte(0), z.lte(MINUTES_IN_WEEK)),
  showSessions: z.boolean(),
  notifications: z.boolean(),
  reminderMinutes: z.number().check(z.gte(0), z.lte(MINUTES_IN_WEEK)),
  theme: z.enum(['system', 'dark', 'light']),
  shortcut: textUpTo(80),
  startAtLogin: z.boolean(),
});
export type Settings = z.infer<typeof settingsSchema>;

export const apiKeySchema = z
  .string()
  .check(z.trim(), z.regex(/^[!-~]{0,1000}$/, 'it must be the key alone, with no spaces or accents'));

/** What the window calls each setting. */
export const SETTING_LABELS: Record<keyof Settings, string> = {
  stateDir: 'State folder',
  worktreeRoot: 'Worktree folder',
  backend: 'Who pays',
  claudePath: `${DEFAULT_RUNNER.name} path`,
  runners: 'Other runners',
  reviewer: 'Who reviews',
  reviewerModel: 'Reviewer model',
  researcherModel: 'Researcher model',
  reviewOnArrival: 'Review on arrival',
  parallelJobs: 'Reviews at once',
  parallelChecks: 'Gates checked at once',
  checkMinutes: 'Time limit of a check',
  contextWindow: 'Context window',
  gateLimitMinutes: 'Gate limit',
  quietMinutes: 'Quiet threshold',
  restMinutes: 'Rest after',
  showSessions: 'Show other sessions',
  notifications: 'Notify me',
  reminderMinutes: 'Reminder',
  theme: 'Theme',
  shortcut: 'Global shortcut',
  startAtLogin: 'Start at login',
};

export const DEFAULT_SETTINGS: Settings = {
  stateDir: '',
  worktreeRoot: '~/AgenticOS/worktrees',
  backend: 'auto',
  claudePath: '',
  runners: '',
  reviewer: DEFAULT_RUNNER_ID,
  reviewerModel: 'claude-haiku-4-5-20251001',
  researcherModel: 'claude-haiku-4-5-20251001',
  reviewOnArrival: false,
  parallelJobs: 3,
  parallelChecks: 2,
  checkMinutes: 15,
  contextWindow: 400_000,
  gateLimitMinutes: 0,
  quietMinutes: 5,
  restMinutes: 5,
  showSessions: true,
  notifications: true,
  reminderMinutes: 15,
  theme: 'system',
  // Not a letter: Ctrl+Alt is AltGr, which types letters on many layouts.
  shortcut: 'CommandOrControl+Alt+Shift+Space',
  startAtLogin: false,
};

/** `"5"` for 5, `"True"` for true and `"Dark"` for dark, as a hand edit or a form has it. */
export function typedSetting(name: keyof Settings, value: unknown): unknown {
  const [sample, schema] = [DEFAULT_SETTINGS[name], settingsSchema.shape[name]];
  if (typeof value !== 'string') return value;
  // Only a count of tokens is large enough for 400,000 or 400.000 to have one meaning.
  if (name === 'contextWindow') return typedNumber(value.replace(/(?<=\d)[\s,._'](?=\d{3}(?!\d))/g, ''));
  if (typeof sample === 'number') return Number(value) < 0 ? Number(value) : typedNumber(value);
  if (typeof sample === 'boolean') return typedBoolean(value);
  // Windows puts quotes around a path that it copies.
  const text = value.trim().replace(/^"(.*)"$/, '$1');
  return (schema instanceof z.ZodMiniEnum && spelled(schema.options.map(String), value)) || text;
}
