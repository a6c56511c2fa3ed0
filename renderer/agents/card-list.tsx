// Draws only the cards near the viewport.
import { defaultRangeExtractor, useVirtualizer, type Range } from '@tanstack/react-virtual';
import { useCallback, useEffect, useLayoutEffect, useRef } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { NO_FILTER, set, useStore } from '../store';
import { AgentCard } from './agent-card';
import { GroupHeading } from './group-heading';
import { groupNamed, rowsOf } from './rows';
import { useStill } from './use-still';

const HEADING_PX = 28;
const CARD_PX = 84;

export function CardList() {
  const live = useStore(useShallow(rowsOf));
  const reveal = useStore((store) => store.reveal);
  const selectedId = useStore((store) => store.selectedId);
  const moves = useStore((store) =>
    [store.reveal, store.search, store.onlyNeedsYou, store.showDone, store.cleared].join(),
  );
  const { rows, heights, handlers } = useStill(live, moves);
  const ref = useRef<HTMLElement>(null);
  const selectedAt = rows.indexOf(selectedId ?? '');
  // oxlint-disable-next-line react/incompatible-library -- it concerns React Compiler, which the build does not use
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => ref.current,
    getItemKey: useCallback((at: number) => rows[at] ?? at, [rows]),
    estimateSize: (at) => (groupNamed(rows[at] ?? '') ? HEADING_PX : CARD_PX),
    initialRect: { width: 0, height: innerHeight },
    overscan: 4,
    // The selected card may have the focus, so it is always drawn.
    rangeExtractor: useCallback(
      (range: Range) =>
        [...new Set([...defaultRangeExtractor(range), selectedAt])].filter((at) => at >= 0).toSorted((a, b) => a - b),
      [selectedAt],
    ),
  });
  // Under the pointer, useStill does this.
  list.shouldAdjustScrollPositionOnItemSizeChange = heights && (() => false);

  const revealed = useRef(0);
  useEffect(() => {
    const card = revealed.current === reveal ? null : document.getElementById(`card-${selectedId}`);
    if (!card?.checkVisibility()) return;
    revealed.current = reveal;
    card.focus({ preventScroll: true });
    list.scrollToIndex(selectedAt > 1 ? selectedAt : 0);
  });

  // A card that changes its place or its buttons takes the focus with it.
  const hadFocus = ref.current?.contains(document.activeElement);
  useLayoutEffect(() => {
    if (hadFocus && document.activeElement === document.body)
      document.getElementById(`card-${selectedId}`)?.focus({ preventScroll: true });
  });

  return (
    <section ref={ref} className="card-list" aria-label="Agents" {...handlers}>
      <div className="card-rows" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => {
          const row = rows[index] ?? '';
          const group = groupNamed(row);
          return (
            <div
              key={row}
              ref={list.measureElement}
              data-index={index}
              style={{ top: start, minHeight: heights?.get(row) }}
            >
              {group ? <GroupHeading group={group} /> : <AgentCard id={row} top={start} />}
            </div>
          );
        })}
      </div>
      {!rows.length && (
        <p className="nothing">
          No agent matches. <button onClick={() => set(NO_FILTER)}>Clear filters</button>
        </p>
      )}
    </section>
  );
}
