// A button that has just appeared or moved ignores clicks, so the second half of a double click
// cannot land on the next gate.
import { useEffect, useReducer, useSyncExternalStore } from 'react';

const SETTLE_MS = 600;
const armedAt = new Map<string, number>();
const buttons = new Set<() => void>();
const listen = (tell: () => void) => (buttons.add(tell), () => void buttons.delete(tell));

export function unsettle(agentId: string): void {
  armedAt.set(agentId, performance.now() + SETTLE_MS);
  // A button must not look ready while it ignores clicks. Later, as this may be called while drawing.
  queueMicrotask(() => buttons.forEach((tell) => tell()));
}

const timeLeft = (agentId: string): number => (armedAt.get(agentId) ?? 0) - performance.now();

export const isArmed = (agentId: string): boolean => timeLeft(agentId) <= 0;

export function useArmed(agentId: string): boolean {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  useSyncExternalStore(listen, () => armedAt.get(agentId));
  const armed = isArmed(agentId);
  useEffect(() => {
    if (armed) return undefined;
    const timer = setTimeout(redraw, timeLeft(agentId) + 1);
    return () => clearTimeout(timer);
  });
  return armed;
}
