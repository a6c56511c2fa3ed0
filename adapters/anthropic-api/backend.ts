import Anthropic, { APIConnectionError, APIError, type ClientOptions } from '@anthropic-ai/sdk';
import { isObject } from '../../shared/validation';
import { contentOf, MAX_SEARCH_TURNS, tokensIn, type Backend, type Question, type Source } from '../backend';
import { httpFailure, stopFailure } from '../failures';

const MAX_TOKENS = 8192;
const WEB_SEARCH = { type: 'web_search_20250305', name: 'web_search', max_uses: 8 } as const;

const textOf = (blocks: Anthropic.ContentBlock[]): string =>
  blocks.map((block) => (block.type === 'text' ? block.text : '')).join('');

function sourcesIn(block: Anthropic.ContentBlock): Source[] {
  if (block.type === 'web_search_tool_result') return Array.isArray(block.content) ? block.content : [];
  const citations = block.type === 'text' ? (block.citations ?? []) : [];
  return citations.flatMap((each) =>
    each.type === 'web_search_result_location' ? [{ title: each.title ?? each.url, url: each.url }] : [],
  );
}

export function apiBackend(apiKey: string, fetch: ClientOptions['fetch']): Backend {
  const client = new Anthropic({ apiKey, fetch, authToken: null, logLevel: 'off' });

  // The SDK's timeout is for each attempt, so the overall deadline comes through the signal.
  async function send(
    { model, system, signal }: Question,
    rest: Pick<Anthropic.MessageCreateParams, 'messages' | 'tools' | 'output_config'>,
  ) {
    try {
      return await client.messages.create({ model, system, max_tokens: MAX_TOKENS, ...rest }, { signal });
    } catch (error) {
      if (error instanceof APIConnectionError)
        throw new Error(`Cannot reach ${client.baseURL}. Check the network.`, { cause: error });
      if (!(error instanceof APIError)) throw error;
      const body: unknown = isObject(error.error) && error.error.error;
      throw httpFailure(
        error.status,
        model,
        String(isObject(body) ? body.message : error.message).replaceAll(apiKey, '[key]'),
      );
    }
  }

  return {
    async structured(question, schema) {
      const reply = await send(question, {
        messages: [{ role: 'user', content: contentOf(question) }],
        output_config: { format: { type: 'json_schema', schema } },
      });
      if (reply.stop_reason !== 'end_turn') throw stopFailure(reply.stop_reason);
      const tokens = tokensIn(reply.usage);
      try {
        return { value: JSON.parse(textOf(reply.content)) as unknown, tokens };
      } catch {
        return { value: null, tokens };
      }
    },

    async search(question) {
      const blocks: Anthropic.ContentBlock[] = [];
      let tokens = 0;
      for (let turn = 0; turn < MAX_SEARCH_TURNS; turn++) {
        // A paused turn goes on when what it has said so far is sent back.
        const said = blocks.length ? [{ role: 'assistant', content: blocks } as const] : [];
        const reply = await send(question, {
          messages: [{ role: 'user', content: contentOf(question) }, ...said],
          tools: [WEB_SEARCH],
        });
        if (!reply.stop_reason) throw stopFailure(null);
        blocks.push(...reply.content);
        tokens += tokensIn(reply.usage);
        if (reply.stop_reason === 'pause_turn') continue;
        if (reply.stop_reason !== 'end_turn') throw stopFailure(reply.stop_reason);
        const parts = blocks.map((block) => (block.type === 'text' ? block.text : '\n\n'));
        return { text: parts.join('').replace(/\n{3,}/g, '\n\n'), sources: blocks.flatMap(sourcesIn), tokens };
      }
      throw new Error(`The research was still going after ${MAX_SEARCH_TURNS} turns. Ask a narrower question.`);
    },
  };
}
