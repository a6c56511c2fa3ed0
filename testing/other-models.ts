// A scripted model on loopback for the agents that do not speak Anthropic's API: Responses, Gemini and chat completions.
import { once } from 'node:events';
import http from 'node:http';
import { text as readText } from 'node:stream/consumers';

const [INPUT, OUTPUT] = [20_000, 50];
let ids = 0;

const withIds = (calls) => calls.map((call) => ({ ...call, id: `call_${++ids}` }));

/** For each API: the events that carry one reply, which is words or else calls. */
const WIRES = [
  {
    path: /\/responses$/,
    events(text, calls) {
      const id = `resp_${++ids}`;
      const message = { type: 'message', role: 'assistant', id: `msg_${ids}` };
      const words = [
        { type: 'response.output_item.added', item: { ...message, content: [] } },
        { type: 'response.output_text.delta', delta: text },
        { type: 'response.output_item.done', item: { ...message, content: [{ type: 'output_text', text }] } },
      ];
      const items = calls.map(({ id: call_id, name, namespace, input }) =>
        typeof input === 'string'
          ? { type: 'custom_tool_call', call_id, name, input }
          : { type: 'function_call', call_id, name, namespace, arguments: JSON.stringify(input) },
      );
      const usage = { input_tokens: INPUT, output_tokens: OUTPUT, total_tokens: INPUT + OUTPUT };
      return [
        { type: 'response.created', response: { id } },
        ...(text ? words : items.map((item) => ({ type: 'response.output_item.done', item }))),
        { type: 'response.completed', response: { id, usage } },
      ];
    },
  },
  {
    path: /enerateContent/,
    events(text, calls) {
      const parts = text ? [{ text }] : calls.map(({ name, input }) => ({ functionCall: { name, args: input } }));
      const usageMetadata = { promptTokenCount: INPUT, candidatesTokenCount: OUTPUT, totalTokenCount: INPUT + OUTPUT };
      return [{ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }], usageMetadata }];
    },
  },
  {
    path: /\/chat\/completions$/,
    events(text, calls) {
      const tool_calls = calls.map(({ id, name, input }, index) => ({
        index,
        id,
        type: 'function',
        function: { name, arguments: JSON.stringify(input) },
      }));
      const usage = { prompt_tokens: INPUT, completion_tokens: OUTPUT, total_tokens: INPUT + OUTPUT };
      return [
        { choices: [{ index: 0, delta: { role: 'assistant', ...(text ? { content: text } : { tool_calls }) } }] },
        { choices: [{ index: 0, delta: {}, finish_reason: text ? 'stop' : 'tool_calls' }], usage },
      ];
    },
  },
];

/** `replyTo` gets each request that offers tools. It answers with `{ text }`, one or more `{ name, input }`, or `{ status }`. */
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
    const events = wire.events(reply.text, reply.text ? [] : withIds([reply].flat()));
    if (incoming.url.includes(':generateContent'))
      return void response.writeHead(200, json).end(JSON.stringify(events[0]));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
  });
  // It is the programs' proxy too, and lets nothing out.
  server.on('connect', (_request, socket) => socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
