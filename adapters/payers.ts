// Which account pays for reviews, research and mission workers.
import { BACKENDS, type BackendName, type KeySource, type Payer } from '../shared/payer';
import type { Settings } from '../shared/settings';
import { hasSavedKey } from '../state/settings-file';
import { environmentKey } from '../system/environment';
import { findClaude } from './claude-code/find';
import { findAccount } from './claude-code/login';

function forcedBackend(): BackendName | null {
  const name = process.env.AGENTICOS_REVIEWER?.trim().toLowerCase();
  const backend = BACKENDS.find((each) => each === name);
  if (name && !backend) throw new Error(`AGENTICOS_REVIEWER is "${name}". Set it to api or claude.`);
  return backend ?? null;
}

export const findKeySource = (): KeySource => (hasSavedKey() ? 'saved' : environmentKey() ? 'environment' : null);

export async function findPayer(settings: Settings): Promise<Payer> {
  const hasKey = findKeySource() !== null;
  try {
    const chosen = forcedBackend() ?? settings.backend;
    if (chosen === 'claude') findClaude(settings.claudePath);
    if (chosen === 'api' && !hasKey)
      throw new Error('No API key is set. Save one in Settings, or set ANTHROPIC_API_KEY.');
    if (chosen === 'api') return { kind: 'ready', backend: chosen, account: null };
    if (chosen === 'claude') return { kind: 'ready', backend: chosen, account: await findAccount(settings.claudePath) };
  } catch (error) {
    return { kind: 'none', help: (error as Error).message, account: null };
  }
  const account = await findAccount(settings.claudePath);
  if (account) return hasKey ? { kind: 'ask', account } : { kind: 'ready', backend: 'claude', account };
  if (hasKey) return { kind: 'ready', backend: 'api', account };
  return {
    kind: 'none',
    account,
    help: 'No API key or Claude Code login is set up. Save a key in Settings, or sign in with "claude auth login".',
  };
}
