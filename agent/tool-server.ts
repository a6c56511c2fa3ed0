// Our tools as an MCP server, for whichever process answers them.
import { McpServer, type ServerContext } from '@modelcontextprotocol/server';
import { version } from '../package.json';
import { messageOf } from '../shared/text';
import { log, logError } from '../system/log';
import type { Context } from './operations/context';
import { TOOLS } from './tools';

/** Below the 65 minutes that each program is told to give a call, so that our own answer comes first. */
export const CALL_DEADLINE_MS = 60 * 60_000;

export type Reply = { content: { type: 'text'; text: string }[]; isError?: boolean };
export type Answerer = (
  verb: string,
  input: Record<string, unknown>,
  request: ServerContext['mcpReq'],
) => Promise<Reply>;

export const reply = (text: string): Reply => ({ content: [{ type: 'text', text }] });
export const refusal = (text: string): Reply => ({ ...reply(text), isError: true });

/** A failure is a reply too, so that the model can act on it. */
export async function perform(verb: string, context: Context, input: unknown): Promise<Reply> {
  const notices: string[] = [];
  try {
    const tool = TOOLS[verb];
    if (!tool) throw new Error(`There is no tool named ${verb}.`);
    const outcome = await tool.perform({ ...context, tell: (text) => (notices.push(text), context.tell(text)) }, input);
    return reply(JSON.stringify(notices.length ? { ...outcome, notices } : outcome));
  } catch (error) {
    log(`A tool call failed: ${messageOf(error)}`);
    return refusal(messageOf(error));
  }
}

export function toolServer(answer: Answerer): McpServer {
  const server = new McpServer({ name: 'agenticos', version });
  for (const [verb, { description, input: inputSchema }] of Object.entries(TOOLS))
    server.registerTool(verb, { description, inputSchema }, (input, { mcpReq }) => answer(verb, input, mcpReq));
  return server;
}

/** For a process that serves on its standard input and output. */
export function outliveFaults(): void {
  // Hooks fail open, so this process must outlive any fault of its own.
  process.on('uncaughtException', logError);
  // A wait would otherwise keep the process, and so the agent's card, alive after its session has gone.
  process.stdin.once('close', () => process.exit());
}
