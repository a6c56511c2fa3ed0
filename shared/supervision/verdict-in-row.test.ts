import { expect, test } from 'vitest';
import { row, waitingRow } from '../../testing/sandbox';
import { firstSight, newGate } from './tracking';
import { followRow, verdictSign } from './verdict-in-row';

const review = { verdict: 'REVISE', notes: 'Ours', by: 'a model', tokens: 1 };
const announced = (state, contested = false) => ({
  review,
  deliveries: [{ entry: { decision: 'review' }, ticket: 't', state, contested }],
});
const waiting = (reviewer_verdict = null, fields = {}) => waitingRow('A', { reviewer_verdict, ...fields });

test.for([
  ['it has copied nothing', 'none', false, {}, waiting(), waiting()],
  ['it copies our verdict', 'ours', true, announced('queued'), waiting(), waiting('REVISE: notes')],
  [
    'it takes our entry, and its row has that verdict already',
    'ours',
    true,
    announced('taken'),
    waiting('REVISE'),
    waiting('REVISE'),
  ],
  [
    'the entry may have been erased by another agent',
    'none',
    false,
    announced('taken', true),
    waiting('REVISE'),
    waiting('REVISE'),
  ],
  [
    'it takes our entry, and writes prose',
    'ours, in other words',
    true,
    announced('taken'),
    waiting(),
    waiting('Needs work'),
  ],
  ['it writes prose before it has our entry', 'none', false, announced('queued'), waiting(), waiting('Needs work')],
  ['a verdict appears that we did not give', "another reviewer's", true, {}, waiting(), waiting('REJECT: no')],
  ['the same, after an active row', "another reviewer's, perhaps", true, {}, row('A'), waiting('REJECT: no')],
  ['a verdict is left from the last stage', 'none', false, {}, waiting(null, { stage: 2 }), waiting('REJECT: no')],
  ['a verdict appears after our decision', 'none', false, { decision: {} }, waiting(), waiting('REJECT: no')],
])('%s: %s', ([, sign, holdsRedo, fields, before, now]) => {
  const gate = { ...newGate('gate', now, { hash: 'h', modified: 1 }, 0), deliveries: [], holdsRedo: false, ...fields };
  const track = firstSight(now, 0);
  expect([verdictSign(track, gate, before), followRow(track, gate, before).holdsRedo]).toEqual([sign, holdsRedo]);
});
