// Installs our plugin through Claude Code's own commands, so that we never edit its settings.
import fs from 'node:fs';
import path from 'node:path';
import { parseLooseJson } from '../../shared/loose-json';
import { messageOf } from '../../shared/text';
import { readNamedFile } from '../../state/read';
import { homeFile } from '../../state/home';
import { writeAtomic } from '../../state/write';
import { writeCmdScript, writeLauncher, writeShellScript } from '../../system/installation/scripts';
import { agentProgram, checkLastingPlace, cliProgram, distFile } from '../../system/installation/this-copy';
import { execute } from '../../system/processes/execute';
import type { Connection } from '../runner';
import { claudeConfigFile, claudeEnv } from './environment';
import { findClaude } from './find';
import { SHELL_TOOLS } from './shells';

const MARKETPLACE = 'agenticos-local';
const PLUGIN = `agenticos@${MARKETPLACE}`;
const OLDEST_VERSION = '2.1.358';
const COMMAND_TIMEOUT_MS = 60_000;
const LISTENER_SECONDS = 14 * 24 * 3600;
const COPIED = ['.claude-plugin/plugin.json', 'skills/supervised-work/SKILL.md'];

// Claude Code runs a local marketplace's plugin from its source folder, so that must outlive upgrades of the app.
const marketplaceDir = (): string => homeFile('marketplace');
const pluginDir = (): string => path.join(marketplaceDir(), 'agenticos');

type Hooks = Record<string, object[]>;

/**
 * A hook that exits with 2 wakes an idle session. One that began at Esc could not, so it begins with each turn.
 * A headless session would wait for it to end, so there it does not run.
 */
function withListener({ UserPromptSubmit = [], PostToolUse = [], ...rest }: Hooks): Hooks {
  const stem = path.join(pluginDir(), 'hooks', 'listen');
  const program = writeLauncher(stem, agentProgram('listener'), ['CLAUDE_CODE_ENTRYPOINT', 'cli']);
  const hook = { type: 'command', ...program, asyncRewake: true, timeout: LISTENER_SECONDS };
  return {
    ...rest,
    SessionStart: [{ matcher: 'resume', hooks: [hook] }],
    UserPromptSubmit: [...UserPromptSubmit, { hooks: [hook] }],
    PostToolUse: [
      ...PostToolUse,
      { matcher: '^mcp__plugin_agenticos_aos__start$', hooks: [hook] },
      ...SHELL_TOOLS.map((tool) => ({ matcher: tool, hooks: [{ ...hook, if: `${tool}(agenticos start *)` }] })),
    ],
  };
}

/** Writes the plugin with this copy's paths in it, and returns its folder. */
export function writePlugin(): string {
  checkLastingPlace();
  const write = (file: string, text: string): void => writeAtomic(file, text, { flush: false });
  const template = (name: string): string => fs.readFileSync(distFile('plugin', name), 'utf8');
  for (const name of COPIED) write(path.join(pluginDir(), name), template(name));
  const { hooks } = JSON.parse(template('hooks/hooks.json')) as { hooks: Hooks };
  write(path.join(pluginDir(), 'hooks', 'hooks.json'), JSON.stringify({ hooks: withListener(hooks) }, null, 2));
  const { aos } = (JSON.parse(template('.mcp.json')) as { mcpServers: { aos: object } }).mcpServers;
  const cli = cliProgram();
  const server = { ...aos, ...cli, args: [...cli.args, 'mcp'] };
  write(path.join(pluginDir(), '.mcp.json'), JSON.stringify({ mcpServers: { aos: server } }, null, 2));
  // Windows has use for both: Git Bash finds the one, and PowerShell the other.
  writeShellScript(path.join(pluginDir(), 'bin', 'agenticos'), cli);
  if (process.platform === 'win32') writeCmdScript(path.join(pluginDir(), 'bin', 'agenticos.cmd'), cli);
  const listing = {
    name: MARKETPLACE,
    description: 'The plugin of the AgenticOS Command Center installed on this machine',
    owner: { name: 'AgenticOS' },
    plugins: [{ name: 'agenticos', source: './agenticos' }],
  };
  write(path.join(marketplaceDir(), '.claude-plugin', 'marketplace.json'), JSON.stringify(listing, null, 2));
  return pluginDir();
}

/** Claude Code may replace a settings file that it cannot parse, so we do not run it on one. */
function checkClaudeSettings(): void {
  const file = claudeConfigFile('settings.json');
  const text = fs.existsSync(file) ? readNamedFile(file, 16 * 1024 * 1024) : '';
  try {
    if (text.trim()) JSON.parse(text);
  } catch (error) {
    throw new Error(`${file} is not valid JSON (${messageOf(error)}). Fix it and try again. Nothing was changed.`, {
      cause: error,
    });
  }
}

async function pluginCommand(claudePath: string, ...args: string[]): Promise<string> {
  const options = { env: claudeEnv(), signal: AbortSignal.timeout(COMMAND_TIMEOUT_MS) };
  const { code, stdout, stderr } = await execute(findClaude(claudePath), ['plugin', ...args], options);
  if (code !== 0) throw new Error(`"claude plugin ${args.join(' ')}" failed: ${(stderr || stdout).trim()}`);
  return stdout;
}

async function listed(
  claudePath: string,
  ...args: string[]
): Promise<{ id?: string; name?: string; enabled?: boolean }[]> {
  const list = parseLooseJson(await pluginCommand(claudePath, ...args, '--json'));
  return Array.isArray(list) ? list : [];
}

async function pluginState(claudePath: string): Promise<'absent' | 'disabled' | 'enabled'> {
  const plugin = (await listed(claudePath, 'list')).find(({ id }) => id === PLUGIN);
  return plugin ? (plugin.enabled ? 'enabled' : 'disabled') : 'absent';
}

/** An older one may drop hooks that it does not know, and so every gate, without a word. */
async function checkVersion(claudePath: string): Promise<void> {
  const options = { env: claudeEnv(), timeoutMs: COMMAND_TIMEOUT_MS };
  const version = /\d+\.\d+\.\d+/.exec((await execute(findClaude(claudePath), ['--version'], options)).stdout)?.[0];
  if (version && version.localeCompare(OLDEST_VERSION, 'en', { numeric: true }) >= 0) return;
  throw new Error(
    `Claude Code ${version ?? 'of unknown version'} is too old: gates need ${OLDEST_VERSION} or later. Run "claude update".`,
  );
}

async function connect(claudePath: string): Promise<string> {
  checkClaudeSettings();
  await checkVersion(claudePath);
  writePlugin();
  await pluginCommand(claudePath, 'marketplace', 'add', marketplaceDir());
  const state = await pluginState(claudePath);
  if (state !== 'enabled')
    await pluginCommand(claudePath, state === 'absent' ? 'install' : 'enable', PLUGIN, '--scope', 'user');
  return 'Claude Code is connected. Sessions that you start from now on can be supervised.';
}

async function disconnect(claudePath: string): Promise<string> {
  checkClaudeSettings();
  if ((await pluginState(claudePath)) !== 'absent')
    await pluginCommand(claudePath, 'uninstall', PLUGIN, '--scope', 'user');
  if ((await listed(claudePath, 'marketplace', 'list')).some(({ name }) => name === MARKETPLACE)) {
    await pluginCommand(claudePath, 'marketplace', 'remove', MARKETPLACE);
  }
  // Not rmSync, which some Node versions turn into nothing for a Windows path with accents.
  await fs.promises.rm(marketplaceDir(), { recursive: true, force: true, maxRetries: 5 });
  return 'Claude Code is disconnected.';
}

function isInstalled(claudePath: string): boolean {
  try {
    return Boolean(findClaude(claudePath));
  } catch {
    return false;
  }
}

export const claudeConnection = (claudePath: string): Connection => ({
  state: async () => (isInstalled(claudePath) ? pluginState(claudePath) : 'missing'),
  checkVersion: () => checkVersion(claudePath),
  connect: () => connect(claudePath),
  disconnect: () => disconnect(claudePath),
  followThisCopy: () => void (fs.existsSync(pluginDir()) && writePlugin()),
});
