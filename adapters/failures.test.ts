import http from 'node:http';
import { once } from 'node:events';
import { expect, test, vi } from 'vitest';
import { apiBackend } from './anthropic-api/backend';
import { httpFailure } from './failures';

const PAGE =
  '<!DOCTYPE html>\n<html><head><title>502 Bad Gateway</title><style>p{}</style></head><body>nginx</body></html>';

test.for([
  [502, /^The service, or a proxy .* shortly \(502: Bad Gateway\)\.$/],
  [200, /^The reply did not come from a model/],
])('a web page with status %i is put in words', async ([status, words], { onTestFinished }) => {
  const server = http.createServer((_request, reply) =>
    reply.writeHead(status, { 'content-type': 'text/html', 'retry-after-ms': '1' }).end(PAGE),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void (server.close(), vi.unstubAllEnvs()));
  vi.stubEnv('ANTHROPIC_BASE_URL', `http://127.0.0.1:${server.address().port}`);
  const backend = apiBackend('sk-test-key', fetch);
  const question = { model: 'm', system: '', prompt: '', signal: new AbortController().signal };
  await expect(backend.structured(question, {})).rejects.toThrow(words);
  await expect(backend.search(question)).rejects.toThrow(words);
});

test('a failure with nothing to add ends at its cause, and a plain reason is kept', () => {
  expect(httpFailure(null, 'm', '<html><body></body></html>').message).toBe('The request failed.');
  expect(httpFailure(400, 'm', 'API Error: 400 Credit is too low').message).toBe(
    'The request failed (400: Credit is too low).',
  );
});
