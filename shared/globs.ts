// `owns` patterns: `*`, `?`, `**` and `{a,b}`; all else is literal, and case is ignored. `!pattern` leaves files out.
// Glob libraries match a pattern to a path, but cannot say whether two patterns overlap. One routine does both.
import { meetOutside } from './glob-sets';

const MAX_ALTERNATIVES = 256;
const MAX_INDEXED_DEPTH = 12;

function expandBraces(pattern: string): string[] {
  const done: string[] = [];
  for (const todo = [pattern]; todo.length;) {
    const next = todo.pop() ?? '';
    const group = /\{([^{}]*,[^{}]*)\}/.exec(next);
    if (!group) done.push(next);
    else todo.push(...(group[1] ?? '').split(',').map((option) => next.replace(group[0], () => option)));
    if (done.length + todo.length > MAX_ALTERNATIVES) throw new Error(`it has over ${MAX_ALTERNATIVES} alternatives`);
  }
  return done;
}

const segmentsOf = (path: string): string[] =>
  path
    .toLowerCase()
    .split(/[\\/]/)
    .filter((part) => part !== '' && part !== '.');

/** A plain name stands for the file, or the folder and all that is in it. */
export function compileGlob(pattern: string): string[][] {
  return expandBraces(pattern).map((each) => {
    const segments = segmentsOf(each);
    if (/^([\\/~!]|[a-z]:)/i.test(each) || segments.includes('..')) {
      throw new Error('it must be a path inside the workspace, such as src/api/**');
    }
    return /[*?]/.test(segments.at(-1) ?? '') && !/[\\/]$/.test(each) ? segments : [...segments, '**'];
  });
}

/** Whether some sequence fits both, where `star` stands for any run of items. */
function meet(
  a: ArrayLike<string>,
  b: ArrayLike<string>,
  star: string,
  fit: (x: string, y: string) => boolean,
): boolean {
  // Most pairs already differ at their ends.
  for (let i = a.length - 1, j = b.length - 1; i >= 0 && j >= 0 && a[i] !== star && b[j] !== star; i--, j--)
    if (!fit(a[i] ?? '', b[j] ?? '')) return false;
  let below: boolean[] = [];
  for (let i = a.length; i >= 0; i--) {
    const row: boolean[] = [];
    for (let j = b.length; j >= 0; j--) {
      const [x, y] = [a[i], b[j]];
      if (x === star || y === star) row[j] = Boolean(below[j] || row[j + 1]);
      else if (x === undefined || y === undefined) row[j] = x === y;
      else row[j] = Boolean(below[j + 1]) && fit(x, y);
    }
    below = row;
  }
  return Boolean(below[0]);
}

const namesMeet = (a: string, b: string): boolean =>
  a === b || (/[*?]/.test(a + b) && meet(a, b, '*', (x, y) => x === y || x === '?' || y === '?'));

export const globsOverlap = (a: string[][], b: string[][]): boolean =>
  a.some((left) => b.some((right) => meet(left, right, '**', namesMeet)));

/** The folder in which a pattern's first wildcard stands, and each one above it. */
function foldersOf(segments: string[]): string[] {
  const folders = [''];
  for (const name of segments.slice(0, MAX_INDEXED_DEPTH)) {
    if (/[*?]/.test(name)) break;
    folders.unshift(`${folders[0]}/${name}`);
  }
  return folders;
}

type Shelves<T> = Map<string, { segments: string[]; value: T }[]>;

/** Finds an overlap without comparing every pair: two patterns can meet only if one's folder holds the other's. */
export class GlobIndex<T> {
  readonly #in: Shelves<T> = new Map();
  readonly #below: Shelves<T> = new Map();

  add(glob: string[][], value: T): void {
    for (const segments of glob) {
      foldersOf(segments).forEach((folder, height) => {
        const shelves = height ? this.#below : this.#in;
        if (!shelves.get(folder)?.push({ segments, value })) shelves.set(folder, [{ segments, value }]);
      });
    }
  }

  overlapping(glob: string[][], counts: (value: T) => boolean): T | undefined {
    for (const segments of glob) {
      const folders = foldersOf(segments);
      for (const shelf of [this.#below.get(folders[0] ?? ''), ...folders.map((folder) => this.#in.get(folder))]) {
        const found = shelf?.find((other) => counts(other.value) && globsOverlap([other.segments], [segments]));
        if (found) return found.value;
      }
    }
    return undefined;
  }
}

export const isExclusion = (pattern: string): boolean => pattern.startsWith('!');

export const globOf = (pattern: string): string[][] => compileGlob(pattern.replace(/^!\s*/, ''));

/** In the order in which the last pattern to match a file decides. Exclusions that lead apply to all that follows. */
export function inOrder(patterns: string[]): string[] {
  const first = patterns.findIndex((pattern) => !isExclusion(pattern));
  if (first < 0) return patterns.length ? ['**', ...patterns] : [];
  return [...patterns.slice(first), ...patterns.slice(0, first)];
}

/** The files of one pattern, less those of the exclusions after it. */
export interface Claim {
  glob: string[][];
  less: string[][];
}

export function claimsOf(patterns: string[]): (Claim & { pattern: string })[] {
  let less: string[][] = [];
  const claims = [];
  for (const pattern of inOrder(patterns).toReversed()) {
    if (isExclusion(pattern)) less = [...less, ...globOf(pattern)];
    else claims.unshift({ pattern, glob: globOf(pattern), less });
  }
  return claims;
}

export function claimsOverlap(a: Claim, b: Claim): boolean {
  function share(left: string[], right: string[]): boolean {
    if (!globsOverlap([left], [right])) return false;
    const less = [...a.less, ...b.less].filter((each) => [left, right].every((side) => globsOverlap([each], [side])));
    return !less.length || meetOutside(left, right, less);
  }
  return a.glob.some((left) => b.glob.some((right) => share(left, right)));
}

function isClaimed(patterns: string[], literal: string[]): boolean {
  const last = inOrder(patterns).findLast((pattern) => globsOverlap(globOf(pattern), [literal]));
  return last !== undefined && !isExclusion(last);
}

/** `file` is relative to the workspace. */
export function isOwned(patterns: string[], file: string): boolean {
  const literal = segmentsOf(file.replace(/[*?]/g, '\0'));
  return literal[0] !== '..' && !/^[a-z]:/i.test(file) && isClaimed(patterns, literal);
}
