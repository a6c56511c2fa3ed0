// The environment that the programs we start inherit: the user's own, and never our API key.
import path from 'node:path';
import { addKnownSecret } from '../shared/known-secrets';

const KEY = 'ANTHROPIC_API_KEY';
const SHELL_PATIENCE_MS = 10_000;
/** The login shell's own bookkeeping, and what would change where this app reads or who pays. */
const NOT_ADOPTED =
  /^(_|PWD|OLDPWD|SHLVL|ELECTRON_.*|AGENTICOS_.*|DISABLE_AUTO_UPDATE|ZSH_TMUX_AUTOSTART.*|ANTHROPIC_API_KEY)$/;

let withheldKey: string | undefined;
let adopting: Promise<void> | undefined;

/** Takes the key out of this process's environment, so that nothing it starts can inherit it. */
export function withholdKey(): void {
  withheldKey ??= process.env[KEY];
  delete process.env[KEY];
  if (withheldKey) addKnownSecret(withheldKey);
}

export const environmentKey = (): string | null => withheldKey || process.env[KEY] || null;

/** Git for Windows stops at 260 characters unless told, and a worktree's paths are longer than its workspace's. */
function withLongPaths(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const at = Number(env.GIT_CONFIG_COUNT) || 0;
  const setting = { [`GIT_CONFIG_KEY_${at}`]: 'core.longpaths', [`GIT_CONFIG_VALUE_${at}`]: 'true' };
  return { ...env, ...setting, GIT_CONFIG_COUNT: String(at + 1) };
}

export function childEnvironment(): NodeJS.ProcessEnv {
  const { [KEY]: _key, ELECTRON_RUN_AS_NODE: _mode, NoDefaultCurrentDirectoryInExePath: _search, ...env } = process.env;
  return process.platform === 'win32' ? withLongPaths(env) : env;
}

async function adopt(): Promise<void> {
  const { shellEnv } = await import('shell-env');
  const late = new Promise<null>((resolve) => setTimeout(resolve, SHELL_PATIENCE_MS, null).unref());
  // With no shell named, the library tries the account's and then the usual ones.
  const asked = shellEnv(process.env.SHELL).catch(() => shellEnv());
  const login = await Promise.race([asked, late]);
  if (!login) return;
  // In a terminal the user may have chosen tools since logging in, as with a virtual environment.
  const fromTerminal = !['', 'dumb', 'linux'].includes(process.env.TERM ?? '');
  const paths = fromTerminal ? [process.env.PATH, login.PATH] : [login.PATH, process.env.PATH];
  process.env.PATH = [...new Set(paths.flatMap((list) => list?.split(path.delimiter) ?? []))].join(path.delimiter);
  for (const [name, value] of Object.entries(login))
    if (/^\w+$/.test(name) && !NOT_ADOPTED.test(name)) process.env[name] ??= value;
}

/** An app that Finder or a launcher started lacks what the user's profile sets, such as nvm's tools. Asks once. */
export const adoptLoginEnvironment = (): Promise<void> =>
  (adopting ??= process.platform === 'win32' ? Promise.resolve() : adopt());
