// Serves our tools to the relay that the program starts.
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { once } from 'node:events';
import net from 'node:net';
import { agentProgram } from '../../system/installation/this-copy';
import type { Program } from '../../system/processes/execute';
import { toolServer, type Answerer } from '../tool-server';

/** Resolves to the program that leads to these tools. */
export async function openToolPipe(path: string, answer: Answerer): Promise<Program> {
  const server = net.createServer((pipe) => {
    pipe.on('error', () => {});
    serveStdio(() => toolServer(answer), { transport: new StdioServerTransport(pipe, pipe) });
  });
  await once(server.listen({ path }), 'listening');
  const relay = agentProgram('relay');
  return { ...relay, args: [...relay.args, path] };
}
