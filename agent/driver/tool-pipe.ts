// Serves our tools to the relay that the program starts.
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { once } from 'node:events';
import net from 'node:net';
import { homeFile } from '../../state/home';
import { writeLauncher } from '../../system/installation/scripts';
import { agentProgram } from '../../system/installation/this-copy';
import type { Program } from '../../system/processes/execute';
import { toolServer, type Answerer } from '../tool-server';

export interface ToolPipe {
  /** The program that leads to these tools. */
  relay: Program;
  wasOpened(): boolean;
}

export async function openToolPipe(path: string, answer: Answerer): Promise<ToolPipe> {
  let opened = false;
  const server = net.createServer((pipe) => {
    opened = true;
    pipe.on('error', () => {});
    serveStdio(() => toolServer(answer), { transport: new StdioServerTransport(pipe, pipe) });
  });
  await once(server.listen({ path }), 'listening');
  // A script, since a program may refuse to set the variable that makes Electron run as Node.
  const { command, args } = writeLauncher(homeFile('connections', 'relay'), agentProgram('relay'));
  return { relay: { command, args: [...args, path] }, wasOpened: () => opened };
}
