import path from 'node:path';
import { isObject } from '../../../shared/validation';
import { SERVER } from '../presets';
import { CALL_LIMIT_MS, hooksFile, writeJson, type Kit, type Terminal } from './terminal';

async function state({ run }: Kit): ReturnType<Terminal['state']> {
  const printed = await run('extensions', 'list', '--output-format', 'json');
  const listed: unknown[] = JSON.parse(/^\[$[^]*^\]$/m.exec(printed)?.[0] ?? '[]');
  const ours = listed.filter(isObject).find(({ name }) => name === SERVER);
  return ours ? (ours.isActive ? 'enabled' : 'disabled') : 'absent';
}

export const GEMINI: Terminal = {
  command: 'gemini',
  state,
  async add(kit) {
    const { dir, server, hookLine, run } = kit;
    const mcpServers = { [SERVER]: { ...server, timeout: CALL_LIMIT_MS } };
    writeJson(path.join(dir, 'gemini-extension.json'), { name: SERVER, version: '1.0.0', mcpServers });
    const events = ['BeforeAgent', 'BeforeTool', 'AfterTool', 'AfterAgent'];
    writeJson(path.join(dir, 'hooks', 'hooks.json'), hooksFile(events, hookLine));
    const now = await state(kit);
    if (now === 'absent') await run('extensions', 'link', dir, '--consent');
    if (now === 'disabled') await run('extensions', 'enable', SERVER);
  },
  remove: async (kit) => (await state(kit)) !== 'absent' && kit.run('extensions', 'uninstall', SERVER),
};
