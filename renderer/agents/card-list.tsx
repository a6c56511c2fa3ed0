// Draws only the cards near the viewport. Every card has the same size, so nothing has to be measured.
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { get, NO_FILTER, set, useStore } from '../store';
import { AgentCard } from './agent-card';
import { visibleIds } from './filters';
import { arrange } from './layout';

/** A card and the gap below it; agent-card.css has the same figure. */
const ROW_PX = 208;
const MIN_CARD_PX = 350;
const SPARE_ROWS = 2;

export function CardList() {
  const ids = useStore(useShallow(visibleIds));
  const reveal = useStore((store) => store.reveal);
  const selectedId = useStore((store) => store.selectedId);
  const ref = useRef<HTMLElement>(null);
  const [size, setSize] = useState({ columns: 0, rows: 0 });
  const [topRow, setTopRow] = useState(0);
  // While the pointer is over the list, newcomers go to its end, so that nothing slides under a click.
  const [held, setHeld] = useState<ReadonlySet<string> | null>(null);

  useLayoutEffect(() => {
    const list = ref.current as HTMLElement;
    const measure = (): void => {
      const next = {
        columns: Math.max(1, Math.floor(list.offsetWidth / MIN_CARD_PX)),
        rows: Math.ceil(list.offsetHeight / ROW_PX),
      };
      setSize((old) => (old.columns === next.columns && old.rows === next.rows ? old : next));
    };
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(list);
    return () => observer.disconnect();
  }, []);

  const places = useMemo(
    () =>
      size.columns
        ? arrange(ids, get().cards, size.columns, new Set(held ? ids.filter((id) => !held.has(id)) : []))
        : [],
    [ids, size.columns, held],
  );

  const revealed = useRef(0);
  useEffect(() => {
    const card = revealed.current === reveal ? null : document.getElementById(`card-${selectedId}`);
    if (!card) return;
    revealed.current = reveal;
    card.focus({ preventScroll: true });
    card.scrollIntoView({ block: 'nearest' });
  }, [reveal, selectedId, places]);

  const height = places.reduce((most, { row }) => Math.max(most, row + 1), 0) * ROW_PX;
  const near = places.filter(
    ({ id, row }) => id === selectedId || (row >= topRow - SPARE_ROWS && row <= topRow + size.rows + SPARE_ROWS),
  );
  return (
    <section
      ref={ref}
      className="card-list"
      aria-label="Agents"
      onScroll={({ currentTarget }) => setTopRow(Math.floor(currentTarget.scrollTop / ROW_PX))}
      onPointerEnter={() => setHeld(new Set(ids))}
      onPointerLeave={() => setHeld(null)}
    >
      <div className="card-grid" style={{ height }}>
        {near.map(({ id, row, column, child }) => (
          <AgentCard key={id} id={id} top={row * ROW_PX} column={column} columns={size.columns} child={child} />
        ))}
      </div>
      {!ids.length && (
        <p className="nothing">
          No agent matches. <button onClick={() => set(NO_FILTER)}>Clear filters</button>
        </p>
      )}
    </section>
  );
}
