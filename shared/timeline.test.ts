import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { timelineOf } from './timeline';

test('a lane of any length has few spans, which cover its time, and exact totals', async () => {
  const step = fc.record({ phase: fc.constantFrom('working', 'waiting', 'review'), ms: fc.nat(5000) });
  await fc.assert(
    fc.property(fc.array(step, { minLength: 1, maxLength: 3000, size: 'max' }), (steps) => {
      let now = 0;
      const totals = { working: 0, waiting: 0, review: 0 };
      const events = steps.map(({ phase, ms }) => {
        totals[phase] += ms;
        return { agentId: 'A', phase, at: (now += ms) - ms };
      });
      const [lane] = timelineOf(events, 0, now).lanes;
      expect(lane.totals).toEqual(totals);
      expect(lane.spans.length).toBeLessThanOrEqual(401);
      expect(lane.spans.reduce((sum, { from, to }) => sum + to - from, 0)).toBe(now);
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('a wait that began before the range counts from its start, and one that ended before it does not', () => {
  const events = [
    { agentId: 'LONG', phase: 'waiting', at: 0 },
    { agentId: 'OVER', phase: 'waiting', at: 0 },
    { agentId: 'OVER', phase: 'ended', at: 50 },
  ];
  expect(timelineOf(events, 100, 160).lanes).toMatchObject([{ agentId: 'LONG', totals: { waiting: 60 } }]);
});
