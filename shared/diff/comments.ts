// Comments on an agent's work. They travel inside the decision's note, and are read back from there.
import { clip, fenced } from '../text';
import { sideOf, type Line, type Side } from './lines';

const QUOTE_CHARS = 600;

export interface Comment {
  id: string;
  /** A reviewer's note joins the list when the operator accepts it. */
  by: 'operator' | 'reviewer';
  /** Null for a passage of the output. `line` is null for a file as a whole. */
  at: { file: string; side: Side; line: number | null; endLine: number | null } | null;
  quote: string;
  text: string;
}

/** Where a comment on these lines stands, and what it quotes. Removed lines count only if all of them are. */
export function commentOn(file: string, lines: Line[]): Pick<Comment, 'at' | 'quote'> {
  const side = lines.length && lines.every(({ kind }) => kind === 'removed') ? 'old' : 'new';
  const own = lines.filter((line) => sideOf(line) === side);
  const at = {
    file,
    side,
    line: own[0]?.[side] ?? null,
    endLine: own.length > 1 ? (own.at(-1)?.[side] ?? null) : null,
  } as const;
  return { at, quote: clip(own.map(({ text }) => text).join('\n'), QUOTE_CHARS) };
}

export function linesWords({ side, line, endLine }: NonNullable<Comment['at']>): string {
  if (line === null) return 'the whole file';
  return `${side === 'old' ? 'removed ' : ''}${endLine ? `lines ${line}-${endLine}` : `line ${line}`}`;
}

function written({ by, at, quote, text }: Comment): string {
  const where = at ? `${JSON.stringify(at.file)}, ${linesWords(at)}` : 'your output';
  const heading = `${by === 'reviewer' ? "Reviewer's comment" : 'Comment'} on ${where}:`;
  return [heading, ...(quote ? [fenced(quote, 'quote')] : []), fenced(text, 'comment')].join('\n');
}

export const noteWith = (note: string, comments: Comment[]): string =>
  [note.trim(), ...comments.map(written)].filter(Boolean).join('\n\n');

const WRITTEN =
  /^(?<who>Reviewer's comment|Comment) on (?:your output|(?<file>"(?:[^"\\\p{Cc}]|\\["\\bfnrt]|\\u[\da-f]{4})*"), (?:the whole file|(?<old>removed )?lines? (?<line>\d+)(?:-(?<end>\d+))?)):\n(?:(?<a>`{3,})quote\n(?<quote>[^]*?)\n\k<a>\n)?(?<b>`{3,})comment\n(?<text>[^]*?)\n\k<b>$/gmu;

/** The comments in a note that `noteWith` made. */
export function commentsIn(note: string): Comment[] {
  const comments = [...note.matchAll(WRITTEN)].map(({ 0: whole, groups = {} }): Comment => {
    const { who, file, old, line, end, quote = '', text = '' } = groups;
    const lines = {
      side: old ? 'old' : 'new',
      line: line ? Number(line) : null,
      endLine: end ? Number(end) : null,
    } as const;
    const at = file ? { file: JSON.parse(file) as string, ...lines } : null;
    return { id: whole, by: who === 'Comment' ? 'operator' : 'reviewer', at, quote, text };
  });
  // What is remembered of a send back can hold the note twice: as the note, and as the operator's verdict.
  return [...new Map(comments.map((comment) => [comment.id, comment])).values()];
}

/**
 * The line that a comment stands under, in what may be a later version: the nearest that still reads as quoted,
 * or else the nearest by number, which is not `exact`.
 */
export function anchorOf({ at, quote }: Comment, lines: Line[]): { line: Line; exact: boolean } | null {
  if (!at || at.line === null) return null;
  const { side, line: first, endLine } = at;
  const quoted = quote.split('\n');
  // A quote that was cut short ends before the last line that it is about.
  const isCut = quote.length >= QUOTE_CHARS - 1 && quote.endsWith('…');
  const last = quoted.at(-1) ?? '';
  const number = isCut ? first + quoted.length - 1 : (endLine ?? first);
  const reads = ({ text }: Line): boolean => (isCut ? text.startsWith(last.slice(0, -1)) : text === last);
  const distance = (line: Line): number => Math.abs(line[side] - number) + (sideOf(line) === side ? 0 : 0.5);
  const nearest = (among: Line[]) =>
    among.reduce<Line | null>((best, line) => (best && distance(best) <= distance(line) ? best : line), null);
  // A brace or a blank line is found anywhere, so it counts only close by.
  const same = nearest(lines.filter((line) => reads(line) && (last.trim().length > 3 || distance(line) < 3)));
  const line = same ?? nearest(lines);
  return line && { line, exact: same !== null || (!quote && distance(line) === 0) };
}
