import { memo, useMemo } from 'react';
import { Pieces } from './pieces';
import { madeVisible } from './visible';

const PIECE_CHARS = 6000;
const KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk', ' ': 'same' };

/** A line is never cut, since its first character says what all of it is. */
function piecesOf(text: string): string[] {
  const pieces: string[] = [];
  for (let at = 0, end = 0; at < text.length; at = end) {
    end = text.indexOf('\n', at + PIECE_CHARS) + 1 || text.length;
    pieces.push(text.slice(at, end));
  }
  return pieces;
}

const Lines = memo(function Lines({ text }: { text: string }) {
  return madeVisible(text.replaceAll('\r\n', '\n').replace(/\n$/, ''))
    .split('\n')
    .map((line, at) => (
      <div key={at} className={KINDS[line.charAt(0)]}>
        {line || ' '}
      </div>
    ));
});

/** The hunks of a change to an output. The + and - stay, so that colour is never the only sign. */
export function Diff({ text, empty }: { text: string; empty: string }) {
  const pieces = useMemo(() => piecesOf(text), [text]);
  if (!text) return <p className="muted">{empty}</p>;
  return (
    <div className="diff">
      <Pieces pieces={pieces} draw={(piece, at) => <Lines key={at} text={piece} />} />
    </div>
  );
}
