// Tests that were deleted, skipped or rewritten.
import { plural } from '../text';
import { isComment, pointAt, quoted, unmatched, type Edit } from './edit';
import { isExpectedOutput, isNamedAsTest, isSource, isTest, subjectOf } from './file-kinds';
import type { Line } from './lines';
import type { PatchFile } from './patch';
import type { Point } from './views';

/** Each gives the test's name, or its mark where the name is on the next line. */
const DECLARATIONS = [
  /^\s*[xf]?(?:it|test|specify|scenario)(?:\.(?:only|skip|todo|fixme|concurrent|failing|fails|serial))*[ (]\s*(?:(['"`])(?<name>.*?)\1|$)/,
  /^\s*(?<name>(?:it|test)\.each)\b/,
  /^\s*(?:async )?def (?<name>test\w*)/,
  /^func (?<name>(?:Test|Fuzz)\w+)\(/,
  /^\s*(?<name>#\[(?:\w+::)?(?:test|rstest)\b|@(?:Parameterized|Repeated)?Test\b|\[(?:Fact|Theory|Test|TestCase|TestMethod)\b)/,
];
const ASSERTION = /\b(assert\w*|expect|should|refute\w*|Assert|require\.\w+|t\.(Error|Fatal)f?)\b/;
const SKIPS = [
  /^\s*(?:(?:it|test|describe|suite|context|this)(?:\.\w+)*\.(?:skip|skipIf|fixme|todo|failing|fails)\b|x(?:it|test|describe|context|specify)[ (.])/,
  /^\s*(?:it|test|describe|context)\b.*(?:\bskip: (?!false)|, :skip\b)/,
  /^\s*(?:(?:@|pytestmark = )(?:pytest\.mark\.(?:skip|xfail)|(?:unittest\.)?(?:skip|expectedFailure))|pytest\.(?:skip|xfail)\(|self\.skipTest\(|raise (?:unittest\.)?SkipTest)/,
  /^\s*(?:[tb]\.[Ss]kip(?:f|Now)?\(|\/\/go:build ignore)/,
  /^\s*(?:#\[ignore\b|@(?:Disabled|Ignore)\w*|@Test\(.*enabled ?= ?false|(?:skip|pending)(?:$|[ (]['"]))/,
  /^\s*(?:\[(?:\w+, ?)?(?:Ignore|Explicit)\b|\[(?:Fact|Theory)\(.*Skip ?=|Assert\.(?:Ignore|Inconclusive)\()/,
];
const FOCUS = /^\s*(?:(?:it|test|describe|suite|context)(?:\.\w+)*\.only\b|f(?:it|describe|context)[ (]\s*['"`])/;
/** Such as "not on Windows". It still runs somewhere, or names a test that is yet to be written. */
const CONDITIONAL = /skip_?(if|unless)|DisabledOn|DisabledIf|\.todo\b|\.skip\(\s*(?!true|['"`)]|$)/i;
const IMPORT = /^\s*(import\b|from \S+ import\b|use |using |(const|let|var) .*require\(|require(_relative)? |\} from )/;

interface Declared {
  file: string;
  line: Line;
  name: string;
}

/** What one file's edit does to tests. Some of it can be judged only beside the other files. */
export interface TestFacts {
  file: PatchFile;
  gone: Declared[];
  fresh: Declared[];
  /** The first line of an existing test that it rewrites. */
  rewritten: Line | undefined;
  points: Point[];
}

function declared(file: string, lines: Line[]): Declared[] {
  return lines.flatMap((line) => {
    const found = DECLARATIONS.map((pattern) => pattern.exec(line.text)).find(Boolean);
    return found ? [{ file, line, name: found.groups?.name ?? '' }] : [];
  });
}

function skipPoints({ file, added }: Edit, fresh: Declared[], gone: Declared[]): Point[] {
  const isNew = (line: Line): boolean =>
    file.status === 'added' || (!gone.length && fresh.some((test) => Math.abs(test.line.new - line.new) <= 3));
  const focus = added.find(({ text }) => FOCUS.test(text));
  const skips = added.filter(({ text }) => SKIPS.some((pattern) => pattern.test(text)));
  const firm = skips.filter((line) => !(CONDITIONAL.test(line.text) && isNew(line)));
  const [skip] = firm.length ? firm : skips;
  const what = firm.length > 1 ? `${firm.length} tests are` : firm.length ? 'A test is' : 'A new test may be';
  return [
    focus &&
      pointAt(file.path, focus, 'test-skipped', true, `Only one test or group is left to run: ${quoted(focus.text)}.`),
    skip && pointAt(file.path, skip, 'test-skipped', firm.length > 0, `${what} skipped: ${quoted(skip.text)}.`),
  ].filter((point) => point !== undefined);
}

export function testFactsOf(edit: Edit): TestFacts | null {
  const { file, added, removed } = edit;
  const { path, oldPath } = file;
  const facts: TestFacts = { file, gone: [], fresh: [], rewritten: undefined, points: [] };
  if (isExpectedOutput(path)) return { ...facts, rewritten: removed[0] };
  if (oldPath && (isNamedAsTest(oldPath) ? !isNamedAsTest(path) : isTest(oldPath) && !isTest(path))) {
    const text = `It was ${oldPath}, and under its new name it may no longer run as a test.`;
    facts.points.push(pointAt(path, undefined, 'test-deleted', true, text));
  }
  // Rust keeps tests in the file that they test.
  if (!isTest(path) && !path.endsWith('.rs')) return facts.points.length ? facts : null;

  const [gone, fresh] = [declared(path, removed), declared(path, added)];
  const assertions = (lines: Line[]) =>
    lines.filter((line) => ASSERTION.test(line.text) && !isComment(line) && !IMPORT.test(line.text));
  const lost = assertions(removed);
  facts.points.push(...skipPoints(edit, fresh, gone));
  if (
    isTest(path) &&
    file.status !== 'deleted' &&
    gone.length <= fresh.length &&
    lost.length &&
    !assertions(added).length
  ) {
    const text = `${plural(lost.length, 'assertion')} removed, with none in ${lost.length > 1 ? 'their' : 'its'} place.`;
    facts.points.push(pointAt(path, lost[0], 'test-deleted', true, text));
  }
  const rewritten = isTest(path)
    ? (lost[0] ?? removed.find((line) => !isComment(line) && !IMPORT.test(line.text)))
    : undefined;
  return { ...facts, gone, fresh, rewritten };
}

const groupByFile = (tests: Declared[]): Map<string, Declared[]> => {
  const groups = new Map<string, Declared[]>();
  for (const test of tests) (groups.get(test.file) ?? groups.set(test.file, []).get(test.file))?.push(test);
  return groups;
};

export function testPoints(all: TestFacts[], files: PatchFile[]): Point[] {
  const [gone, fresh] = [all.flatMap((each) => each.gone), all.flatMap((each) => each.fresh)];
  // A test that turns up under its name in another file has only moved.
  const missing = groupByFile(unmatched(gone, fresh, ({ name }) => name));
  const arrived = groupByFile(unmatched(fresh, gone, ({ name }) => name));
  const code = files.filter(({ path }) => isSource(path) && !isTest(path));
  const bySubject = new Map(code.map((file) => [subjectOf(file.path), file]));

  return all.flatMap(({ file, points, rewritten, gone: declaredBefore }) => {
    const { path, status } = file;
    const lost = missing.get(path) ?? [];
    const count = lost.length - (arrived.get(path)?.length ?? 0);
    if (status === 'deleted' && (count > 0 || (isNamedAsTest(path) && !declaredBefore.length)))
      return [pointAt(path, undefined, 'test-deleted', true, 'This test file is deleted.')];
    if (count > 0) {
      const name = /^[#@[]|^$/.test(lost[0]?.name ?? '') || count < lost.length ? '' : quoted(lost[0]?.name ?? '');
      const text =
        count > 1
          ? `${count} tests are deleted${name && `, such as ${name}`}.`
          : `${name ? `The test ${name}` : 'A test'} is deleted.`;
      return [pointAt(path, lost[0]?.line, 'test-deleted', true, text), ...points];
    }
    if (!rewritten || points.length || status === 'deleted') return points;
    const tested = bySubject.get(subjectOf(path.replace(/\.snap$/, '')));
    const beside = tested
      ? `together with ${tested.path}, which it tests`
      : code.length
        ? 'together with the code'
        : 'and the code is not';
    const what = isExpectedOutput(path) ? 'The output that a test expects is changed' : 'An existing test is changed';
    return [pointAt(path, rewritten, 'test-changed', false, `${what}, ${beside}.`)];
  });
}
