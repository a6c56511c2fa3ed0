// The only stand-in in these tests: a scripted Messages API on loopback, for the real SDK and the real Claude Code.
import { once } from 'node:events';
import http from 'node:http';
import { text as readText } from 'node:stream/consumers';

let ids = 0;

export const say = (text) => ({ type: 'text', text });
export const tool = (name, input) => ({ type: 'tool_use', name, input });
export const aos = (verb, input) => tool(`mcp__plugin_agenticos_aos__${verb}`, input);
export const work = (agent_id, output) => ({
  agent_id,
  output,
  summary: `Summary: ${output}`,
  confidence: 'High: it was checked.',
});

const textOf = (content) =>
  typeof content === 'string' ? content : (content ?? []).map((block) => block.text ?? '').join('\n');

function stream(response, message) {
  const send = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send('message_start', { message: { ...message, content: [], stop_reason: null } });
  message.content.forEach((block, index) => {
    const calls = block.type.endsWith('tool_use');
    send('content_block_start', {
      index,
      content_block: { ...block, ...(calls && { input: {} }), ...(block.type === 'text' && { text: '' }) },
    });
    if (calls)
      send('content_block_delta', {
        index,
        delta: { type: 'input_json_delta', partial_json: JSON.stringify(block.input) },
      });
    if (block.type === 'text') send('content_block_delta', { index, delta: { type: 'text_delta', text: block.text } });
    send('content_block_stop', { index });
  });
  send('message_delta', { delta: { stop_reason: message.stop_reason }, usage: message.usage });
  send('message_stop', {});
  response.end();
}

export async function startModel() {
  const scripts = [];
  const model = {
    requests: [],
    /** Replies for the reviewer and researcher, in turn. A reply is blocks, a verdict, `{ look }`, `{ status }`, or a promise of one. */
    replies: [],
    /** One step for each turn of the conversation whose first message holds `marker`. The newest script wins. */
    script: (marker, steps) => scripts.unshift({ marker, steps }),
    requestsOf: (marker) => model.requests.filter((request) => request.marker === marker),
    /** How often some words stand in what the conversation's model was last sent. */
    timesTold: (marker, words) => JSON.stringify(model.requestsOf(marker).at(-1).body.messages).split(words).length - 1,
    /** The text of every tool result that the conversation has been given so far. */
    resultsOf: (marker) => model.requestsOf(marker).at(-1)?.results ?? [],
  };

  async function replyTo(request) {
    const { messages, tools = [] } = request.body;
    const script = tools.length > 5 && scripts.find(({ marker }) => textOf(messages[0].content).includes(marker));
    if (script) {
      request.marker = script.marker;
      const step = script.steps[messages.filter(({ role }) => role === 'assistant').length] ?? say('Finished.');
      return typeof step === 'function' ? step(request) : step;
    }
    const isJob =
      /You (review one stage|do research)/.test(textOf(request.body.system)) ||
      tools.some(({ name }) => name === 'web_search');
    const answered = JSON.stringify(messages).includes('"name":"StructuredOutput"');
    const next = isJob && !answered ? model.replies.shift() : null;
    const reply = await (typeof next === 'function' ? next(request) : next);
    if (!reply?.verdict && !reply?.look) return reply ?? say('Nothing to add.');
    const value = { notes: reply.verdict ? [`Notes behind ${reply.verdict}.`] : [], ...reply };
    return tools.some(({ name }) => name === 'StructuredOutput')
      ? tool('StructuredOutput', value)
      : say(JSON.stringify(value));
  }

  const server = http.createServer(async (incoming, response) => {
    const raw = await readText(incoming).catch(() => '');
    if (!raw || !/\/v1\/messages(\?|$)/.test(incoming.url))
      return void response.writeHead(200, { 'content-type': 'application/json' }).end('{"input_tokens":100}');
    const body = JSON.parse(raw);
    const results = body.messages
      .flatMap(({ content }) => (Array.isArray(content) ? content : []))
      .filter(({ type }) => type === 'tool_result')
      .map(({ content }) => textOf(content));
    const request = { at: performance.now(), headers: incoming.headers, body, raw, results };
    response.on('close', () => (request.closed = true));
    model.requests.push(request);
    const reply = await replyTo(request);
    if (reply.status) {
      const error = { type: 'error', error: { type: 'api_error', message: reply.message ?? 'Scripted failure' } };
      return void response
        .writeHead(reply.status, { 'content-type': 'application/json', 'retry-after-ms': '1', 'retry-after': '0' })
        .end(JSON.stringify(error));
    }
    const blocks = reply.type || Array.isArray(reply) ? [reply].flat() : reply.content;
    const content = blocks.map((block) => (block.type === 'tool_use' ? { id: `toolu_${++ids}`, ...block } : block));
    const message = {
      id: `msg_${++ids}`,
      type: 'message',
      role: 'assistant',
      model: body.model,
      content,
      stop_reason: reply.stop_reason ?? (content.some(({ type }) => type === 'tool_use') ? 'tool_use' : 'end_turn'),
      usage: { input_tokens: reply.tokens ?? 20_000, output_tokens: 50 },
    };
    if (body.stream) stream(response, message);
    else response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(message));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  model.url = `http://127.0.0.1:${server.address().port}`;
  model.close = () => {
    server.closeAllConnections();
    server.close();
  };
  return model;
}

/** A reply that the test releases when it chooses. */
export function held() {
  const { promise, resolve } = Promise.withResolvers();
  return { reply: () => promise, release: resolve };
}
