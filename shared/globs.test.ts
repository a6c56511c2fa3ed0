import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { claimsOf, claimsOverlap, compileGlob, GlobIndex, globsOverlap, isOwned } from './globs';

const overlap = (a, b) => globsOverlap(compileGlob(a), compileGlob(b));

test.for([
  ['src/**', 'src/api/a.ts', true],
  ['src', 'SRC\\api\\**', true],
  ['**/*.ts', 'src/api/**', true],
  ['src/a*', 'src/*b', true],
  ['src/{a,b}/**', 'src/b', true],
  ['src/*.ts', 'src/*.css', false],
  ['src/*', 'src/api/*.ts', false],
  ['src/api/**', 'src/api-docs/**', false],
  ['app/[id]/**', 'app/i/**', false],
])('%s and %s overlap: %s', ([a, b, expected]) => {
  expect([overlap(a, b), overlap(b, a)]).toEqual([expected, expected]);
});

test('two patterns that own the same file are always found to overlap', async () => {
  const joined = (...parts) =>
    fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 3 }).map((list) => list.join('/'));
  const pattern = joined('a', 'ab', '*', '**', 'a*', '?b');
  await fc.assert(
    fc.property(
      pattern,
      pattern,
      joined('a', 'b', 'ab'),
      (a, b, file) => !(isOwned([a], file) && isOwned([b], file)) || overlap(a, b),
    ),
    { seed: 1, numRuns: 3000 },
  );
});

test('the index finds just the overlaps that comparing every pair does', async () => {
  const name = fc.constantFrom('a', 'b', '{a,b}', '*', '**', '*.x');
  const pattern = fc.array(name, { minLength: 1, maxLength: 4 }).map((list) => list.join('/'));
  await fc.assert(
    fc.property(fc.array(pattern, { maxLength: 3 }), pattern, (claims, wanted) => {
      const index = new GlobIndex();
      for (const claim of claims) index.add(compileGlob(claim), claim);
      expect(index.overlapping(compileGlob(wanted), () => true) !== undefined).toBe(
        claims.some((claim) => overlap(claim, wanted)),
      );
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('nothing outside the workspace is owned, and a star in a file name is no wildcard', () => {
  expect(
    ['../x', 'D:\\x', '*/a.ts', 'src/a.ts'].map((file) => isOwned([file.includes('a.ts') ? 'src/**' : '**'], file)),
  ).toEqual([false, false, false, true]);
});

const clash = (a, b) => claimsOf(a).some((left) => claimsOf(b).some((right) => claimsOverlap(left, right)));

test.for([
  [['app/**', '!app/api/**'], ['app/api/**'], false],
  [['!app/api', 'app'], ['app/api/v1/*.ts'], false],
  [['app/**', '!app/api/**'], ['app/a*/**'], true],
  [['src/**', '!**/*.test.ts'], ['**/*.test.ts'], false],
  [['!docs'], ['docs/**'], false],
  [['!docs'], ['src'], true],
  [['app/**', '!app/api/**', 'app/api/types.ts'], ['app/api/**'], true],
  [['app/**', '!app/api/**', 'app/api/types.ts'], ['app/api/**', '!app/api/types.ts'], false],
  [['a/*', '!a/?', '!a/??*'], ['a/*'], false],
])('%j and %j clash: %s', ([a, b, expected]) => {
  expect([clash(a, b), clash(b, a)]).toEqual([expected, expected]);
});

test('with exclusions, two agents clash exactly when they own a file in common', async () => {
  const path = fc.array(fc.constantFrom('a', 'ab', '*', '**', 'a*', '?b'), { minLength: 1, maxLength: 2 });
  const pattern = fc.tuple(fc.constantFrom('', '!'), path).map(([sign, parts]) => sign + parts.join('/'));
  const owns = fc.array(pattern, { minLength: 1, maxLength: 3 });
  const deeper = (files) => files.flatMap((file) => ['a', 'ab', 'ax', 'xb', 'x'].map((name) => `${file}/${name}`));
  const files = [deeper(['.']), deeper(deeper(['.'])), deeper(deeper(deeper(['.'])))].flat();
  await fc.assert(
    fc.property(owns, owns, (a, b) => clash(a, b) === files.some((file) => isOwned(a, file) && isOwned(b, file))),
    { seed: 1, numRuns: 500 },
  );
});
