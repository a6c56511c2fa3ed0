// Which account pays for reviews, research and mission workers.
import { BACKENDS, type BackendName, type KeySource, type Payer } from '../shared/payer';
import type { Settings } from '../shared/settings';
import { hasSavedKey } from '../state/settings-file';
import { environmentKey } from '../system/environment';
import { findClaude } from './claude-code/find';
import { isLoggedIn } from './claude-code/login';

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
    if (chosen !== 'auto') return { kind: 'ready', backend: chosen };
  } catch (error) {
    return { kind: 'none', help: (error as Error).message };
  }
  if (await isLoggedIn(settings.claudePath)) return hasKey ? { kind: 'ask' } : { kind: 'ready', backend: 'claude' };
  if (hasKey) return { kind: 'ready', backend: 'api' };
  return {
    kind: 'none',
    help: 'No API key or Claude Code login is set up. Save a key in Settings, or sign in with "claude auth login".',
  };
}
