import type { AgentRecord, ProcessRef } from '../../shared/records';
import type { StateFolder } from '../../state/folder';
import { Callers } from './callers';
import { agentNamed, ownVerb, verbOf, type HookEvent } from './event';
import { Meter } from './meter';
import { Permissions } from './permissions';
import { heldBack, notStarted, offLimits } from './rules';

export interface HookAnswer {
  output: object;
  denied?: boolean;
}

const toolDecision = (decision: 'allow' | 'deny', reason: string): HookAnswer => ({
  denied: decision === 'deny',
  output: {
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: decision, permissionDecisionReason: reason },
  },
});

const partsFor = (folder: StateFolder, host: ProcessRef | null) => ({
  folder,
  callers: new Callers(folder, host),
  meter: new Meter(folder),
  permissions: new Permissions(folder),
});

/** Answers Claude Code's hook events. A caller that never called `start` gets no answer and leaves no trace. */
export class Hooks {
  readonly #locate: () => ReturnType<typeof partsFor>;
  #parts: ReturnType<typeof partsFor>;
  /** Set in a mission's worker, which may do nothing until it has started as that agent. */
  #mustStartAs = process.env.AGENTICOS_AGENT_ID;

  /** `host` is this process if it lives as long as the session, as the MCP server does. */
  constructor(locate: () => StateFolder, host: ProcessRef | null) {
    this.#locate = () => partsFor(locate(), host);
    this.#parts = this.#locate();
  }

  get folder(): StateFolder {
    return this.#parts.folder;
  }

  async handle(event: HookEvent, cancel: AbortSignal): Promise<HookAnswer | null> {
    const named = event.name === 'PreToolUse' ? agentNamed(event) : null;
    // A long session follows a change of the state folder setting, until it has an agent in one.
    if (named && this.#parts.callers.isEmpty) this.#parts = this.#locate();
    const { callers, permissions } = this.#parts;
    if (named) callers.note(event.caller, named);
    const turnEnded = event.name === 'Stop' || event.name === 'SubagentStop';
    if (turnEnded) permissions.settle(event);

    const [own] = await callers.agentsOf(event.caller, event);
    if (own) this.#mustStartAs = undefined;
    // A helper that a supervised agent spawns works within that agent's bounds.
    const [guardian] = own ? [own] : await callers.agentsOf(event.mainCaller, event);
    if (event.name === 'PreToolUse') return this.#beforeTool(event, own, guardian);
    if (event.name === 'PermissionRequest' && guardian) return this.#askOperator(event, guardian, cancel);
    if (turnEnded && own) return this.#onTurnEnd(event, own);
    return null;
  }

  async #beforeTool(
    event: HookEvent,
    own: AgentRecord | undefined,
    guardian: AgentRecord | undefined,
  ): Promise<HookAnswer | null> {
    const { folder, meter, callers, permissions } = this.#parts;
    const halted = own ?? (guardian?.stopped && !ownVerb(event) ? guardian : undefined);
    const reason =
      callers.outdated(event.caller) ||
      (halted && heldBack(event, halted)) ||
      (guardian && offLimits(event, folder, guardian)) ||
      callers.impostor(event) ||
      (this.#mustStartAs && notStarted(event, this.#mustStartAs));
    if (reason) return toolDecision('deny', reason);
    if (guardian) permissions.expect(event);
    if (own && verbOf(event) === 'stage') await meter.exactly(event, own);
    else if (own) meter.soon(event, own);
    return ownVerb(event) ? toolDecision('allow', 'AgenticOS tools write only to the state folder.') : null;
  }

  async #askOperator(event: HookEvent, { row }: AgentRecord, cancel: AbortSignal): Promise<HookAnswer | null> {
    const answer = await this.#parts.permissions.ask(event, row.agent_id, cancel);
    if (!answer) return null;
    const decision = answer.allow
      ? { behavior: 'allow' }
      : { behavior: 'deny', message: `The operator denied this. ${answer.note}`.trim() };
    return { output: { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } } };
  }

  async #onTurnEnd(event: HookEvent, own: AgentRecord): Promise<HookAnswer | null> {
    if (own.gate && !event.stopHookActive) {
      const reason = `${own.row.agent_id} is still at its gate. Call gate again, with no output, to wait for the decision.`;
      return { output: { decision: 'block', reason } };
    }
    this.#parts.meter.soon(event, own);
    if (event.name === 'SubagentStop') await this.#parts.callers.markEnded(own, event.caller);
    return null;
  }
}
