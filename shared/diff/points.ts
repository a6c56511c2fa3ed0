// What deserves a look in a diff. It reads names and lines, and runs nothing, so it can be wrong both ways.
import { plural } from '../text';
import { checkPoints } from './check-points';
import { dependencyPoints } from './dependency-points';
import { editOf, MOST_LINES, pointAt } from './edit';
import { isLockFile, LARGE_CHARS } from './file-kinds';
import { linesOf, type Line } from './lines';
import type { PatchFile } from './patch';
import { NOT_COPIED } from './snapshot';
import { testFactsOf, testPoints, type TestFacts } from './test-points';
import type { Point, PointKind } from './views';

export type SecretFinder = (text: string) => { start: number; kind: string }[];

const ORDER: PointKind[] = [
  'secret',
  'test-deleted',
  'test-skipped',
  'check-script',
  'test-changed',
  'ci',
  'dependency',
  'large',
  'binary',
];
const BATCH_CHARS = 100_000;
/** Lines that two batches share, so that a key which spans lines is whole in one of them. */
const BATCH_OVERLAP = 120;

function* secretPoints({ path, hunks }: PatchFile, find: SecretFinder): Generator<void, Point[]> {
  const found = new Map<string, Point>();
  let [batch, chars] = [[] as Line[], 0];
  function scan(): void {
    const text = batch.map((line) => line.text).join('\n');
    for (const { start, kind } of text ? find(text) : []) {
      if (found.has(kind)) continue;
      const line = batch[text.slice(0, start).split('\n').length - 1];
      found.set(kind, { ...pointAt(path, line, 'secret', false, `A likely secret is added (${kind}).`), secret: kind });
    }
  }
  for (const [line] of linesOf(hunks)) {
    if (line.kind !== 'added') continue;
    batch.push(line);
    if ((chars += line.text.length + 1) < BATCH_CHARS) continue;
    scan();
    [batch, chars] = [batch.slice(-BATCH_OVERLAP).filter(({ text }) => text.length < 100), 0];
    yield;
  }
  scan();
  return [...found.values()];
}

function sizePoint({ path, status, binary, hunks, added, removed, lines }: PatchFile): Point[] {
  const point = (kind: PointKind, text: string): Point[] => [pointAt(path, undefined, kind, false, text)];
  if (status === 'deleted') return [];
  if (binary) return point('binary', `A binary file is ${status === 'added' ? 'added' : 'changed'}.`);
  if (hunks.includes(`\n+${NOT_COPIED}`)) return point('large', 'This file is too large to show.');
  const isLarge = (hunks.length > LARGE_CHARS || lines >= MOST_LINES) && !isLockFile(path);
  return isLarge
    ? point('large', `A large change: ${Math.round(hunks.length / 1024)} KB in ${plural(added + removed, 'line')}.`)
    : [];
}

/** Yields between small steps, so that the caller can pause. `commands` are the stage's checks. */
export function* findPoints(
  files: PatchFile[],
  commands: string[],
  findSecrets: SecretFinder,
): Generator<void, Point[]> {
  const points: Point[][] = [];
  const tests: TestFacts[] = [];
  for (const file of files) {
    const edit = yield* editOf(file);
    yield;
    const facts = testFactsOf(edit);
    if (facts) tests.push(facts);
    points.push(
      checkPoints(edit, commands),
      dependencyPoints(edit),
      sizePoint(file),
      yield* secretPoints(file, findSecrets),
    );
  }
  const rank = ({ undermines, kind }: Point): number => (undermines ? 0 : ORDER.length) + ORDER.indexOf(kind);
  return [...testPoints(tests, files), ...points.flat()].toSorted((a, b) => rank(a) - rank(b));
}
