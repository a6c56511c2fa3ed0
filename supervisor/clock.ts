/** Time, as the supervisor sees it. */
export interface Clock {
  now(): number;
  /** Returns a function that cancels it. */
  after(ms: number, action: () => void): () => void;
  /** Once the events that are already due have been handled. */
  soon(action: () => void): void;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  after(ms, action) {
    const timer = setTimeout(action, ms);
    return () => clearTimeout(timer);
  },
  soon: (action) => void setImmediate(action),
};
