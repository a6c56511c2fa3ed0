import type { SessionAnswer, SessionEvent, SessionProtocol } from '../../adapters/session';
import { heldMessage, isHeld } from '../../shared/mission/inputs';
import type { AgentRecord, ProcessRef } from '../../shared/records';
import { messageOf } from '../../shared/text';
import { readAssignment } from '../../state/assignments';
import type { StateFolder } from '../../state/folder';
import { restoreUnsaved, takeNotes } from '../../state/notes';
import { readRecord } from '../../state/records';
import { isWorker } from '../operations/claims';
import { resume } from '../operations/resume';
import { Callers, serverAsOwner } from './callers';
import { journalEvent } from './journal';
import { Meter } from './meter';
import { SessionReporter } from './ordinary-session';
import { agentNamed, verbOf } from './our-calls';
import { Permissions } from './permissions';
import { heldByPlan } from './plan-rules';
import { heldBack, helperHeldBack, notStarted, offLimits } from './rules';

const partsFor = (folder: StateFolder, protocol: SessionProtocol, server: ProcessRef | null) => ({
  folder,
  protocol,
  callers: new Callers(folder, server, protocol.canBeWoken()),
  meter: new Meter(folder, protocol),
  permissions: new Permissions(folder, protocol),
});

const ENDING_VERBS = ['stage', 'gate', 'done'];

const paragraphs = (...parts: (string | null)[]): string => parts.filter(Boolean).join('\n\n');
const telling = (text: string): SessionAnswer | null => (text ? { kind: 'tell', text } : null);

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
    const { callers, permissions, folder } = this.#parts;
    if (kind === 'turn-ended' || kind === 'session-ended') permissions.settle(event);
    const beginsWorker = kind === 'turn-began' && this.#mustStartAs !== undefined;
    const opening = beginsWorker && process.env.AGENTICOS_RESUMED ? await this.#startAgain(event, cancel) : '';

    const named = verb && agentNamed(event.call);
    if (named) callers.note(event.caller, named);
    const agents = await callers.agentsOf(event.caller, event);
    if (verb === 'start' && !named) callers.expectNewcomer(event.caller);
    const [own] = agents;
    if (own) this.#mustStartAs = undefined;
    // A helper that a supervised agent spawns works within that agent's bounds.
    const [guardian] = own ? [own] : await callers.agentsOf(event.mainCaller, event);
    if (kind === 'after-call') return guardian ? this.#afterTool(event, own, guardian) : null;
    this.#reporter?.follow(event, guardian !== undefined);
    if (kind === 'permission') return this.#askOperator(event, own, guardian, cancel);
    if (kind !== 'before-call' && guardian && (own || event.ended)) journalEvent(folder, guardian, event);

    if (event.helpersEnded) await callers.noteHelpersEnded(event);
    const goOn = own && event.mayProlong && (await this.#reasonToGoOn(own));
    if (goOn) return { kind: 'keep-going', reason: goOn };
    if (kind === 'session-ended') await callers.endSession(event);
    else await callers.follow(event, agents);

    if (kind === 'before-call') return this.#beforeTool(event, verb, own, guardian);
    if (kind === 'turn-ended' && own && event.contextWindow) this.#parts.meter.soon(event, own);
    const text = kind === 'turn-began' && own ? opening || (await takeNotes(folder, own)) : opening;
    return text || beginsWorker ? { kind: 'tell', text } : null;
  }

  async #startAgain(event: SessionEvent, signal: AbortSignal): Promise<string> {
    const { folder, callers, protocol } = this.#parts;
    const agent_id = this.#mustStartAs ?? '';
    await restoreUnsaved(folder, agent_id, protocol.missingFrom);
    callers.note(event.caller, agent_id);
    const context = { folder, self: serverAsOwner(event, event.session), signal, tell() {} };
    return resume(context, agent_id).catch(messageOf);
  }

  async #reasonToGoOn(own: AgentRecord): Promise<string> {
    const atGate = `${own.row.agent_id} is still at its gate. Call gate again, with no output, to wait for the decision.`;
    const held = isHeld(readAssignment(this.folder, own.row.agent_id), own) ? heldMessage(own) : null;
    return paragraphs(await takeNotes(this.folder, own), own.gate ? atGate : held);
  }

  async #beforeTool(
    event: SessionEvent,
    verb: string | null,
    own: AgentRecord | undefined,
    guardian: AgentRecord | undefined,
  ): Promise<SessionAnswer | null> {
    const { folder, protocol, meter, callers, permissions } = this.#parts;
    const { call } = event;
    const refusal =
      callers.outdated(event.caller) ||
      callers.impostor(event) ||
      (own ? heldBack(event, own) : guardian && helperHeldBack(event, guardian)) ||
      (guardian && heldByPlan(event, folder, guardian, own !== undefined)) ||
      (guardian && offLimits(event, folder, guardian, protocol)) ||
      (this.#mustStartAs && notStarted(event, this.#mustStartAs));
    const notes = async (): Promise<string> => (own ? takeNotes(folder, own) : '');
    if (refusal) return { kind: 'deny-call', reason: paragraphs(refusal, call.own?.waits ? null : await notes()) };

    // A stage must not end before a message is read, even at its gate. A call that may wait is judged only once.
    const ending = ENDING_VERBS.includes(verb ?? '') && event.mayWait === (call.own?.waits ?? false);
    const unread = ending ? await notes() : '';
    const next = own?.gate
      ? 'Read this, then call gate again.'
      : 'Nothing was submitted. Act on this, then call again.';
    if (unread) return { kind: 'deny-call', reason: paragraphs(next, unread) };

    if (guardian) permissions.expect(event);
    if (guardian) journalEvent(folder, guardian, event);
    if (own && verb === 'stage') await meter.exactly(event, own);
    else if (own) meter.soon(event, own);
    if (call.own) return { kind: 'allow-call', reason: 'AgenticOS tools write only to the state folder.' };
    return call.reportsBack ? null : telling(await notes());
  }

  async #afterTool(event: SessionEvent, own: AgentRecord | undefined, guardian: AgentRecord) {
    const { folder, meter } = this.#parts;
    journalEvent(folder, guardian, event);
    if (!own) return null;
    meter.soon(event, own);
    return event.ended?.outcome === 'interrupted' ? null : telling(await takeNotes(folder, own));
  }

  async #askOperator(
    event: SessionEvent,
    own: AgentRecord | undefined,
    guardian: AgentRecord | undefined,
    cancel: AbortSignal,
  ): Promise<SessionAnswer | null> {
    const { permissions, folder } = this.#parts;
    const answer = guardian ? await permissions.ask(event, guardian.row.agent_id, cancel) : null;
    // A worker has no terminal to ask in, and would wait for ever.
    if (!answer) return isWorker() ? { kind: 'refuse', reason: 'The operator gave no answer, so it is denied.' } : null;
    const current = own && answer.kind === 'refuse' && readRecord(folder, own.row.agent_id);
    return current ? { kind: 'refuse', reason: paragraphs(answer.reason, await takeNotes(folder, current)) } : answer;
  }
}
