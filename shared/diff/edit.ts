// One file's change, as the rules for points read it.
import { clip, oneLine } from '../text';
import { linesOf, numberOf, sideOf, type Line } from './lines';
import type { PatchFile } from './patch';
import type { Point, PointKind } from './views';

/** No rule reads past this in a line, which keeps each of them quick on any input. */
const LINE_CHARS = 400;
/** Nor past this in a file, which is then pointed out as large. */
export const MOST_LINES = 10_000;

export interface Edit {
  file: PatchFile;
  /** Null stands between hunks, where lines are missing. */
  lines: (Line | null)[];
  /** Less those that were only moved, indented or given a comma. */
  added: Line[];
  removed: Line[];
}

const gist = ({ text }: Line): string => text.replace(/\s+/g, '').replace(/[,;]$/, '').replaceAll("'", '"');

/** The items that have no partner among `others`. Each of those is a partner once. */
export function unmatched<T>(items: T[], others: T[], keyOf: (item: T) => string): T[] {
  const left = new Map<string, number>();
  for (const key of others.map(keyOf)) left.set(key, (left.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const key = keyOf(item);
    const count = left.get(key) ?? 0;
    left.set(key, count - 1);
    return count <= 0;
  });
}

/** Yields now and then, so that the caller can pause. */
export function* editOf(file: PatchFile): Generator<void, Edit> {
  const lines: Edit['lines'] = [];
  for (const [line, heading] of linesOf(file.hunks)) {
    if (heading !== null) lines.push(null);
    if (lines.push({ ...line, text: line.text.slice(0, LINE_CHARS) }) >= MOST_LINES) break;
    if (lines.length % 1000 === 0) yield;
  }
  const all = (kind: Line['kind']) => lines.filter((line): line is Line => line?.kind === kind && gist(line) !== '');
  const [added, removed] = [all('added'), all('removed')];
  return { file, lines, added: unmatched(added, removed, gist), removed: unmatched(removed, added, gist) };
}

export const isComment = ({ text }: Line): boolean => /^\s*(\/\/|\/\*|\*|#(?![[!])|<!--)/.test(text);

export const quoted = (text: string): string => `"${clip(oneLine(text), 60)}"`;

export const pointAt = (
  file: string,
  line: Line | undefined,
  kind: PointKind,
  undermines: boolean,
  text: string,
): Point => ({
  kind,
  text,
  file,
  line: line ? numberOf(line) : null,
  side: line ? sideOf(line) : 'new',
  undermines,
});

/** The lines of a TOML or INI file, each with the `[section]` above it, or null if the patch does not show that. */
export function withSections({ lines }: Edit): Map<Line, string | null> {
  const sections = new Map<Line, string | null>();
  let section: string | null = null;
  for (const line of lines) {
    section = line ? (/^\s*\[+([\w.:'"()= -]+)\]+\s*$/.exec(line.text)?.[1] ?? section) : null;
    if (line) sections.set(line, section);
  }
  return sections;
}
