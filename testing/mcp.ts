import { createInterface } from 'node:readline';
import { CLI } from './sandbox';

/** Our MCP server with a bare JSON-RPC client: no Claude Code, and so no hooks. */
export async function startMcp(box) {
  const { child } = box.spawn(process.execPath, [CLI, 'mcp'], { input: null });
  const pending = new Map();
  let ids = 0;
  createInterface({ input: child.stdout }).on('line', (line) => {
    const { id, result, error } = JSON.parse(line);
    pending.get(id)?.(result ?? error);
  });
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const request = (method, params) =>
    new Promise((resolve) => {
      pending.set(++ids, resolve);
      send({ id: ids, method, params });
    });
  await request('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'test', version: '1' },
  });
  send({ method: 'notifications/initialized' });
  return {
    child,
    request,
    async call(name, input) {
      const { content, isError } = await request('tools/call', { name, arguments: input });
      return isError ? { error: content[0].text } : JSON.parse(content[0].text);
    },
  };
}
