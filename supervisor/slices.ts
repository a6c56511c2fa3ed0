import type { Clock } from './clock';

const SLICE_MS = 6;

/** Long work, a little at a time, so that it never holds up a decision. */
export async function inSlices<T>(clock: Clock, steps: Generator<void, T>): Promise<T> {
  for (let began = performance.now(); ;) {
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() - began < SLICE_MS) continue;
    await new Promise<void>((resolve) => clock.soon(resolve));
    began = performance.now();
  }
}
