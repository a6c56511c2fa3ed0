// What the operator calls each kind of agent program, and what may be asked of it. All else about one is in its adapter.

/** The rest of the product asks these, and never which program it is. */
export interface Capabilities {
  /** Each of its calls waits for our hooks. */
  holdCalls: boolean;
  capCost: boolean;
  /** It applies `allow` rules itself, and so every kind of rule that it knows. */
  ownRules: boolean;
  autoMode: boolean;
  /** Our API key can pay for it. */
  takeOurKey: boolean;
}

export const RUNNERS = {
  claude: { name: 'Claude Code' },
  codex: { name: 'Codex' },
  gemini: { name: 'Gemini CLI' },
  opencode: { name: 'OpenCode' },
} as const;
export type KnownRunner = keyof typeof RUNNERS;

export const DEFAULT_RUNNER = RUNNERS.claude;
export const DEFAULT_RUNNER_ID = 'claude';
export const KNOWN_RUNNERS = Object.keys(RUNNERS) as KnownRunner[];

export type ConnectionState = 'missing' | 'absent' | 'disabled' | 'enabled';

/** The user's own settings for a project. On Windows, a worktree's are not looked for in its workspace. */
export const LOCAL_SETTINGS = ['/.claude/settings.local.json'];

export const RUNNER_ID = /^[a-z][a-z\d_-]{0,39}$/;

export const isKnownRunner = (id: string): id is KnownRunner => Object.hasOwn(RUNNERS, id);

export const runnerName = (id: string): string => (isKnownRunner(id) ? RUNNERS[id].name : id);

export function capabilitiesOf(id: string): Capabilities {
  const all = id === DEFAULT_RUNNER_ID;
  return { holdCalls: all, capCost: all, ownRules: all, autoMode: all, takeOurKey: all };
}

/** The words of a command line. Quotes keep spaces, and a backslash is only ever part of a path. */
const wordsOf = (line: string): string[] =>
  (line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));

function linesOf(setting: string) {
  const lines = setting.split(/\r\n?|\n/).filter((line) => line.trim());
  return lines.map((line) => {
    const [id = '', ...rest] = line.split('=');
    return { line: line.trim(), id: id.trim().toLowerCase(), words: wordsOf(rest.join('=')) };
  });
}

/** What is wrong with the `runners` setting, which has a "name = command" on each line. */
export function runnersFault(setting: string): string | null {
  const lines = linesOf(setting);
  const bad = lines.find(({ id, words }) => !RUNNER_ID.test(id) || !words[0]);
  if (bad) return `write "${bad.line}" as a one-word name, "=" and a command`;
  if (lines.some(({ id }) => id === DEFAULT_RUNNER_ID)) return `${DEFAULT_RUNNER.name} has a path setting of its own`;
  const twice = lines.find(({ id }, at) => lines.findIndex((other) => other.id === id) < at);
  return twice ? `${twice.id} is named twice` : null;
}

export const commandFromSettings = (setting: string, id: string): string[] | null =>
  linesOf(setting).find((each) => each.id === id)?.words ?? null;

export const runnerIds = (setting: string): string[] => [
  ...new Set([...KNOWN_RUNNERS, ...linesOf(setting).map(({ id }) => id)]),
];

export const notARunner = (id: string, setting: string): string =>
  `"${id}" is not a runner. The runners are ${runnerIds(setting).join(', ')}. Add others in Settings.`;

/** Another program's sessions carry its name, so that a record says whose conversation it holds. */
export const sessionName = (runner: string, id: string): string => `${runner}:${id}`;

export function parseSession(session: string): { runner: string; id: string } {
  const [, runner = DEFAULT_RUNNER_ID, id = session] = /^([^:]+):(.*)$/.exec(session) ?? [];
  return { runner, id };
}
