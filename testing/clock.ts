/** A clock for the supervisor on which nothing happens until the test says so. */
export function manualClock(start = Date.UTC(2026, 0, 1)) {
  let timers = [];
  let due = [];
  const clock = {
    time: start,
    now: () => clock.time,
    after(ms, action) {
      const timer = { at: clock.time + ms, action };
      timers.push(timer);
      return () => void (timers = timers.filter((each) => each !== timer));
    },
    soon: (action) => void due.push(action),

    /** Does all that is due, and all that follows from it without time passing. */
    async settle() {
      do {
        const ripe = timers.filter(({ at }) => at <= clock.time);
        const actions = [...ripe.map(({ action }) => action), ...due];
        [timers, due] = [timers.filter((each) => !ripe.includes(each)), []];
        for (const action of actions) action();
        await new Promise(setImmediate);
      } while (due.length);
    },
    /** As when the process that set them has died. */
    forget: () => void ([timers, due] = [[], []]),
  };
  return clock;
}
