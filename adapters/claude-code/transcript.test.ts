import fs from 'node:fs';
import { expect } from 'vitest';
import { test } from '../../testing/each-sandbox';
import { Transcript } from './transcript';

const reply = (id, input_tokens) =>
  `${JSON.stringify({ type: 'assistant', message: { id, usage: { input_tokens, cache_read_input_tokens: 1000, output_tokens: 5 } } })}\n`;

test('context is the last request, and totals count each reply once, across partial and huge lines', ({ box }) => {
  const file = box.write(
    't.jsonl',
    `${reply('a', 10)}${reply('a', 10)}not json "usage"\n${'x'.repeat(9 << 20)}\n${reply('b', 20).slice(0, 40)}`,
  );
  const transcript = new Transcript(file);
  transcript.catchUp();
  expect([transcript.context, transcript.total]).toEqual([1010, 1015]);
  fs.appendFileSync(file, reply('b', 20).slice(40));
  transcript.catchUp();
  expect([transcript.context, transcript.total]).toEqual([1020, 2040]);
});
