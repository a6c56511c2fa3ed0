import path from 'node:path';
import { SERVER } from '../presets';
import { CALL_LIMIT_MS, hooksFile, writeJson, type Kit, type Terminal } from './terminal';

const MARKETPLACE = 'agenticos-local';
const PLUGIN = `${SERVER}@${MARKETPLACE}`;

async function state({ run }: Kit): ReturnType<Terminal['state']> {
  const line = (await run('plugin', 'list')).split('\n').find((each) => each.includes(PLUGIN)) ?? 'not installed';
  return line.includes('not installed') ? 'absent' : line.includes('disabled') ? 'disabled' : 'enabled';
}

export const CODEX: Terminal = {
  command: 'codex',
  state,
  async add({ dir, server, hookLine, run }) {
    const file = (...names: string[]): string => path.join(dir, SERVER, ...names);
    writeJson(file('.codex-plugin', 'plugin.json'), { name: SERVER, version: '1.0.0', mcpServers: './.mcp.json' });
    const options = {
      tool_timeout_sec: CALL_LIMIT_MS / 1000,
      env_vars: ['AGENTICOS_STATE_DIR'],
      default_tools_approval_mode: 'approve',
    };
    writeJson(file('.mcp.json'), { mcpServers: { [SERVER]: { ...server, ...options } } });
    writeJson(
      file('hooks', 'hooks.json'),
      hooksFile(['UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop'], hookLine),
    );
    writeJson(path.join(dir, '.agents', 'plugins', 'marketplace.json'), {
      name: MARKETPLACE,
      plugins: [{ name: SERVER, source: { source: 'local', path: `./${SERVER}` } }],
    });
    await run('plugin', 'marketplace', 'add', dir);
    await run('plugin', 'add', PLUGIN);
  },
  async remove(kit) {
    if ((await state(kit)) !== 'absent') await kit.run('plugin', 'remove', PLUGIN);
    if ((await kit.run('plugin', 'marketplace', 'list')).includes(MARKETPLACE))
      await kit.run('plugin', 'marketplace', 'remove', MARKETPLACE);
  },
  leftToDo: 'Type /hooks in Codex and trust ours. Until then, gates there are cooperative.',
};
