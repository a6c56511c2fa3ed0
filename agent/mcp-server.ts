import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';
import { surroundingSession } from '../adapters/registry';
import type { SessionEvent, SessionProtocol } from '../adapters/session';
import { version } from '../package.json';
import { messageOf } from '../shared/text';
import type { StateFolder } from '../state/folder';
import { processRef } from '../state/processes';
import { log, logError } from '../system/log';
import { serverAsOwner } from './hooks/callers';
import { Hooks } from './hooks/hooks';
import { TOOLS, type Tool } from './tools';

/** Below the 65 minutes that the plugin gives the server and its hooks, so that our own answer comes first. */
const CALL_DEADLINE_MS = 60 * 60_000;
const CALLS_KEPT = 200;

type Reply = { content: { type: 'text'; text: string }[]; isError?: boolean };

const reply = (text: string): Reply => ({ content: [{ type: 'text', text }] });

export function serve(locate: () => StateFolder, protocol: SessionProtocol): void {
  const hooks = new Hooks(locate, protocol, processRef());
  const session = surroundingSession();
  const rejoined = session ? hooks.rejoin(session, protocol.mainCallerOf(session)).catch(logError) : null;
  /** The calls under way, with their callers. */
  const running = new Map<AbortController, string | undefined>();
  /** What the hook learnt of a call that is about to arrive, by its id. */
  const calls = new Map<string, { event: SessionEvent; reply?: Reply }>();

  async function call(
    tool: Tool,
    input: unknown,
    event: SessionEvent | undefined,
    cancel: AbortSignal,
    tell: (text: string) => void = () => {},
  ) {
    const stop = new AbortController();
    const deadline = setTimeout(() => stop.abort(), CALL_DEADLINE_MS);
    cancel.addEventListener('abort', () => stop.abort());
    running.set(stop, event?.caller);
    const notices: string[] = [];
    const context = {
      folder: hooks.folder,
      self: serverAsOwner(event, session),
      unhooked: session !== null && !event,
      signal: stop.signal,
      tell: (text: string) => (notices.push(text), tell(text)),
    };
    try {
      const outcome = await tool.perform(context, input);
      return reply(JSON.stringify(notices.length ? { ...outcome, notices } : outcome));
    } catch (error) {
      log(`A tool call failed: ${messageOf(error)}`);
      return { ...reply(messageOf(error)), isError: true };
    } finally {
      clearTimeout(deadline);
      running.delete(stop);
    }
  }

  /** A call that waits does so here, where it cannot be moved to the background. The tool then returns that result. */
  async function onHook(event: SessionEvent, cancel: AbortSignal): Promise<object> {
    // An interrupted caller must not take a decision that it will never hear of.
    if (event.halt) for (const [stop, caller] of running) if (caller === event.caller) stop.abort();
    await rejoined;
    const answer = await hooks.handle(event, cancel);
    const { id, own, input } = event.call;
    const tool = own && TOOLS[own.verb];
    if (tool && event.kind === 'before-call' && answer?.kind !== 'deny-call') {
      if (event.mayWait) calls.set(id, { event, reply: await call(tool, input, event, cancel) });
      else if (!calls.has(id)) calls.set(id, { event });
      if (calls.size > CALLS_KEPT) calls.delete(calls.keys().next().value ?? '');
    }
    return answer ? protocol.format(answer, event) : {};
  }

  serveStdio(() => {
    const server = new McpServer({ name: 'agenticos', version });
    for (const [name, tool] of Object.entries(TOOLS)) {
      server.registerTool(name, { description: tool.description, inputSchema: tool.input }, (input, { mcpReq }) => {
        const callId = protocol.callIdOf(mcpReq._meta) ?? '';
        const known = calls.get(callId);
        calls.delete(callId);
        const progressToken = mcpReq._meta?.progressToken;
        const tell = (message: string): void => {
          if (progressToken === undefined) return;
          void mcpReq.notify({ method: 'notifications/progress', params: { progressToken, progress: 0, message } });
        };
        return known?.reply ?? call(tool, input, known?.event, mcpReq.signal, tell);
      });
    }
    const hookTool = { description: 'For hooks only. Never call it.', inputSchema: z.looseObject({}) };
    server.registerTool('hook', hookTool, async (input, { mcpReq }) => {
      if (protocol.callIdOf(mcpReq._meta)) return { ...reply('This tool is for hooks only.'), isError: true };
      return reply(JSON.stringify(await onHook(protocol.parse(input), mcpReq.signal)));
    });
    return server;
  });
  // Hooks fail open, so this process must outlive any fault of its own.
  process.on('uncaughtException', logError);
  // A wait would otherwise keep the process, and so the agent's card, alive after its session has gone.
  process.stdin.once('close', () => process.exit());
}
