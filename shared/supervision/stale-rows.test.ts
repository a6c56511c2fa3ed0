import { expect, test } from 'vitest';
import { row, waitingRow } from '../../testing/sandbox';
import { reconcile } from './reconcile';
import { fingerprint, passKey, whyStale } from './stale-rows';
import { firstSight, newGate } from './tracking';

test("an agent's next gate is shown, even with an older timestamp and the same output as its last", () => {
  const rows = [
    waitingRow('AGENT-01', { updated_at: '2027-01-02T10:00:00Z' }),
    row('AGENT-01', { stage: 2, updated_at: '2027-01-02T10:05:00Z' }),
    waitingRow('AGENT-01', { stage: 2, updated_at: '2027-01-02T10:01:00Z' }),
  ];
  let memory = new Map();
  for (const each of rows) {
    ({ memory } = reconcile(memory, {
      now: 0,
      mintId: () => `gate-${each.stage}`,
      rows: new Map([['agent-01', each]]),
      invalid: new Set(),
      records: new Map(),
      // Every missing output has the same stamp.
      dismissedRecord: () => null,
      outputOf: () => ({ hash: 'missing', modified: 0 }),
    }));
  }
  expect(memory.get('agent-01').gate).toMatchObject({ stage: 2 });
});

const at = (minute) => `2027-01-02T10:0${minute}:00Z`;
const [FIRST, SECOND] = [
  { hash: 'first...', modified: 1 },
  { hash: 'second..', modified: 2 },
];
const active = (minute, fields) => [row('A', { updated_at: at(minute), ...fields }), null];
const waits = (minute, output, fields) => [waitingRow('A', { updated_at: at(minute), ...fields }), output];

/** An agent that has been seen with each of these rows in turn. */
function knownFrom(sightings, fields = {}) {
  const [last, output] = sightings.at(-1);
  const gate = output && { ...newGate('gate', last, output, 0), deliveries: [], holdsRedo: false };
  return { ...firstSight(last, 0), seen: sightings.map((each) => fingerprint(...each)), gate, ...fields };
}

const passed = { passed: [passKey({ stage: 1, ...FIRST })] };
const predecessor = { predecessor: { task: 'Old', until: Date.parse(at(5)) } };

test.for([
  ['seen before, and behind', knownFrom([active(1), active(2, { stage: 2 })]), active(1)],
  ['waits at a gate that it has passed', knownFrom([active(2, { stage: 2 })], passed), waits(3, FIRST)],
  ["older, with a closed gate's output", knownFrom([waits(1, FIRST), waits(5, SECOND)]), waits(2, FIRST)],
  ['from the agent that had the id before', knownFrom([active(5)], predecessor), active(1, { task: 'Old', stage: 2 })],
  [
    'seen before, at the open or a dismissed gate',
    knownFrom([waits(1, FIRST), waits(1, FIRST, { awaiting: 'review' })]),
    waits(1, FIRST),
  ],
  ['seen before, away from a gate', knownFrom([active(1), active(1, { stage: 2 })]), active(1)],
  ['older, with another task, while a gate is open', knownFrom([waits(5, FIRST)]), active(1, { task: 'Other' })],
  ['from before its latest step', knownFrom([waits(5, FIRST)]), active(5)],
])('stale: %s', ([reason, known, sighting]) => {
  expect(whyStale(known, ...sighting)).toBe(reason);
});

test.for([
  ['the next stage, whatever its timestamp', knownFrom([active(5)]), active(1, { stage: 2 })],
  ['a new output, whatever its timestamp', knownFrom([active(5)]), waits(1, SECOND)],
  ['a redo that comes back with a new output', knownFrom([waits(1, FIRST), active(2)], passed), waits(3, SECOND)],
  ['an error', knownFrom([active(5)]), active(1, { status: 'error' })],
  ['a new start after a reset', knownFrom([waits(5, FIRST)], { hidden: 'reset' }), active(1)],
])('not stale: %s', ([, known, sighting]) => {
  expect(whyStale(known, ...sighting)).toBeNull();
});
