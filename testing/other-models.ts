// A scripted model on loopback for the agents that do not speak Anthropic's API: Responses, Gemini and chat completions.
import { once } from 'node:events';
import http from 'node:http';
import { text as readText } from 'node:stream/consumers';

const TOKENS = { input: 20_000, output: 50 };
let ids = 0;

/** For each API: the events that carry one reply, which is `{ text }` or `{ name, input }`. */
const WIRES = [
  {
    path: /\/responses$/,
    events({ text, name, namespace, input }) {
      const id = `resp_${++ids}`;
      const call =
        typeof input === 'string'
          ? { type: 'custom_tool_call', input }
          : { type: 'function_call', namespace, arguments: JSON.stringify(input) };
      const message = { type: 'message', role: 'assistant', id: `msg_${ids}` };
      const item = name
        ? { ...call, name, call_id: `call_${ids}` }
        : { ...message, content: [{ type: 'output_text', text }] };
      const usage = { input_tokens: TOKENS.input, output_tokens: TOKENS.output, total_tokens: 20_050 };
      const words = [
        { type: 'response.output_item.added', item: { ...message, content: [] } },
        { type: 'response.output_text.delta', delta: text },
      ];
      return [
        { type: 'response.created', response: { id } },
        ...(name ? [] : words),
        { type: 'response.output_item.done', item },
        { type: 'response.completed', response: { id, usage } },
      ];
    },
  },
  {
    path: /enerateContent/,
    events: ({ text, name, input }) => [
      {
        candidates: [
          {
            content: { role: 'model', parts: [name ? { functionCall: { name, args: input } } : { text }] },
            finishReason: 'STOP',
          },
        ],
        usageMetadata: { promptTokenCount: TOKENS.input, candidatesTokenCount: TOKENS.output, totalTokenCount: 20_050 },
      },
    ],
  },
  {
    path: /\/chat\/completions$/,
    events({ text, name, input }) {
      const call = { index: 0, id: `call_${++ids}`, type: 'function' };
      const delta = name
        ? { tool_calls: [{ ...call, function: { name, arguments: JSON.stringify(input) } }] }
        : { content: text };
      const usage = { prompt_tokens: TOKENS.input, completion_tokens: TOKENS.output, total_tokens: 20_050 };
      return [
        { choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] },
        { choices: [{ index: 0, delta: {}, finish_reason: name ? 'tool_calls' : 'stop' }], usage },
      ];
    },
  },
];

/** `replyTo` gets each request that offers tools. It answers with a reply, `{ status }`, or a promise of one. */
export async function startOtherModels(replyTo) {
  const server = http.createServer(async (incoming, response) => {
    const raw = await readText(incoming).catch(() => '');
    const wire = WIRES.find(({ path }) => path.test(incoming.url));
    if (!wire || !raw) return void response.writeHead(404).end();
    const request = { raw, body: JSON.parse(raw), url: incoming.url };
    response.on('close', () => (request.closed = true));
    const reply = request.body.tools?.length ? await replyTo(request) : { text: 'A title' };
    const json = { 'content-type': 'application/json' };
    if (reply.status) {
      const error = { code: reply.status, message: reply.status === 401 ? 'Incorrect API key' : 'Scripted failure' };
      return void response.writeHead(reply.status, json).end(JSON.stringify({ error }));
    }
    const events = wire.events(reply);
    if (incoming.url.includes(':generateContent'))
      return void response.writeHead(200, json).end(JSON.stringify(events[0]));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
