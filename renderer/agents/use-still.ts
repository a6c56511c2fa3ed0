// While the pointer is at work in the list, nothing moves under it.
import { useEffect, useLayoutEffect, useMemo, useRef, useState, type PointerEvent } from 'react';
import { headingOf, idsIn } from './rows';

/** A pointer that has rested this long is not about to click, and must not keep news from the top. */
const RESTING_MS = 15_000;

interface Held {
  rows: string[];
  pointed: HTMLElement;
  /** No row gets shorter than this. */
  heights: ReadonlyMap<string, number>;
}

/** The list scrolls by as much as the cards above `row` grow, so they are whole and `row` stays where it is. */
function useAnchor(row: HTMLElement | undefined): void {
  const last = useRef<{ row: HTMLElement; top: number; rows: HTMLElement }>(null);
  useLayoutEffect(() => {
    const before = last.current;
    if (!row) {
      before?.rows.style.removeProperty('min-height');
      last.current = null;
    }
    const rows = row?.parentElement;
    const list = rows?.parentElement;
    if (!row || !rows || !list) return;
    last.current = { row, rows, top: row.offsetTop };
    if (before?.row !== row || before.top === row.offsetTop) return;
    const to = list.scrollTop + row.offsetTop - before.top;
    // A short list has no room to scroll.
    rows.style.setProperty('min-height', `${to + list.clientHeight}px`);
    list.scrollTo({ top: to });
  });
}

/** `moves` changes when the operator asks for a new order, by a key or a filter. */
export function useStill(live: string[], moves: string) {
  const [held, setHeld] = useState<(Held & { moves: string }) | null>(null);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);
  const holding = held?.moves === moves ? held : null;
  useAnchor(holding?.pointed);

  const rows = useMemo(() => {
    if (!holding) return live;
    const known = new Set(holding.rows);
    const late = idsIn(live).filter((id) => !known.has(id));
    return late.length ? [...holding.rows, headingOf('new'), ...late] : holding.rows;
  }, [live, holding]);

  function onPointerMove({ currentTarget, target }: PointerEvent<HTMLElement>): void {
    clearTimeout(timer.current);
    timer.current = setTimeout(() => setHeld(null), RESTING_MS);
    const pointed = (target as Element).closest<HTMLElement>('[data-index]');
    if (holding?.pointed === pointed) return;
    const drawn = [...currentTarget.querySelectorAll<HTMLElement>('[data-index]')];
    const heights = new Map(drawn.map((each) => [rows[Number(each.dataset.index)] ?? '', each.offsetHeight]));
    setHeld(pointed && { rows: holding?.rows ?? rows, pointed, heights, moves });
  }

  return { rows, heights: holding?.heights, handlers: { onPointerMove, onPointerLeave: () => setHeld(null) } };
}
