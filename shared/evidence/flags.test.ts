import { expect, test } from 'vitest';
import { claimsIn } from './claims';
import { probesIn } from './commands';
import { flagsOf } from './flags';
import { failingPart, looksRed } from './log';

test.for([
  ['npm test', 'test'],
  ['cd app && CI=1 npm run test:unit', 'test'],
  ['pnpm --filter web run build', 'build part'],
  ['npx --yes vitest run', 'test'],
  ['uv run pytest -q tests/', 'test'],
  ['python -m pytest tests/test_a.py', 'test part'],
  ['python manage.py test', 'test'],
  ['go test ./...', 'test'],
  ['go test -run TestSync ./...', 'test part'],
  ['cargo clippy --all-targets', 'lint'],
  ['./gradlew test', 'test'],
  ['timeout 60 ./scripts/run-tests.sh > out.log 2>&1', 'test'],
  ['node test.js', 'test'],
  ['node --test', 'test'],
  ['node /home/test/app/scripts/seed.js', ''],
  ['make', 'build'],
  ['npm test 2>&1 | tail -5', 'test masked'],
  ['set -o pipefail; npm test | tail -5', 'test'],
  ['npm test || true', 'test masked'],
  ['npm run lint; npm test', 'lint masked,test'],
  ['bash -lc "npm test; echo done"', 'test masked'],
  ['echo "npm test passes"', ''],
  ['git commit -m "npm test; make"', ''],
  ['cat test.js && grep -r test . && test -f a && ls tests', ''],
  ['npm install -D jest', ''],
  ['npx prettier --write .', ''],
  ['pytest --collect-only', ''],
  ["cat > notes <<'EOF'\nnpm test\nEOF", ''],
])('%j is read as %j', ([line, wanted]) => {
  const words = ({ purpose, narrowed, masked }) => [purpose, narrowed && 'part', masked && 'masked'].filter(Boolean);
  expect(
    probesIn(line)
      .map((probe) => words(probe).join(' '))
      .join(),
  ).toBe(wanted);
});

test.for([
  ['All tests pass.', 'test'],
  ['High: the suite is green', 'test'],
  ['I added a cache to the store and all 14 tests pass', 'test'],
  ['Tests: ✅. It compiles, and lint is clean.', 'test,build,lint'],
  ['I ran jest with no failures', 'test'],
  ['I ran the tests to make sure that they pass', 'test'],
  ['Everything is green', 'test'],
  ['Run the tests to confirm that they pass', ''],
  ['The tests do not pass yet.', ''],
  ['Next I will make the tests pass.', ''],
  ["I couldn't get the build to succeed", ''],
  ['The test passes a token to the handler', ''],
])('%j claims %j', ([account, wanted]) => expect(claimsIn(account).join()).toBe(wanted));

test('a log is red by what runners print, and not by a count of none', () => {
  const red = [
    '  2 failing',
    'Tests: 1 failed, 3 passed',
    '# fail 2',
    'not ok 3 - adds',
    'FAILED a.py::b',
    'a.ts(1,1): error TS2322',
  ];
  const green = ['Tests: 0 failed', '# fail 0', '✓ reports an error: none', 'ok 1 - shows failed logins', '12 passing'];
  expect([red.filter(looksRed), green.filter(looksRed)]).toEqual([red, []]);
  const log = `${'ok\n'.repeat(5000)}not ok 7 - sums\n${'detail\n'.repeat(5000)}# fail 1`;
  expect(failingPart(log)).toMatch(/^ok\nok\nok\nnot ok 7[^]{1000,3100}# fail 1$/);
});

const flags = (runs, more = {}) =>
  flagsOf({
    steps: runs.map(([text, code, output = '', stage = 2], at) => ({
      kind: 'command',
      at,
      stage,
      text,
      ending: { at, outcome: code ? 'failed' : 'ok', code, output },
    })),
    stage: 2,
    account: '',
    lastEdit: null,
    checks: [],
    ...more,
  }).map(({ text }) => text);

test('only the last run counts, and a part does not stand for the whole', () => {
  const failed = ['npm test failed on its last run, with exit 1.'];
  expect(
    flags([
      ['npm test', 1],
      ['npm test -- --silent', 0],
    ]),
  ).toEqual([]);
  expect(
    flags([
      ['npx jest a.test.js', 1],
      ['npm test', 0],
    ]),
  ).toEqual([]);
  expect(
    flags([
      ['npm test', 1],
      ['npm test -- a.test.js', 0],
    ]),
  ).toEqual(failed);
  expect(
    flags([
      ['npm test -- a.test.js', 1],
      ['npm test -- b.test.js', 0],
    ]),
  ).toHaveLength(1);
  expect(
    flags([
      ['npm test', 1],
      ['npm run test:unit', 0],
    ]),
  ).toEqual(failed);
  expect(flags([['npm test', 1]], { checks: ['npm test'] })).toEqual([]);
  expect(flags([['npm test', 1]], { checks: ['npm run lint'] })).toEqual(failed);
});

test('a failure is put in doubt only by an edit and a pass since, and a wrong guess at the command is forgotten', () => {
  const runs = [
    ['npm test', 1],
    ['npx jest', 0],
  ];
  expect(flags(runs)).toEqual(['npm test failed on its last run, with exit 1.']);
  expect(flags(runs, { lastEdit: { at: 0.5, file: 'a.js' } })).toEqual([
    'npm test failed before the last edit, and was not run again.',
  ]);
  const guess = ['pytest', 127, 'bash: pytest: command not found'];
  expect([flags([guess]).length, flags([guess, ['npm test', 0]])]).toEqual([1, []]);
});

test.for([
  ['npm test && sed -i s/a/b/ a.js', true],
  ['git stash && npm test && git stash pop', true],
  ['npm test && echo x >> a.js', true],
  ['sed -i s/a/b/ a.js && npm test > out.log && git add -A', false],
])('%j edits after its test: %j', ([line, wanted]) => expect(probesIn(line)[0].editsAfter).toBe(wanted));

test("an earlier stage's run counts only for a claim, and only until the next edit", () => {
  const earlier = [['npm test', 0, '', 1]];
  const lastEdit = { at: 5, file: 'a.js' };
  expect(flags(earlier, { lastEdit })).toEqual([]);
  expect(flags(earlier, { account: 'Tests pass' })).toEqual([]);
  expect(flags(earlier, { account: 'Tests pass', lastEdit })).toEqual(['npm test ran before the last edit, to a.js.']);
});

test('a green start of the output proves nothing, and a green end does', () => {
  const green = 'ok  \texample.com/shop/cart\t0.01s';
  expect(flags([['go test ./... | head -1', 0, green]])).toEqual(['go test ./... | head -1 hides its own exit code.']);
  expect(flags([['go test ./... | tail -1', 0, green]])).toEqual([]);
});
