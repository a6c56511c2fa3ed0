// Which account Claude Code pays with.
import fs from 'node:fs';
import os from 'node:os';
import type { Account } from '../../shared/payer';
import { execute } from '../../system/processes/execute';
import { claudeConfigFile, claudeEnv } from './environment';
import { findClaude } from './find';

const STATUS_TIMEOUT_MS = 15_000;

/** By `apiKeySource`. Every other source is a login, a token or a cloud account, which a worker cannot tell apart. */
export const KEY_SOURCES: Record<string, Account | undefined> = {
  ANTHROPIC_API_KEY: 'key',
  apiKeyHelper: 'key-helper',
};

/** `auth status` gives a gateway's token the same name as a subscription's. */
function hasGatewayToken(): boolean {
  const file = claudeConfigFile('settings.json');
  const text = fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
  return Boolean(process.env.ANTHROPIC_AUTH_TOKEN) || /"ANTHROPIC_AUTH_TOKEN"\s*:\s*"[^"]/.test(text);
}

/** Null if it has none, or is not installed. */
export async function findAccount(claudePath: string): Promise<Account | null> {
  try {
    const options = { env: claudeEnv(), cwd: os.tmpdir(), timeoutMs: STATUS_TIMEOUT_MS };
    const { stdout } = await execute(findClaude(claudePath), ['auth', 'status'], options);
    const { loggedIn, apiProvider, apiKeySource } = JSON.parse(stdout) as Record<string, unknown>;
    if (loggedIn !== true) return null;
    if (apiProvider !== 'firstParty') return 'cloud';
    return KEY_SOURCES[String(apiKeySource)] ?? (hasGatewayToken() ? 'token' : 'login');
  } catch {
    return null;
  }
}
