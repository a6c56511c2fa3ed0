// A driven agent's calls of our tools. None of them waits: its turn is ended, and the driver waits in its place.
import type { Conversation } from '../../adapters/conversation';
import { plainCall } from '../../adapters/session';
import { keyOf } from '../../shared/names';
import { newId } from '../../state/write';
import { serverAsOwner } from '../hooks/callers';
import type { Hooks } from '../hooks/hooks';
import { voidIfChanged } from '../operations/changed-tree';
import { perform, refusal, reply, type Reply } from '../tool-server';

const NEVER = new AbortController().signal;
const TURN_IS_OVER =
  'This is not an approval. Call no more tools, and end your turn now. The answer will come as your next message.';

export interface Awaited {
  text: string;
  /** Unset if the call failed. */
  action: string | undefined;
}

function awaitedOf({ content: [first], isError }: Reply): Awaited {
  const text = first?.text ?? '';
  return { text, action: isError ? undefined : (JSON.parse(text) as { action?: string }).action };
}

export class OwnCalls {
  readonly #agentId: string;
  readonly #hooks: Hooks;
  readonly #conversation: Conversation;
  #waiting: Promise<Awaited> | null = null;

  constructor(agentId: string, hooks: Hooks, conversation: Conversation) {
    this.#agentId = agentId;
    this.#hooks = hooks;
    this.#conversation = conversation;
  }

  get isWaiting(): boolean {
    return this.#waiting !== null;
  }

  async answer(verb: string, input: Record<string, unknown>): Promise<Reply> {
    const agent_id = this.#agentId;
    await this.#conversation.caughtUp();
    if (this.#waiting || this.#conversation.isBetweenTurns) return refusal(`Nothing was done. ${TURN_IS_OVER}`);
    if (verb !== 'status' && keyOf(String(input.agent_id)) !== keyOf(agent_id))
      return refusal(`You are ${agent_id}. Call again with that agent_id.`);
    const call = plainCall({ id: newId(), tool: verb, kind: 'supervision', own: { verb, waits: false }, input });
    const answer = await this.#hooks.handle(this.#conversation.event('before-call', { call }), NEVER);
    if (answer?.kind === 'deny-call') return refusal(answer.reason);

    const result = await this.#perform(verb, input, AbortSignal.abort());
    if (awaitedOf(result).action !== 'waiting') return result;
    // `gate` with no output takes up every wait but that for another agent.
    this.#waiting ??= verb === 'wait' ? this.#wait(verb, input) : this.#wait('gate', { agent_id });
    await this.#conversation.endTurn();
    return reply(JSON.stringify({ action: 'waiting', message: TURN_IS_OVER }));
  }

  /** What the agent is waiting for, once it has come. With no call of its own under way, that is its gate. */
  async outcome(): Promise<Awaited> {
    const awaited = await (this.#waiting ??= this.#wait('gate', { agent_id: this.#agentId }));
    this.#waiting = null;
    return awaited;
  }

  async #wait(verb: string, input: object): Promise<Awaited> {
    return awaitedOf(await this.#perform(verb, input, NEVER));
  }

  #perform(verb: string, input: object, signal: AbortSignal): Promise<Reply> {
    const { folder } = this.#hooks;
    const self = serverAsOwner(this.#conversation.event('other'), null);
    const beforeApproval = (): Promise<void> => voidIfChanged(folder, this.#agentId);
    return perform(verb, { folder, self, signal, tell() {}, beforeApproval }, input);
  }
}
