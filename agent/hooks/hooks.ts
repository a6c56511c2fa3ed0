import type { SessionAnswer, SessionEvent, SessionProtocol } from '../../adapters/session';
import type { AgentRecord, ProcessRef } from '../../shared/records';
import type { StateFolder } from '../../state/folder';
import { Callers } from './callers';
import { Meter } from './meter';
import { agentNamed, verbOf } from './our-calls';
import { Permissions } from './permissions';
import { heldBack, notStarted, offLimits } from './rules';

const partsFor = (folder: StateFolder, protocol: SessionProtocol, host: ProcessRef | null) => ({
  folder,
  callers: new Callers(folder, host),
  meter: new Meter(folder, protocol),
  permissions: new Permissions(folder, protocol),
});

/** Answers a session's events. A caller that never called `start` gets no answer and leaves no trace. */
export class Hooks {
  readonly #locate: () => ReturnType<typeof partsFor>;
  #parts: ReturnType<typeof partsFor>;
  /** Set in a mission's worker, which may do nothing until it has started as that agent. */
  #mustStartAs = process.env.AGENTICOS_AGENT_ID;

  /** `host` is this process if it lives as long as the session, as the MCP server does. */
  constructor(locate: () => StateFolder, protocol: SessionProtocol, host: ProcessRef | null) {
    this.#locate = () => partsFor(locate(), protocol, host);
    this.#parts = this.#locate();
  }

  get folder(): StateFolder {
    return this.#parts.folder;
  }

  async handle(event: SessionEvent, cancel: AbortSignal): Promise<SessionAnswer | null> {
    const named = event.kind === 'before-call' ? agentNamed(event.call) : null;
    // A long session follows a change of the state folder setting, until it has an agent in one.
    if (named && this.#parts.callers.isEmpty) this.#parts = this.#locate();
    const { callers, permissions } = this.#parts;
    if (named) callers.note(event.caller, named);
    const turnEnded = event.kind === 'turn-ended';
    if (turnEnded) permissions.settle(event);

    const [own] = await callers.agentsOf(event.caller, event);
    if (own) this.#mustStartAs = undefined;
    // A helper that a supervised agent spawns works within that agent's bounds.
    const [guardian] = own ? [own] : await callers.agentsOf(event.mainCaller, event);
    if (event.kind === 'before-call') return this.#beforeTool(event, own, guardian);
    if (event.kind === 'permission' && guardian) return this.#askOperator(event, guardian, cancel);
    if (turnEnded && own) return this.#onTurnEnd(event, own);
    return null;
  }

  async #beforeTool(
    event: SessionEvent,
    own: AgentRecord | undefined,
    guardian: AgentRecord | undefined,
  ): Promise<SessionAnswer | null> {
    const { folder, meter, callers, permissions } = this.#parts;
    const halted = own ?? (guardian?.stopped && !event.call.own ? guardian : undefined);
    const reason =
      callers.outdated(event.caller) ||
      (halted && heldBack(event, halted)) ||
      (guardian && offLimits(event, folder, guardian)) ||
      callers.impostor(event) ||
      (this.#mustStartAs && notStarted(event, this.#mustStartAs));
    if (reason) return { kind: 'deny-call', reason };
    if (guardian) permissions.expect(event);
    if (own && verbOf(event.call) === 'stage') await meter.exactly(event, own);
    else if (own) meter.soon(event, own);
    return event.call.own ? { kind: 'allow-call', reason: 'AgenticOS tools write only to the state folder.' } : null;
  }

  async #askOperator(event: SessionEvent, { row }: AgentRecord, cancel: AbortSignal): Promise<SessionAnswer | null> {
    const answer = await this.#parts.permissions.ask(event, row.agent_id, cancel);
    if (!answer) return null;
    return answer.allow
      ? { kind: 'permit' }
      : { kind: 'refuse', reason: `The operator denied this. ${answer.note}`.trim() };
  }

  async #onTurnEnd(event: SessionEvent, own: AgentRecord): Promise<SessionAnswer | null> {
    if (own.gate && !event.prolonged) {
      const reason = `${own.row.agent_id} is still at its gate. Call gate again, with no output, to wait for the decision.`;
      return { kind: 'keep-going', reason };
    }
    this.#parts.meter.soon(event, own);
    if (event.caller !== event.mainCaller) await this.#parts.callers.markEnded(own, event.caller);
    return null;
  }
}
