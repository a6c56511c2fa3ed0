// A worker's conversation, over the Agent Client Protocol.
import type { PromptResponse, SessionNotification, UsageUpdate } from '@agentclientprotocol/sdk';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { parseSession, sessionName } from '../../shared/runners';
import type { Program } from '../../system/processes/execute';
import type { Guarded } from '../../system/processes/guarded';
import { ProgramFailure, type Conversation, type ConversationOrder, type Listener, type Turn } from '../conversation';
import { plainEvent, type SessionEvent, type SessionProtocol } from '../session';
import { Link } from './link';
import { PLAIN_PROTOCOL } from './plain-protocol';
import { presetOf } from './presets';
import { openSession, setMode } from './sessions';
import { callsOf, reply } from './tool-calls';
import { OpenTurn } from './turn';
import { TurnEnd } from './turn-end';

/** A program that has not ended its turn by then is ended itself. */
const CANCEL_MS = 15_000;
const STOPS: Record<string, string> = {
  refusal: "'s model refused to go on",
  max_tokens: "'s reply was cut off",
  max_turn_requests: ' made as many requests as it may in one turn',
};

/** The driver's own guard ends it. */
function startChild({ command, args, env: own }: Program, env: NodeJS.ProcessEnv, cwd: string): Guarded {
  const child = spawn(command, args, { cwd, env: { ...env, ...own }, windowsHide: true });
  const { stdin, stdout, stderr } = child;
  // Its last words may still be in the pipe.
  const ended = once(child, 'exit').then(([code]) => new Promise<number | null>((end) => setTimeout(end, 100, code)));
  return { stdin: stdin.on('error', () => {}), stdout, stderr, ended, stop: () => void child.kill() };
}

export class AcpConversation implements Conversation {
  readonly protocol: SessionProtocol;
  readonly failed: Promise<never>;
  readonly #order: ConversationOrder;
  readonly #link: Link;
  readonly #denials = new Map<string, string>();
  #giveUp: (failure: unknown) => void = () => {};
  #listener: Listener | null = null;
  #sessionId = '';
  #resumable = false;
  #leftOver = false;
  #turn: OpenTurn | null = null;
  #end: TurnEnd | null = null;
  #usage: UsageUpdate | null = null;
  #tokens: { earlier: number; inTurn: number };

  constructor(order: ConversationOrder) {
    this.#order = order;
    this.#tokens = { earlier: order.tokens, inTurn: 0 };
    this.#link = new Link({
      preset: presetOf(order.runner, order.command),
      purpose: 'work',
      model: order.model,
      start: (program, env) => startChild(program, env, order.cwd),
      onUpdate: (notification) => this.#follow(notification),
      // Between turns, and so at a gate, nothing is permitted.
      onPermission: async (request) => reply(request, (await this.#turn?.permits(request)) ?? false),
    });
    this.failed = Promise.race([this.#link.failed, new Promise<never>((_, reject) => (this.#giveUp = reject))]);
    this.failed.catch(() => {});
    this.protocol = {
      ...PLAIN_PROTOCOL,
      followUsage: () => () => ({ ...this.#measured(), said: [] }),
      hasResult: ({ call }) => this.#denials.has(call.id),
      wasTold: ({ call }, text) => this.#denials.get(call.id)?.includes(text) ?? false,
    };
  }

  async open(tools: Program, listener: Listener): Promise<boolean> {
    const { resume } = this.#order;
    const opened = await openSession(this.#link, { ...this.#order, tools, resume: resume && parseSession(resume).id });
    [this.#sessionId, this.#resumable, this.#listener] = [opened.sessionId, opened.resumable, listener];
    return opened.resumed;
  }

  event(kind: SessionEvent['kind'], fields: Partial<SessionEvent> = {}): SessionEvent {
    const { runner, cwd } = this.#order;
    const contextWindow = this.#usage?.size ?? null;
    return { ...plainEvent(kind, sessionName(runner, this.#sessionId), cwd), contextWindow, ...fields };
  }

  async prompt(text: string): Promise<Turn> {
    const [link, sessionId] = [this.#link, this.#sessionId];
    const { name, ends = 'after-the-call' } = link.preset;
    let overdue: NodeJS.Timeout | undefined;
    const end = (this.#end = new TurnEnd(ends, () => {
      const stubborn = new ProgramFailure(`${name} did not end its turn when told to, so it was ended.`);
      overdue = setTimeout(this.#giveUp, CANCEL_MS, stubborn);
      return link.ask((agent) => agent.notify('session/cancel', { sessionId })).catch(this.#giveUp);
    }));
    const turn = (this.#turn = new OpenTurn({
      onEvent: async (event, cancel) => this.#listener?.onEvent(event, cancel) ?? null,
      onWords: (words) => this.#listener?.onWords(words),
      event: (kind, fields) => this.event(kind, fields),
      callsOf: (known) => callsOf(known, link.preset, this.#order.cwd),
      denials: this.#denials,
      end,
    }));
    const prompt = [{ type: 'text' as const, text }];
    const response = await link
      .ask<PromptResponse>((agent) => agent.request('session/prompt', { sessionId, prompt }))
      // Some answer a cancelled turn with an error.
      .catch((error: unknown): PromptResponse | Promise<never> =>
        overdue ? { stopReason: 'cancelled' } : Promise.reject(error),
      );
    clearTimeout(overdue);
    this.#turn = null;
    this.#countTurn(response);
    const { said, untold } = await turn.close();
    this.#leftOver = end.forgotten || turn.hasCallsRunning;
    const stop = STOPS[response.stopReason];
    if (stop) throw new ProgramFailure(`${name}${stop}. Continue it with a note.`);
    return {
      said,
      untold: end.forgotten ? [`You may have lost your last turn. It began:\n${text}`, ...untold] : untold,
    };
  }

  get isBetweenTurns(): boolean {
    return this.#end?.signal.aborted ?? true;
  }

  get mayRest(): boolean {
    return this.#resumable && !this.#leftOver;
  }

  async endTurn(): Promise<void> {
    await this.#end?.forGate();
  }

  async caughtUp(): Promise<unknown> {
    return this.#turn?.caughtUp();
  }

  #measured() {
    const { used = null, cost } = this.#usage ?? {};
    const usd = cost?.currency === 'USD' ? cost.amount : null;
    return { context: used || null, total: this.#tokens.earlier + this.#tokens.inTurn, usd };
  }

  /** The count that comes with a turn's end is not in the stable protocol yet, so it may be missing. */
  #countTurn({ usage }: PromptResponse & { usage?: { totalTokens?: number } }): void {
    const { earlier, inTurn } = this.#tokens;
    this.#tokens = { earlier: earlier + (Number(usage?.totalTokens) || inTurn), inTurn: 0 };
    this.#listener?.onUsage(this.#measured());
  }

  /** What comes outside a turn is the replay of an earlier conversation. */
  #follow({ update }: SessionNotification): void {
    const turn = this.#turn;
    if (!turn) return;
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        return update.content.type === 'text' ? turn.addWords(update.content.text) : undefined;
      case 'tool_call':
      case 'tool_call_update':
        return turn.follow(update);
      case 'usage_update':
        if (update.used !== this.#usage?.used) this.#tokens.inTurn += update.used;
        // A cancelled turn may count as empty.
        this.#usage = { ...update, used: update.used || (this.#usage?.used ?? 0) };
        return this.#listener?.onUsage(this.#measured());
      case 'current_mode_update': {
        // Leaving a plan may drop it into a mode in which it no longer asks.
        const { mode } = this.#link.preset;
        if (mode && ![mode, 'plan'].includes(update.currentModeId))
          setMode(this.#link, this.#sessionId, mode).catch(this.#giveUp);
      }
    }
  }
}
