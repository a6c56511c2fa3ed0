// Takes a program through its turns. A gate holds because no turn begins until the operator has decided.
import type { Conversation, DriverOrder, DriverReport } from '../../adapters/conversation';
import { conversationWith } from '../../adapters/registry';
import type { WorkerEnd } from '../../adapters/runner';
import { questionIn } from '../../shared/halt';
import { isMessage, unheard } from '../../shared/notes';
import { ACTIVITY_FORMAT, type AgentRecord } from '../../shared/records';
import { isFinished } from '../../shared/row';
import { runnerName } from '../../shared/runners';
import { messageOf } from '../../shared/text';
import { StateFolder } from '../../state/folder';
import { peekPrivate } from '../../state/private-file';
import { processRef } from '../../state/processes';
import { readRecord } from '../../state/records';
import { Hooks } from '../hooks/hooks';
import { voidIfChanged } from '../operations/changed-tree';
import { listenerFor } from './listening';
import { OwnCalls } from './own-calls';
import { openToolPipe } from './tool-pipe';

const NEVER = new AbortController().signal;
const LAST_WORDS_CHARS = 4000;

type Report = (line: DriverReport) => void;

const paragraphs = (parts: string[]): string => parts.filter(Boolean).join('\n\n');

const lastHeard = (record: AgentRecord | null): string | undefined =>
  record?.notes.findLast((note) => note.heard && isMessage(note))?.id;

class Turns {
  readonly ownCalls: OwnCalls;
  readonly #agentId: string;
  readonly #hooks: Hooks;
  readonly #conversation: Conversation;
  readonly #report: Report;
  /** It made a call while its gate was open, or one ended then. */
  #stirred = false;
  #said = '';

  constructor(agentId: string, hooks: Hooks, conversation: Conversation, report: Report) {
    this.#report = report;
    this.#agentId = agentId;
    this.#hooks = hooks;
    this.#conversation = conversation;
    this.ownCalls = new OwnCalls(agentId, hooks, conversation);
  }

  noteCall(): void {
    this.#stirred ||= Boolean(this.#record?.gate);
  }

  async run(brief: string): Promise<WorkerEnd> {
    const before = this.#record;
    const opening = await this.#begin();
    if (this.#record?.owner?.process.pid !== process.pid) return { kind: 'failed', cause: opening };
    // A message is answered even at a gate. Otherwise a worker that finds one open has nothing to say yet.
    const waits = before?.gate && !unheard(before).length;
    let next = waits ? await this.#afterWaiting([brief]) : paragraphs([brief, opening]);
    for (let prolonged = false; next !== null;) {
      const heard = lastHeard(this.#record);
      const { said, untold } = await this.#conversation.prompt(next);
      this.#said = said.slice(-LAST_WORDS_CHARS);
      const record = this.#record;
      if (!record || isFinished(record.row)) break;
      // A message that came with a refusal must not wait for the decision.
      const hasMessage = untold.length > 0 && lastHeard(record) !== heard;
      const waiting = !hasMessage && (this.ownCalls.isWaiting || record.gate);
      const goOn: string | null = waiting || untold.length ? null : await this.#end(!prolonged);
      prolonged = goOn !== null && !unheard(record).length;
      next = waiting ? await this.#afterWaiting(untold) : paragraphs(untold) || goOn;
      if (next !== null) next = paragraphs([next, await this.#begin()]);
    }
    return { kind: 'idle', cause: this.#said };
  }

  get #record(): AgentRecord | null {
    return readRecord(this.#hooks.folder, this.#agentId);
  }

  async #begin(): Promise<string> {
    const answer = await this.#hooks.handle(this.#conversation.event('turn-began'), NEVER);
    return answer?.kind === 'tell' ? answer.text : '';
  }

  /** Why it must take another turn, if it must. */
  async #end(mayProlong: boolean): Promise<string | null> {
    const text = this.#said;
    const halt = questionIn(text) ? 'question' : 'turn-ended';
    const answer = await this.#hooks.handle(this.#conversation.event('turn-ended', { halt, text, mayProlong }), NEVER);
    return answer?.kind === 'keep-going' ? answer.reason : null;
  }

  /** The words that begin the next turn. Null if its work is over. */
  async #afterWaiting(untold: string[]): Promise<string | null> {
    const stirred = this.#stirred;
    this.#stirred = false;
    const voided = stirred && (await voidIfChanged(this.#hooks.folder, this.#agentId).then(() => '', messageOf));
    this.#report({ mayRest: this.#conversation.mayRest });
    const { text, action } = await this.ownCalls.outcome();
    this.#report({ mayRest: false });
    const record = this.#record;
    if (!record || record.stopped || isFinished(record.row)) return null;
    // Waiting again would fail again at once.
    if (!action && record.gate) throw new Error(text);
    return paragraphs([
      ...untold,
      voided || `Your call reached AgenticOS, which held your turn while it waited. This is its result:\n${text}`,
    ]);
  }
}

export async function drive(order: DriverOrder, report: Report): Promise<WorkerEnd> {
  const { agentId, resume } = order;
  const folder = new StateFolder(order.stateDir);
  const activity = peekPrivate(folder.fileOf('activity', agentId), ACTIVITY_FORMAT);
  const tokens = activity && activity.workId === readRecord(folder, agentId)?.workId ? activity.tokens : 0;

  const conversation = await conversationWith({ ...order, resume: resume?.session ?? null, tokens });
  const hooks = new Hooks(() => folder, conversation.protocol, processRef());
  const turns = new Turns(agentId, hooks, conversation, report);
  async function converse(): Promise<WorkerEnd> {
    const tools = await openToolPipe(order.pipe, (verb, input) => {
      report({ activity: `> ${verb}` });
      return turns.ownCalls.answer(verb, input);
    });
    const listener = listenerFor({ order, hooks, conversation, report, onCall: () => turns.noteCall() });
    const resumed = await conversation.open(tools.relay, listener);
    if (resume && !resumed) report({ afresh: true });
    const end = await turns.run(resume && !resumed ? resume.otherwise : order.brief);
    const cause = `${runnerName(order.runner)} did not load the AgenticOS tools. Let its settings allow the MCP server "agenticos"`;
    return end.kind === 'idle' && end.cause && !tools.wasOpened() ? { kind: 'failed', cause } : end;
  }
  return Promise.race([converse(), conversation.failed]);
}
