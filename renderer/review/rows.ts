// How a file's lines are laid out: in hunks with gaps between them, in blocks, and side by side.
import { lineOf, type Hunk, type Line } from '../../shared/diff/lines';

/** Columns of a line, and the class that they get. */
export type Span = [start: number, end: number, name: string];

/** Heights in pixels, which stand in for what is not drawn yet. */
export const LINE_HEIGHT = 20;
export const HEAD_HEIGHT = 36;
const BLOCK_LINES = 40;
const BLOCKS_IN_RUN = 10;

export function inGroups<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

type Pair = [old: Line | null, now: Line | null];

/** Each removed line beside the added one that took its place. An unchanged line is on both sides. */
export function pairsOf(lines: Line[]): Pair[] {
  const pairs: Pair[] = [];
  let unpaired = 0;
  for (const line of lines) {
    const pair = pairs[unpaired];
    if (line.kind === 'removed') pairs.push([line, null]);
    else if (line.kind === 'same') unpaired = pairs.push([line, line]);
    else if (pair) pairs[unpaired++] = [pair[0], line];
    else unpaired = pairs.push([null, line]);
  }
  return pairs;
}

export interface Block {
  rows: Pair[];
  lines: Line[];
  /** The lines around it that are coloured together, so that a comment or string may span blocks. */
  run: Line[];
}

const linesIn = (rows: Pair[]): Line[] => [...new Set(rows.flat())].filter((line) => line !== null);

export function blocksOf(lines: Line[], split: boolean): Block[] {
  const rows = split ? pairsOf(lines) : lines.map((line): Pair => [null, line]);
  return inGroups(rows, BLOCK_LINES * BLOCKS_IN_RUN).flatMap((inRun) => {
    const run = linesIn(inRun);
    return inGroups(inRun, BLOCK_LINES).map((inBlock) => ({ rows: inBlock, lines: linesIn(inBlock), run }));
  });
}

function endOf(hunk: Hunk | undefined): { old: number; new: number } {
  const last = hunk?.lines.at(-1);
  if (!last) return { old: 1, new: 1 };
  return { old: last.old + Number(last.kind !== 'added'), new: last.new + Number(last.kind !== 'removed') };
}

/** How many unchanged lines are hidden before hunk `at`. After the last it is not known until the file is read. */
export function gapBefore(hunks: Hunk[], at: number, whole: string[] | null): number | null {
  const next = hunks[at]?.lines[0]?.new ?? (whole && whole.length + 1);
  if (next !== null) return Math.max(0, next - endOf(hunks[at - 1]).new);
  // git gives three lines after a change, if the file has them.
  const tail = hunks.at(-1)?.lines.slice(-3) ?? [];
  return tail.length && tail.every(({ kind, ending }) => kind === 'same' && ending !== 'none') ? null : 0;
}

/** Shows up to `count` more lines on each side of the gap before hunk `at`. */
export function widened(hunks: Hunk[], at: number, whole: string[], count: number): Hunk[] {
  const [above, below] = [hunks[at - 1], hunks[at]];
  const start = endOf(above);
  const gap = gapBefore(hunks, at, whole) ?? 0;
  const hidden = (from: number, to: number): Line[] =>
    whole
      .slice(start.new - 1 + from, start.new - 1 + to)
      .map((text, each) => lineOf('same', start.old + from + each, start.new + from + each, text));
  const [top, bottom] = [above ? count : 0, below ? count : 0];
  const parts =
    gap <= top + bottom
      ? [
          {
            heading: above?.heading ?? '',
            lines: [...(above?.lines ?? []), ...hidden(0, gap), ...(below?.lines ?? [])],
          },
        ]
      : [
          above && { ...above, lines: [...above.lines, ...hidden(0, top)] },
          below && { ...below, lines: [...hidden(gap - bottom, gap), ...below.lines] },
        ];
  return [
    ...hunks.slice(0, Math.max(0, at - 1)),
    ...parts.filter((part) => part !== undefined),
    ...hunks.slice(at + 1),
  ];
}
