import { memo, useEffect, useMemo, useState, type ReactNode } from 'react';
import { useNear } from '../ui/use-near';
import { slices } from './chunks';
import { madeVisible, splitAtMarks } from './visible';

const MOST_MARKS = 300;

function More({ onNear }: { onNear(): void }) {
  const [ref, near] = useNear();
  useEffect(() => void (near && onNear()), [near, onNear]);
  return (
    <p ref={ref} className="muted more">
      More follows as you scroll.
    </p>
  );
}

/** Gives the first so many, and takes each from its source once. */
function takerOf<T>(pieces: Iterable<T>): (count: number) => T[] {
  const rest = pieces[Symbol.iterator]();
  const taken: T[] = [];
  return (count) => {
    for (let next; taken.length < count && !(next = rest.next()).done;) taken.push(next.value);
    return taken.slice(0, count);
  };
}

/** Draws the first piece at once, and each later one as the reader nears it. Only those are taken from `pieces`. */
export function Pieces<T>({ pieces, draw }: { pieces: Iterable<T>; draw(piece: T, at: number): ReactNode }) {
  const first = useMemo(() => takerOf(pieces), [pieces]);
  const [progress, setProgress] = useState({ pieces, count: 1 });
  const count = progress.pieces === pieces ? progress.count : 1;
  return (
    <>
      {first(count).map(draw)}
      {first(count + 1).length > count && (
        <More key={`after ${count}`} onNear={() => setProgress({ pieces, count: count + 1 })} />
      )}
    </>
  );
}

/** Text whose hidden characters are spelled out already, with those in colour. */
export function Marked({ text }: { text: string }) {
  const parts = splitAtMarks(text);
  if (parts.length > 2 * MOST_MARKS) return text;
  return parts.map((part, at) => (at % 2 ? <mark key={at}>{part}</mark> : part));
}

interface PlainProps {
  text: string;
  reveal?: (text: string) => string;
}

/** For text that is known to be short. */
export const Slice = memo(function Slice({ text, reveal = madeVisible }: PlainProps) {
  return (
    <pre>
      <Marked text={reveal(text)} />
    </pre>
  );
});

/** Every character, as it is. */
export function PlainText({ text, reveal }: PlainProps) {
  const pieces = useMemo(() => ({ [Symbol.iterator]: () => slices(text) }), [text]);
  return <Pieces pieces={pieces} draw={(piece, at) => <Slice key={at} text={piece} reveal={reveal} />} />;
}
