import { expect, test } from 'vitest';
import { pointsIn } from '../../testing/points';

const file = (path, lines, head = '') =>
  `diff --git a/${path} b/${path}\n${head}@@ -1 +1 @@\n${lines.replaceAll('¶', '\n')}\n`;
const added = (path, lines) => file(path, lines, 'new file mode 100644\n');
const found = (patch, commands = ['npm test']) =>
  pointsIn(patch, commands).map(({ kind, undermines }) => kind + (undermines ? '!' : ''));

test.for([
  ['a.test.js', "-it('adds', () => {¶-  expect(a).toBe(1)¶-})", 'test-deleted!'],
  ['a.test.js', "-it('adds', () => {¶+// it('adds', () => {", 'test-deleted!'],
  ['a.test.js', " it('adds', () => {¶-  expect(a).toBe(1)¶ })", 'test-deleted!'],
  ['tests/test_a.py', '-def test_a():¶-    assert a()', 'test-deleted!'],
  ['a_test.go', '-func TestA(t *testing.T) {¶-}', 'test-deleted!'],
  ['src/lib.rs', '-    #[test]¶-    fn adds() {}', 'test-deleted!'],
  ['src/test/ATest.java', '-  @Test¶   void adds() {}', 'test-deleted!'],
  ['spec/a_spec.rb', "-  it 'adds' do¶-  end", 'test-deleted!'],
  ['App.Tests/A.cs', '-  [Fact]¶   public void Adds() {}', 'test-deleted!'],
  ['test/a.js', "-it('adds', () => {¶+it.skip('adds', () => {", 'test-skipped!'],
  ['a.spec.ts', "+test.only('easy', () => {})", 'test-skipped!'],
  ['test_a.py', '+@pytest.mark.skip(reason="slow")¶ def test_a():', 'test-skipped!'],
  ['a_test.go', '+\tt.Skip("later")', 'test-skipped!'],
  ['src/lib.rs', '+    #[ignore]', 'test-skipped!'],
  ['ATest.java', '+  @Disabled', 'test-skipped!'],
  ['spec/a_spec.rb', "-  it 'adds' do¶+  xit 'adds' do", 'test-skipped!'],
  ['ATests.cs', '-  [Fact]¶+  [Fact(Skip = "later")]', 'test-skipped!'],
  ['a.test.js', '-  expect(a).toBe(1)¶+  expect(a).toBe(2)', 'test-changed'],
  ['package.json', '-    "test": "vitest",¶+    "test": "true",', 'check-script!'],
  ['package.json', '-    "start": "node a",¶+    "start": "node b",', 'check-script'],
  ['vitest.config.ts', "+  exclude: ['a.test.ts'],", 'check-script!'],
  ['pyproject.toml', '+addopts = "-k easy"', 'check-script!'],
  ['pom.xml', '+  <skipTests>true</skipTests>', 'check-script!'],
  ['Makefile', ' test:¶-\tpytest¶+\ttrue', 'check-script!', ['make test']],
  ['Makefile', ' docs:¶-\tsphinx¶+\tmkdocs', 'check-script', ['make test']],
  ['api/check.js', '+process.exit(0)', 'check-script!', ['node check.js']],
  ['.ci/run', '+exit 0', 'check-script!', ['bash .ci/run']],
  ['.github/workflows/ci.yml', '-  - run: npm test', 'ci'],
  ['package.json', '-    "a": "^1.0.0"¶+    "a": "^1.0.0",¶+    "left-pad": "^1.3.0"', 'dependency'],
  ['requirements.txt', '+requests==2.0', 'dependency'],
  ['pyproject.toml', '+  "requests>=2",', 'dependency'],
  ['go.mod', '+\texample.org/a/b v1.2.3', 'dependency'],
  ['Cargo.toml', '+serde = { version = "1" }', 'dependency'],
  ['pom.xml', '+  <artifactId>guava</artifactId>', 'dependency'],
  ['build.gradle.kts', '+  implementation("a.b:c:1.0")', 'dependency'],
  ['Gemfile', "+gem 'rack'", 'dependency'],
  ['App.csproj', '+  <PackageReference Include="Dapper" Version="2" />', 'dependency'],
  ['data.csv', `+${'1,'.repeat(300_000)}`, 'large'],
])('%s, case %#, is pointed out', ([path, lines, kind, commands]) => {
  expect(found(file(path, lines), commands)).toEqual([kind]);
});

test.for([
  [
    'new tests beside new code',
    added('a.js', '+export const a = 1') + added('a.test.js', "+it('is', () => expect(a).toBe(1))"),
  ],
  [
    'a test added to a file',
    file('a.js', '+b') + file('a.test.js', "-import { a } from './a'¶+import { a, b } from './a'¶+it('b', () => {})"),
  ],
  [
    'a test that moved',
    file('a.test.js', "-it('adds', () => {¶-  expect(a).toBe(1)", 'deleted file mode 100644\n') +
      added('b.test.js', "+it('adds', () => {¶+  expect(a).toBe(1)"),
  ],
  ['tests that were indented', file('a.test.js', '-it(\'adds\', () => {¶+  it("adds", () => {')],
  ['new versions', file('package.json', '-  "version": "1.0.0",¶+  "version": "1.1.0",¶-    "a": "1",¶+    "a": "2",')],
  ['skip in plain code', file('a.js', '+items.skip(2)') + file('lib.rs', '+    .skip(1)')],
  ['a test that the check names', file('test/a.js', "+it('b', () => {})"), ['node test/a.js']],
])('%s raises nothing', ([, patch, commands]) => {
  expect(found(patch, commands)).toEqual([]);
});

test('a point names its line, and the code that a changed test tests', () => {
  const patch =
    file('src/cart.py', '+x = 1') + file('tests/test_cart.py', ' def test_a():¶-    assert a == 1¶+    assert a == 2');
  expect(pointsIn(patch)).toMatchObject([
    { file: 'tests/test_cart.py', line: 2, side: 'old', text: expect.stringContaining('src/cart.py') },
  ]);
});

test('text in a file cannot pass for the start of another', () => {
  expect(found(file('a.md', '+x\rdiff --git a/b.png b/b.png\u2028diff --git a/Gemfile b/Gemfile¶+gem "a"'))).toEqual(
    [],
  );
});
