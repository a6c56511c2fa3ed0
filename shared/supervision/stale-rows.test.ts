import { expect, test } from 'vitest';
import { row, waitingRow } from '../../testing/sandbox';
import { reconcile } from './reconcile';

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
      outputOf: () => ({ hash: 'missing', modified: 0 }),
    }));
  }
  expect(memory.get('agent-01').gate).toMatchObject({ stage: 2 });
});
