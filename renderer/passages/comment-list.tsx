import { useEffect, useState, type RefObject } from 'react';
import { DrawnText, type Span } from './drawn-text';

export interface PassageComment {
  id: string;
  quote: string;
  text: string;
}

/** Where each comment of this sitting was made, which tells apart passages that read the same. */
export const madeAt = new Map<string, number>();

export const placeOf = (drawn: DrawnText, { id, quote }: Omit<PassageComment, 'text'>): Span | null =>
  drawn.find(quote, madeAt.get(id));

/** Colours the quoted passages as more of the text is drawn. Returns the ids of those that are not in it. */
export function useHighlights(
  root: RefObject<HTMLElement | null>,
  name: string,
  comments: Omit<PassageComment, 'text'>[],
) {
  const [gone, setGone] = useState<string[]>([]);
  const quoted = JSON.stringify(comments.map(({ id, quote }) => ({ id, quote })));
  useEffect(() => {
    const element = root.current;
    const all = JSON.parse(quoted) as PassageComment[];
    if (!element || !all.length) return undefined;
    const paint = (): void => {
      const drawn = new DrawnText(element);
      const places = all.map((comment) => placeOf(drawn, comment));
      CSS.highlights.set(name, new Highlight(...places.flatMap((span) => (span ? [drawn.rangeOf(span)] : []))));
      const isAllDrawn = !element.querySelector('.more, [aria-busy="true"]');
      setGone(all.filter((_, at) => isAllDrawn && !places[at]).map(({ id }) => id));
    };
    const observer = new MutationObserver(paint);
    observer.observe(element, { childList: true, subtree: true, characterData: true });
    paint();
    return () => {
      observer.disconnect();
      CSS.highlights.delete(name);
    };
  }, [root, name, quoted]);
  return gone;
}

interface CommentBoxProps {
  comment: PassageComment;
  /** What there is to say of it, beside its words. */
  status: string;
  onShow(): void;
  actions?: Record<string, () => void>;
}

export function CommentBox({ comment: { quote, text }, status, onShow, actions = {} }: CommentBoxProps) {
  return (
    <li className="box">
      <small>{status}</small>
      <button className="quote" dir="auto" title="Show the passage" onClick={onShow}>
        {quote}
      </button>
      <p className="lines" dir="auto">
        {text}
      </p>
      <div className="buttons">
        {Object.entries(actions).map(([label, action]) => (
          <button key={label} onClick={action}>
            {label}
          </button>
        ))}
      </div>
    </li>
  );
}
