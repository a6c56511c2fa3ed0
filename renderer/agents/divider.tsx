import type { KeyboardEvent, PointerEvent } from 'react';
import { setDraft, useStore } from '../store';

const KEY = 'list:width';
const [NARROWEST, USUAL, WIDEST, STEP] = [280, 426, 720, 24];

export const useListWidth = (): number => useStore(({ drafts }) => Number(drafts[KEY]) || USUAL);
const resize = (width: number): void => setDraft(KEY, String(Math.round(Math.max(NARROWEST, Math.min(WIDEST, width)))));

export function Divider() {
  const width = useListWidth();
  function onKeyDown(event: KeyboardEvent): void {
    const to = { ArrowLeft: width - STEP, ArrowRight: width + STEP, Home: NARROWEST, End: WIDEST }[event.key];
    if (to) resize(to);
  }
  const onPointerMove = ({ currentTarget, pointerId, clientX }: PointerEvent): void =>
    void (currentTarget.hasPointerCapture(pointerId) && resize(clientX));
  return (
    <div
      className="divider"
      role="separator"
      aria-orientation="vertical"
      aria-label="Width of the list"
      aria-valuenow={width}
      aria-valuemin={NARROWEST}
      aria-valuemax={WIDEST}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={onPointerMove}
      onDoubleClick={() => resize(USUAL)}
    />
  );
}
