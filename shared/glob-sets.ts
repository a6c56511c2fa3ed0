// Whether two patterns share a file that no exclusion takes away. It tries paths a character at a time,
// keeping each pattern's possible positions, so an overlap that only several exclusions cover is seen too.

/** Past this it gives up and reports an overlap, which is the safe answer. */
const MOST_STATES = 5000;
const ANY_FOLDERS = '**';
const END = '';
/** Stands for every character that no pattern is waiting for. */
const OTHER = '\0';

/** Each name, in a pattern and in a path, ends with a slash. */
const tokensOf = (segments: string[]): string[] => [
  ...segments.flatMap((name) => (name === ANY_FOLDERS ? [name] : `${name}/`.split(''))),
  END,
];

export function meetOutside(a: string[], b: string[], excluded: string[][]): boolean {
  const patterns = [a, b, ...excluded].map(tokensOf);
  const tokens = patterns.flat();
  const owners = patterns.flatMap((pattern, owner) => pattern.map(() => owner));
  function settle(positions: number[], betweenNames: boolean) {
    const all = new Set(positions);
    for (const at of all) if (tokens[at] === '*' || (betweenNames && tokens[at] === ANY_FOLDERS)) all.add(at + 1);
    return { positions: [...all].toSorted((x, y) => x - y), betweenNames };
  }
  function follow(at: number, char: string): number[] {
    const token = tokens[at];
    if (token === ANY_FOLDERS || (token === '*' && char !== '/')) return [at];
    return token === char || (token === '?' && char !== '/') ? [at + 1] : [];
  }
  const ownersAt = (positions: number[]) => new Set(positions.map((at) => owners[at]));

  const starts = patterns.map((_, owner) => owners.indexOf(owner));
  // Grows as it is walked.
  const states = new Map([['', settle(starts, true)]]);
  for (const { positions, betweenNames } of states.values()) {
    const expected = positions.map((at) => tokens[at] ?? END).filter((token) => /^[^*?/]$/.test(token));
    for (const char of new Set([OTHER, ...expected, ...(betweenNames ? [] : ['/'])])) {
      const moved = positions.flatMap((at) => follow(at, char));
      const next = settle(moved, char === '/');
      const alive = ownersAt(next.positions);
      if (!alive.has(0) || !alive.has(1)) continue;
      const matched = ownersAt(next.positions.filter((at) => tokens[at] === END));
      if (matched.size === 2 && matched.has(0) && matched.has(1)) return true;
      states.set(`${next.betweenNames}${next.positions}`, next);
    }
    if (states.size > MOST_STATES) return true;
  }
  return false;
}
