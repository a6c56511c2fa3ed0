import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { markdownChunks, slices } from './chunks';

test('pieces are small, and hold every line of the text in order', async () => {
  const run = fc.tuple(
    fc.constantFrom('word', '', '```js', '```', '| - | - |', '| word |', 'x'.repeat(30_000)),
    fc.constantFrom(1, 1, 20, 3000),
  );
  await fc.assert(
    fc.property(fc.array(run, { maxLength: 8 }), (runs) => {
      let count = 0;
      const text = runs
        .flatMap(([line, times]) => Array(line.length > 99 ? 1 : times).fill(line))
        .join('\n')
        .replaceAll('word', () => `w${count++};`);
      const chunks = [...markdownChunks(text)].map((chunk) => chunk.text);
      expect(Math.max(...chunks.map(({ length }) => length))).toBeLessThan(25_000);
      expect([...new Set(chunks.join('').match(/w\d+;/g))]).toEqual(text.match(/w\d+;/g) ?? []);
      expect([...slices(text)].join('')).toBe(text);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test('a long code block is reopened in each piece', () => {
  const chunks = [...markdownChunks(`\`\`\`js\n${'let a;\n'.repeat(3000)}\`\`\``)];
  expect(chunks.length).toBeGreaterThan(3);
  expect(chunks.filter(({ text }) => !text.startsWith('```js\n'))).toEqual([]);
});
