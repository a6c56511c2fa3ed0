// What the operator calls each kind of agent program. All else about one is in its adapter.

export const RUNNERS = { claude: { name: 'Claude Code' } } as const;

export const DEFAULT_RUNNER = RUNNERS.claude;

export type ConnectionState = 'missing' | 'absent' | 'disabled' | 'enabled';

/** The user's own settings for a project. On Windows, a worktree's are not looked for in its workspace. */
export const LOCAL_SETTINGS = ['/.claude/settings.local.json'];
