import os from 'node:os';
import path from 'node:path';
import { realPath } from '../../state/read';
import { childEnvironment } from '../../system/environment';

export const claudeConfigFile = (...names: string[]): string =>
  path.join(process.env.CLAUDE_CONFIG_DIR || path.join(os.homedir(), '.claude'), ...names);

/** Its memory of a project, and the plan that it drafts in plan mode. */
export const isOwnNote = (file: string): boolean =>
  /^(projects[\\/][^\\/]+[\\/]memory|plans)[\\/]/.test(path.relative(realPath(claudeConfigFile()), file));

/** The environment for a `claude` that we start. It never holds our key. */
export function claudeEnv(): NodeJS.ProcessEnv {
  const { CLAUDECODE: _nested, ...env } = childEnvironment();
  return env;
}
