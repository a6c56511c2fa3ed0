import os from 'node:os';
import path from 'node:path';
import { childEnvironment } from '../../system/environment';

export const claudeConfigFile = (...names: string[]): string =>
  path.join(process.env.CLAUDE_CONFIG_DIR || path.join(os.homedir(), '.claude'), ...names);

/** The environment for a `claude` that we start. It never holds our key. */
export function claudeEnv(): NodeJS.ProcessEnv {
  const { CLAUDECODE: _nested, ...env } = childEnvironment();
  return env;
}
