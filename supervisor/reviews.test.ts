import { expect, onTestFinished, test } from 'vitest';
import { held, startModel } from '../testing/model';
import { row, stageText } from '../testing/sandbox';
import { apiBackend } from '../adapters/anthropic-api/backend';
import { review } from './reviews';

test('the deadline covers all attempts together', async () => {
  const model = await startModel();
  onTestFinished(model.close);
  model.replies.push({ status: 529 }, held().reply);
  const backend = apiBackend('key', (url, init) => fetch(model.url + new URL(url).pathname, init));
  const subject = {
    row: row('A'),
    text: stageText('Work'),
    extra: null,
    check: '',
    findings: [],
    ask: '',
    evidence: '',
    material: null,
  };
  await expect(review(backend, 'a-model', subject, new AbortController().signal, 2000)).rejects.toThrow(
    'did not answer within 2 s',
  );
  expect(model.requests).toHaveLength(2);
});
