// Picks a passage, with the mouse or with the arrow keys.
import { useEffect, useState, type KeyboardEvent, type RefObject } from 'react';
import { DrawnText, type Span } from './drawn-text';

const ARROWS: Record<string, [1 | -1, 'sentence' | 'word']> = {
  ArrowDown: [1, 'sentence'],
  ArrowUp: [-1, 'sentence'],
  ArrowRight: [1, 'word'],
  ArrowLeft: [-1, 'word'],
};

export interface Picked extends Span {
  quote: string;
  /** How far down the text it ends, in pixels. */
  bottom: number;
}

export function pickedAt(root: HTMLElement, drawn: DrawnText, span: Span): Picked {
  const bottom = drawn.rangeOf(span).getBoundingClientRect().bottom - root.getBoundingClientRect().top;
  return { ...span, quote: drawn.text.slice(span.start, span.end), bottom };
}

export function selectedIn(root: HTMLElement | null): Picked | null {
  const selection = getSelection();
  if (!root || !selection || selection.isCollapsed || !selection.containsNode(root, true)) return null;
  const drawn = new DrawnText(root);
  const span = drawn.spanOf(selection.getRangeAt(0));
  return span && pickedAt(root, drawn, span);
}

export function select(drawn: DrawnText, span: Span | null): void {
  if (!span) return;
  const range = drawn.rangeOf(span);
  getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  const pane = range.endContainer.parentElement?.closest('.pane-body');
  const [passage, view] = [range.getBoundingClientRect(), pane?.getBoundingClientRect()];
  if (view && (passage.bottom < view.top + 60 || passage.bottom > view.bottom - 60))
    pane?.scrollBy(0, passage.bottom - (view.top + view.bottom) / 2);
}

export function usePicking(root: RefObject<HTMLElement | null>) {
  const [picked, setPicked] = useState<Picked | null>(null);
  useEffect(() => {
    // Nothing may come up under the pointer while it drags.
    let dragging = false;
    const listening = new AbortController();
    const follow = (): void => setPicked(dragging ? null : selectedIn(root.current));
    const press = ({ type, target }: Event): void => {
      dragging = type === 'pointerdown' && Boolean(root.current?.contains(target as Node));
      follow();
    };
    document.addEventListener('selectionchange', follow, listening);
    for (const type of ['pointerdown', 'pointerup', 'pointercancel']) document.addEventListener(type, press, listening);
    return () => listening.abort();
  }, [root]);

  return {
    picked,
    /** Selects the first sentence in view, for the arrow keys to go on from. */
    begin(): void {
      if (!root.current) return;
      root.current.focus({ preventScroll: true });
      const drawn = new DrawnText(root.current);
      const top = root.current.closest('.pane-body')?.getBoundingClientRect().top ?? 0;
      select(drawn, drawn.step(drawn.firstBelow(top), 1, 'sentence'));
    },
    /** Returns whether the key moved the selection. */
    move({ key, shiftKey }: KeyboardEvent): boolean {
      const now = selectedIn(root.current);
      const [by, unit] = ARROWS[key] ?? [];
      if (!root.current || !now || !by || !unit) return false;
      const drawn = new DrawnText(root.current);
      // From a sentence, a step by word goes into it.
      const goesIn = unit === 'word' && !shiftKey && /\s/.test(now.quote);
      const next = drawn.step(by > 0 !== goesIn ? now.end : now.start, by, unit);
      select(
        drawn,
        next && shiftKey ? { start: Math.min(now.start, next.start), end: Math.max(now.end, next.end) } : next,
      );
      return true;
    },
  };
}
