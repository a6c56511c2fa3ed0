import { execute } from '../../system/processes/execute';
import { claudeEnv } from './environment';
import { findClaude } from './find';

const STATUS_TIMEOUT_MS = 15_000;

export async function isLoggedIn(claudePath: string): Promise<boolean> {
  try {
    const options = { env: claudeEnv(), timeoutMs: STATUS_TIMEOUT_MS };
    const { stdout } = await execute(findClaude(claudePath), ['auth', 'status'], options);
    return (JSON.parse(stdout) as { loggedIn?: unknown }).loggedIn === true;
  } catch {
    return false;
  }
}
