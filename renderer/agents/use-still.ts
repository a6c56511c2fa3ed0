// While the pointer is at work in the list, nothing moves under it.
import { useEffect, useMemo, useRef, useState, type PointerEvent } from 'react';
import { headingOf, idsIn } from './rows';

/** A pointer that has rested this long is not about to click, and must not keep news from the top. */
const RESTING_MS = 15_000;

interface Held {
  rows: string[];
  /** The row under the pointer. Those above it cannot grow. */
  pointed: number;
  heights: ReadonlyMap<string, number>;
}

/** `moves` changes when the operator asks for a new order, by a key or a filter. */
export function useStill(live: string[], moves: string) {
  const [held, setHeld] = useState<(Held & { moves: string }) | null>(null);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);
  const holding = held?.moves === moves ? held : null;

  const rows = useMemo(() => {
    if (!holding) return live;
    const known = new Set(holding.rows);
    const late = idsIn(live).filter((id) => !known.has(id));
    return late.length ? [...holding.rows, headingOf('new'), ...late] : holding.rows;
  }, [live, holding]);

  function onPointerMove({ currentTarget, target }: PointerEvent<HTMLElement>): void {
    clearTimeout(timer.current);
    timer.current = setTimeout(() => setHeld(null), RESTING_MS);
    const row = (target as Element).closest<HTMLElement>('[data-index]');
    const pointed = Number(row?.dataset.index ?? -1);
    if (holding?.pointed === pointed) return;
    const drawn = [...currentTarget.querySelectorAll<HTMLElement>('[data-index]')];
    const heights = new Map(drawn.map((each) => [rows[Number(each.dataset.index)] ?? '', each.offsetHeight]));
    setHeld(row && { rows: holding?.rows ?? rows, pointed, heights, moves });
  }

  const sizeOf = (at: number) => {
    const height = holding?.heights.get(rows[at] ?? '');
    return at < (holding?.pointed ?? 0) ? { height } : { minHeight: height };
  };
  return { rows, sizeOf, handlers: { onPointerMove, onPointerLeave: () => setHeld(null) } };
}
