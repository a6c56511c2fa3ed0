import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import { slices } from './chunks';

/** Draws the first piece at once, and each later one as the reader nears it. */
export function Pieces<T>({ pieces, draw }: { pieces: T[]; draw(piece: T, at: number): ReactNode }) {
  const [progress, setProgress] = useState({ pieces, count: 1 });
  const count = progress.pieces === pieces ? progress.count : 1;
  const end = useRef<HTMLParagraphElement>(null);
  useEffect(() => {
    if (!end.current) return undefined;
    const root = end.current.closest('.pane-body');
    const observer = new IntersectionObserver(
      (entries) => entries.at(-1)?.isIntersecting && setProgress({ pieces, count: count + 1 }),
      { root, rootMargin: '1500px' },
    );
    observer.observe(end.current);
    return () => observer.disconnect();
  }, [pieces, count]);
  return (
    <>
      {pieces.slice(0, count).map(draw)}
      {count < pieces.length && (
        <p ref={end} className="muted more">
          More follows as you scroll ({Math.floor((count / pieces.length) * 100)}% shown).
        </p>
      )}
    </>
  );
}

export function PlainText({ text }: { text: string }) {
  const pieces = useMemo(() => [...slices(text)], [text]);
  return <Pieces pieces={pieces} draw={(piece, at) => <pre key={at}>{piece}</pre>} />;
}
