import type { SessionAnswer, SessionEvent, SessionProtocol } from '../../adapters/session';
import { heldMessage, isHeld } from '../../shared/mission/inputs';
import type { AgentRecord, ProcessRef } from '../../shared/records';
import { readAssignment } from '../../state/assignments';
import type { StateFolder } from '../../state/folder';
import { Callers } from './callers';
import { Meter } from './meter';
import { SessionReporter } from './ordinary-session';
import { agentNamed, verbOf } from './our-calls';
import { Permissions } from './permissions';
import { heldByPlan } from './plan-rules';
import { heldBack, helperHeldBack, notStarted, offLimits } from './rules';

const partsFor = (folder: StateFolder, protocol: SessionProtocol, server: ProcessRef | null) => ({
  folder,
  callers: new Callers(folder, server),
  meter: new Meter(folder, protocol),
  permissions: new Permissions(folder, protocol),
});

/** Answers a session's events. A caller that never called `start` gets no answer. */
export class Hooks {
  readonly #locate: () => ReturnType<typeof partsFor>;
  readonly #reporter: SessionReporter | null;
  #parts: ReturnType<typeof partsFor>;
  /** Set in a mission's worker, which may do nothing until it has started as that agent. */
  #mustStartAs = process.env.AGENTICOS_AGENT_ID;

  /** `server` is this process if it lives as long as the session, as the MCP server does. */
  constructor(locate: () => StateFolder, protocol: SessionProtocol, server: ProcessRef | null) {
    this.#locate = () => partsFor(locate(), protocol, server);
    this.#parts = this.#locate();
    this.#reporter = server && !this.#mustStartAs ? new SessionReporter(locate, protocol) : null;
  }

  get folder(): StateFolder {
    return this.#parts.folder;
  }

  /** Takes up the agents of a session that was resumed, or whose server was started again. */
  rejoin(session: string, mainCaller: string): Promise<void> {
    return this.#parts.callers.rejoin(session, mainCaller);
  }

  async handle(event: SessionEvent, cancel: AbortSignal): Promise<SessionAnswer | null> {
    const { kind } = event;
    if (kind === 'other') return null;
    const verb = kind === 'before-call' ? verbOf(event.call) : null;
    // A long session follows a change of the state folder setting, until it has an agent in one.
    if (verb && !this.#parts.callers.hasAgentIn(event)) this.#parts = this.#locate();
    const { callers, permissions } = this.#parts;
    if (kind === 'turn-ended' || kind === 'session-ended') permissions.settle(event);

    const named = verb && agentNamed(event.call);
    if (named) callers.note(event.caller, named);
    const agents = await callers.agentsOf(event.caller, event);
    if (verb === 'start' && !named) callers.expectNewcomer(event.caller);
    const [own] = agents;
    if (own) this.#mustStartAs = undefined;
    // A helper that a supervised agent spawns works within that agent's bounds.
    const [guardian] = own ? [own] : await callers.agentsOf(event.mainCaller, event);
    this.#reporter?.follow(event, guardian !== undefined);

    if (kind === 'permission') return guardian ? this.#askOperator(event, guardian, cancel) : null;
    if (event.helpersEnded) await callers.noteHelpersEnded(event);
    if (kind === 'session-ended') await callers.endSession(event);
    else if (own?.gate && event.mayProlong) {
      const reason = `${own.row.agent_id} is still at its gate. Call gate again, with no output, to wait for the decision.`;
      return { kind: 'keep-going', reason };
    } else if (own && event.mayProlong && isHeld(readAssignment(this.folder, own.row.agent_id), own)) {
      return { kind: 'keep-going', reason: heldMessage(own) };
    } else await callers.follow(event, agents);
    if (kind === 'before-call') return this.#beforeTool(event, own, guardian);
    if (kind === 'turn-ended' && own && event.contextWindow) this.#parts.meter.soon(event, own);
    return kind === 'turn-began' && this.#mustStartAs ? { kind: 'acknowledge' } : null;
  }

  async #beforeTool(
    event: SessionEvent,
    own: AgentRecord | undefined,
    guardian: AgentRecord | undefined,
  ): Promise<SessionAnswer | null> {
    const { folder, meter, callers, permissions } = this.#parts;
    const reason =
      callers.outdated(event.caller) ||
      callers.impostor(event) ||
      (own ? heldBack(event, own) : guardian && helperHeldBack(event, guardian)) ||
      (guardian && heldByPlan(event, folder, guardian, own !== undefined)) ||
      (guardian && offLimits(event, folder, guardian)) ||
      (this.#mustStartAs && notStarted(event, this.#mustStartAs));
    if (reason) return { kind: 'deny-call', reason };
    if (guardian) permissions.expect(event);
    if (own && verbOf(event.call) === 'stage') await meter.exactly(event, own);
    else if (own) meter.soon(event, own);
    return event.call.own ? { kind: 'allow-call', reason: 'AgenticOS tools write only to the state folder.' } : null;
  }

  async #askOperator(event: SessionEvent, { row }: AgentRecord, cancel: AbortSignal): Promise<SessionAnswer | null> {
    return this.#parts.permissions.ask(event, row.agent_id, cancel);
  }
}
