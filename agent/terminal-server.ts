// Our tools and hooks in the terminal of a program that cannot send its hooks to our server.
// The server does not know its session, and a hook knows nothing else, so they meet in the agent's record.
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { isSafeId } from '../shared/names';
import { sessionName } from '../shared/runners';
import type { StateFolder } from '../state/folder';
import { readRecord } from '../state/records';
import { serverAsOwner } from './hooks/callers';
import { CALL_DEADLINE_MS, outliveFaults, perform, toolServer } from './tool-server';

export function serveTerminal(locate: () => StateFolder, runner: string): void {
  const unjoined = serverAsOwner(undefined, sessionName(runner, `process-${process.pid}`));
  serveStdio(() =>
    toolServer(async (verb, input, request) => {
      const folder = locate();
      const agentId = String(input.agent_id ?? '');
      const owner = isSafeId(agentId) ? readRecord(folder, agentId)?.owner : null;
      const self = owner?.process.pid === process.pid ? owner : unjoined;
      const signal = AbortSignal.any([request.signal, AbortSignal.timeout(CALL_DEADLINE_MS)]);
      return perform(verb, { folder, self, signal, tell() {} }, input);
    }),
  );
  outliveFaults();
}
