// What the operator calls each kind of agent program. All else about one is in its adapter.

export const RUNNERS = { claude: { name: 'Claude Code' } } as const;

export const DEFAULT_RUNNER = RUNNERS.claude;

export type ConnectionState = 'missing' | 'absent' | 'disabled' | 'enabled';
