import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { markdownTree } from './markdown-tree';

function read(node) {
  const inside = node.value ?? node.children.map(read).join('');
  return node.tagName === 'li' ? `${node.properties.dataMarker} ${inside.trim()}` : inside;
}
const drawn = async (text) => read(await markdownTree(text)).trim();
const tagsOf = (node) => [node.tagName ?? [], ...(node.children ?? []).map(tagsOf)].flat();

const AS_TYPED =
  String.raw`3~5 10~20 ~/src ~5 pkg/__init__.py __init__ __main__ _private snake_case_ _both_ a*b*c 2**8 x**2
  *.ts *.{js,ts} src/**/*.ts **/test/** *tmp* *args **kwargs a~~b~~c C:\Users\_me\*.txt \\server\share\ \d+\.\d+ \[x\] $5 $HOME
  $a_1$ &amp; &copy; &#35; a&b <T> </div> Vec<u8> <std::vector> <me@example.org> me@example.org <!--x--> [^1] m[i][j] f[0](x)
  [a](b.md) www.example.org https://example.org/a_b_c?x=1&amp;y C# :smile: word`.split(/\s+/);

test('what an agent types is what is drawn, in any company', async () => {
  const gap = fc.constantFrom(' ', ' ', '\n', '\n  ', ', ', '   ');
  const words = fc.array(fc.tuple(fc.constantFrom(...AS_TYPED), gap), { maxLength: 12 });
  await fc.assert(
    fc.property(words, async (pairs) => {
      const text = `So ${pairs.flat().join('')}end`;
      expect(await drawn(text)).toBe(text);
    }),
    { seed: 1, numRuns: 1500 },
  );
});

test('no letter or digit is lost or moved, whatever the markup', async () => {
  const part = fc.constantFrom(
    ...'a b 7 12. 3) * ** _ ~~ ` ``` [ ] ( ) ]( [^ ]: < > # - + | \\ & ; " https://c.d'.split(' '),
    ' ',
    '\n',
    '\n\n',
  );
  await fc.assert(
    fc.property(fc.array(part, { maxLength: 30, size: 'max' }), async (parts) => {
      const text = parts.join('');
      expect((await drawn(text)).match(/[a-z\d]/g)).toEqual(text.match(/[a-z\d]/g));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test.for([
  'Kind regards,\nThe team\n--\nSupport',
  '1. a\n1. b\n7. c',
  '2024. A year',
  '+ added\n- removed',
  '>= 3 retries',
  '>>> print(1)',
  '> 5 s is slow',
  '[^1]: It drops a table.',
  '[rfc]: https://example.org/rfc "Title"',
  'ends in C:\\dir\\\nnext',
])('%j is drawn as written', async (text) => {
  expect((await drawn(text)).replace(/\n+/g, '\n')).toBe(text);
});

test('real formatting is still drawn, and a link shows where it leads', async () => {
  const text =
    '# T\n\n**Bold:** *two words* ~~old~~ 这是**重要**的 `code` [site](https://example.org)\n\n> Said\n\n|a|\n|-|\n|b|';
  expect(tagsOf(await markdownTree(text)).join(' ')).toBe(
    'h1 p strong em del strong code a small blockquote p table thead tr th tbody tr td',
  );
  expect(await drawn(text)).toContain('Bold: two words old 这是重要的 code site (https://example.org)');
});
