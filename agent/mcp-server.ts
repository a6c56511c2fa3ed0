import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';
import { surroundingSession } from '../adapters/registry';
import type { SessionEvent, SessionProtocol } from '../adapters/session';
import type { StateFolder } from '../state/folder';
import { processRef } from '../state/processes';
import { logError } from '../system/log';
import { serverAsOwner } from './hooks/callers';
import { Hooks } from './hooks/hooks';
import { CALL_DEADLINE_MS, outliveFaults, perform, refusal, reply, toolServer, type Reply } from './tool-server';
import { TOOLS } from './tools';

const CALLS_KEPT = 200;

export function serve(locate: () => StateFolder, protocol: SessionProtocol): void {
  const hooks = new Hooks(locate, protocol, processRef());
  const session = surroundingSession();
  const rejoined = session ? hooks.rejoin(session, protocol.mainCallerOf(session)).catch(logError) : null;
  /** The calls under way, with their callers. */
  const running = new Map<AbortController, string | undefined>();
  /** What the hook learnt of a call that is about to arrive, by its id. */
  const calls = new Map<string, { event: SessionEvent; reply?: Reply }>();

  async function call(
    verb: string,
    input: unknown,
    event: SessionEvent | undefined,
    cancel: AbortSignal,
    tell: (text: string) => void = () => {},
  ) {
    const stop = new AbortController();
    const deadline = setTimeout(() => stop.abort(), CALL_DEADLINE_MS);
    cancel.addEventListener('abort', () => stop.abort());
    running.set(stop, event?.caller);
    const context = {
      folder: hooks.folder,
      self: serverAsOwner(event, session),
      unhooked: session !== null && !event,
      signal: stop.signal,
      tell,
    };
    try {
      return await perform(verb, context, input);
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
    if (own && TOOLS[own.verb] && event.kind === 'before-call' && answer?.kind !== 'deny-call') {
      if (event.mayWait) calls.set(id, { event, reply: await call(own.verb, input, event, cancel) });
      else if (!calls.has(id)) calls.set(id, { event });
      if (calls.size > CALLS_KEPT) calls.delete(calls.keys().next().value ?? '');
    }
    return answer ? protocol.format(answer, event) : {};
  }

  serveStdio(() => {
    const server = toolServer(async (verb, input, request) => {
      const callId = protocol.callIdOf(request._meta) ?? '';
      const known = calls.get(callId);
      calls.delete(callId);
      const progressToken = request._meta?.progressToken;
      const tell = (message: string): void => {
        if (progressToken === undefined) return;
        void request.notify({ method: 'notifications/progress', params: { progressToken, progress: 0, message } });
      };
      return known?.reply ?? call(verb, input, known?.event, request.signal, tell);
    });
    const hookTool = { description: 'For hooks only. Never call it.', inputSchema: z.looseObject({}) };
    server.registerTool('hook', hookTool, async (input, { mcpReq }) => {
      if (protocol.callIdOf(mcpReq._meta)) return refusal('This tool is for hooks only.');
      return reply(JSON.stringify(await onHook(protocol.parse(input), mcpReq.signal)));
    });
    return server;
  });
  outliveFaults();
}
