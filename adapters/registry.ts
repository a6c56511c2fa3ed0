// The one door to the adapters. Each is loaded when it is first needed.
import type { BackendName } from '../shared/payer';
import { DEFAULT_RUNNER_ID, notARunner, runnerIds, runnerName } from '../shared/runners';
import type { Settings } from '../shared/settings';
import type { Backend, Reviewer } from './backend';
import type { Conversation, ConversationOrder } from './conversation';
import type { Connection, Runner } from './runner';
import type { SessionProtocol } from './session';

/** Throws if Claude Code is wanted, and is not installed. */
export async function runnerFor(runner: string, settings: Settings): Promise<Runner> {
  if (runner === DEFAULT_RUNNER_ID) return (await import('./claude-code/runner')).claudeRunner(settings.claudePath);
  return (await import('./acp/runner')).acpRunner(runner, settings);
}

/** Starts the program. Throws if it is not installed. */
export const conversationWith = async (order: ConversationOrder): Promise<Conversation> =>
  new (await import('./acp/conversation')).AcpConversation(order);

export async function connectionFor(runner: string, settings: Settings): Promise<Connection> {
  if (!runnerIds(settings.runners).includes(runner)) throw new Error(notARunner(runner, settings.runners));
  if (runner === DEFAULT_RUNNER_ID) return (await import('./claude-code/plugin')).claudeConnection(settings.claudePath);
  return (await import('./acp/terminals/connection')).acpConnection(runner, settings);
}

/** Starts a runner other than the default one. False if it is not installed and nothing needs it; throws if it cannot work. */
export const tryRunner = async (runner: string, settings: Settings): Promise<boolean> =>
  (await import('./acp/onlooker')).tryRunner(runner, settings);

export const sessionProtocol = async (runner: string = DEFAULT_RUNNER_ID): Promise<SessionProtocol> =>
  runner === DEFAULT_RUNNER_ID
    ? (await import('./claude-code/hook-events')).CLAUDE_SESSIONS
    : (await import('./acp/terminals/hook-events')).terminalSessions(runner);

/** The session that a command was run in, if it was an agent's. */
export const surroundingSession = (): string | null => process.env.CLAUDE_CODE_SESSION_ID ?? null;

export interface Credentials {
  apiKey(): Promise<string | null>;
  fetch(url: string, init?: RequestInit): Promise<Response>;
}

export async function backendFor(
  name: BackendName,
  { claudePath }: Settings,
  { apiKey, fetch }: Credentials,
): Promise<Backend> {
  if (name === 'claude') return (await import('./claude-code/backend')).claudeBackend(claudePath);
  return (await import('./anthropic-api/backend')).apiBackend((await apiKey()) ?? '', (url, init) =>
    fetch(url as string, init),
  );
}

/** Whom Settings has chosen, and the name that its verdicts carry. `usual` is the back end that research uses too. */
export async function reviewerFor(settings: Settings, usual: () => Promise<Backend>): Promise<[Reviewer, string]> {
  const { reviewer, reviewerModel, runners } = settings;
  if (reviewer === DEFAULT_RUNNER_ID) return [await usual(), reviewerModel];
  if (!runnerIds(runners).includes(reviewer)) throw new Error(notARunner(reviewer, runners));
  return [(await import('./acp/reviewer')).acpReviewer(reviewer, settings), runnerName(reviewer)];
}
