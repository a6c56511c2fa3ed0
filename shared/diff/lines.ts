// A file's hunks as numbered lines.
export type Side = 'old' | 'new';

export interface Line {
  kind: 'added' | 'removed' | 'same';
  /** Its number on each side. On a side that lacks it, that of the line which follows there. */
  old: number;
  new: number;
  text: string;
  /** Set if it does not end in a plain line feed. */
  ending?: 'crlf' | 'none';
}

export interface Hunk {
  /** What git found above it, such as the function's name. */
  heading: string;
  lines: Line[];
}

export const sideOf = ({ kind }: Line): Side => (kind === 'removed' ? 'old' : 'new');
export const numberOf = (line: Line): number => line[sideOf(line)];

export const lineOf = (kind: Line['kind'], old: number, now: number, text: string): Line =>
  text.endsWith('\r')
    ? { kind, old, new: now, text: text.slice(0, -1), ending: 'crlf' }
    : { kind, old, new: now, text };

/** Each line in turn, with its hunk's heading if it is the first of one. */
export function* linesOf(hunks: string): Generator<[Line, heading: string | null]> {
  let [old, now] = [1, 1];
  let heading: string | null = '';
  for (let at = 0, end = 0; at < hunks.length; at = end + 1) {
    end = (hunks.indexOf('\n', at) + 1 || hunks.length + 1) - 1;
    const [sign, text] = [hunks[at], hunks.slice(at + 1, end)];
    const header = sign === '@' && /^@ -(\d+)(,0)?\S* \+(\d+)(,0)?\S* @@ ?(.*)/s.exec(text);
    if (header) {
      // A side with no lines is numbered by the line before it.
      [old, now] = [Number(header[1]) + (header[2] ? 1 : 0), Number(header[3]) + (header[4] ? 1 : 0)];
      heading = header[5] ?? '';
    } else if (sign !== '\\') {
      const line = lineOf(sign === '+' ? 'added' : sign === '-' ? 'removed' : 'same', old, now, text);
      if (hunks[end + 1] === '\\') line.ending = 'none';
      yield [line, heading];
      heading = null;
      if (sign !== '+') old++;
      if (sign !== '-') now++;
    }
  }
}

export function hunksOf(text: string): Hunk[] {
  const hunks: Hunk[] = [];
  for (const [line, heading] of linesOf(text)) {
    if (heading !== null) hunks.push({ heading, lines: [] });
    hunks.at(-1)?.lines.push(line);
  }
  return hunks;
}
