// The one door to the adapters. Each is loaded when it is first needed.
import type { BackendName } from '../shared/payer';
import type { Settings } from '../shared/settings';
import type { Backend } from './backend';
import type { Connection, Runner } from './runner';
import type { SessionProtocol } from './session';

/** Throws if the program is not installed. */
export const defaultRunner = async ({ claudePath }: Settings): Promise<Runner> =>
  (await import('./claude-code/runner')).claudeRunner(claudePath);

export const defaultConnection = async ({ claudePath }: Settings): Promise<Connection> =>
  (await import('./claude-code/plugin')).claudeConnection(claudePath);

export const sessionProtocol = async (): Promise<SessionProtocol> =>
  (await import('./claude-code/hook-events')).CLAUDE_SESSIONS;

/** The session that a command was run in, if it was an agent's. */
export const surroundingSession = (): string | null => process.env.CLAUDE_CODE_SESSION_ID ?? null;

export interface Credentials {
  apiKey(): string | null;
  fetch(url: string, init?: RequestInit): Promise<Response>;
}

export async function backendFor(
  name: BackendName,
  { claudePath }: Settings,
  { apiKey, fetch }: Credentials,
): Promise<Backend> {
  if (name === 'claude') return (await import('./claude-code/backend')).claudeBackend(claudePath);
  return (await import('./anthropic-api/backend')).apiBackend(apiKey() ?? '', (url, init) =>
    fetch(url as string, init),
  );
}
