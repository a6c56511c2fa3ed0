import { memo, useMemo } from 'react';
import { slices } from './chunks';
import { Pieces } from './pieces';
import { madeVisible } from './visible';

const PIECE_CHARS = 6000;
/** What git puts between a file's `diff` line and its first hunk, and the first line says already. */
const GIT_HEADER =
  /^(diff --git .*\n(?:(?:new|deleted|old|similarity|rename) .*\n)*)(?:index .*\n)?(?:--- .*\n\+\+\+ .*\n)?/gm;
const KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk', ' ': 'same', d: 'file' };

const Lines = memo(function Lines({ text }: { text: string }) {
  return madeVisible(text.replaceAll('\r\n', '\n').replace(/\n$/, ''))
    .split('\n')
    .map((line, at) => {
      const file = /^diff --git a\/.* b\/(.*)/.exec(line)?.[1];
      const kind = KINDS[line.charAt(0)];
      return (
        <div key={at} className={file || kind !== 'file' ? kind : undefined}>
          {file ?? (line || ' ')}
        </div>
      );
    });
});

/** A unified diff. The + and - stay, so that colour is never the only sign. */
export function Diff({ text, empty }: { text: string; empty: string }) {
  const pieces = useMemo(() => [...slices(text.replace(GIT_HEADER, '$1'), PIECE_CHARS)], [text]);
  if (!text) return <p className="muted">{empty}</p>;
  return (
    <div className="diff">
      <Pieces pieces={pieces} draw={(piece, at) => <Lines key={at} text={piece} />} />
    </div>
  );
}
