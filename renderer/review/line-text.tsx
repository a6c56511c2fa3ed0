import { useState, type ReactNode } from 'react';
import type { Line } from '../../shared/diff/lines';
import { clip, plural } from '../../shared/text';
import type { Span } from './rows';

const FIRST_CHARS = 10_000;
const MORE_CHARS = 50_000;
/** All that takes no room, reorders text or passes for a space. A variation selector after an emoji is part of it. */
const UNSEEN =
  /(?![\t ]|(?<=\p{Extended_Pictographic})\uFE0F)[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

const codeOf = (char: string): string => `U+${char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;

/** For a name or sentence that an agent wrote. */
export const spelledOut = (text: string): string => text.replace(UNSEEN, (char) => `‹${codeOf(char)}›`);

function matchesIn(text: string, query: string): Span[] {
  const pattern = query && new RegExp(RegExp.escape(query), 'gi');
  return pattern
    ? [...text.matchAll(pattern)].slice(0, 200).map(({ 0: found, index }) => [index, index + found.length, 'match'])
    : [];
}

function drawn(text: string, spans: Span[]): ReactNode[] {
  const unseen = new Map([...text.matchAll(UNSEEN)].map(({ 0: char, index }) => [index, char]));
  const edges = [
    ...spans.flatMap(([start, end]) => [start, end]),
    ...[...unseen].flatMap(([at, char]) => [at, at + char.length]),
  ];
  const cuts = [...new Set([0, ...edges.filter((at) => at < text.length)])].toSorted((a, b) => a - b);
  return cuts.map((at, each) => {
    const char = unseen.get(at);
    const names = spans.filter(([start, end]) => start <= at && at < end).map(([, , name]) => name);
    if (char)
      return (
        <span key={at} className="invisible" title="A character that cannot be seen">
          {codeOf(char)}
        </span>
      );
    const part = text.slice(at, cuts[each + 1]);
    return names.length ? (
      <span key={at} className={names.join(' ')}>
        {part}
      </span>
    ) : (
      part
    );
  });
}

interface Props {
  line: Line;
  spans: Span[] | undefined;
  query: string;
  /** The file has both kinds of line ending, so a change may be in nothing else. */
  markCrlf: boolean;
}

export function LineText({ line: { text, ending }, spans = [], query, markCrlf }: Props) {
  const [asked, setMost] = useState(FIRST_CHARS);
  const match = query && text.length > asked ? text.toLowerCase().indexOf(query.toLowerCase()) : -1;
  const most = Math.max(asked, match + query.length + 100);
  const shown = text.length > most ? clip(text, most).slice(0, -1) : text;
  const hang = text.startsWith('\t') ? 0 : Math.min(12, text.search(/[^ ]|$/) + 2);
  return (
    // What wraps goes under the line's own indent.
    <code style={{ paddingLeft: `${hang}ch`, textIndent: `-${hang}ch` }}>
      {drawn(shown, [...spans, ...matchesIn(shown, query)])}
      {shown !== text && (
        <button onClick={() => setMost(most + MORE_CHARS)}>
          {plural(text.length - shown.length, 'more character')}
        </button>
      )}
      {ending === 'none' && <span className="ending">no line break at the end</span>}
      {ending === 'crlf' && markCrlf && <span className="ending">CRLF</span>}
    </code>
  );
}
