import * as fc from 'fast-check';
import fs from 'node:fs';
import { expect } from 'vitest';
import { test } from '../testing/each-sandbox';
import { historyEntry } from '../testing/scene';
import { History } from './history';

function all(history, query) {
  const found = { ids: [], damaged: 0 };
  let cursor = null;
  do {
    const page = history.search(query, cursor, false);
    found.ids.push(...page.entries.map(({ id }) => id));
    found.damaged += page.damagedLines;
    ({ cursor } = page);
  } while (cursor !== null);
  return found;
}

test('paging finds each entry once, newest first, whatever the lines hold and wherever chunks fall', async ({
  box,
  folder,
}) => {
  const notes = fc.array(fc.tuple(fc.constantFrom(0, 10, 9000, 700_000), fc.boolean()), { maxLength: 12 });
  await fc.assert(
    fc.property(notes, fc.nat(120), (sizes, small) => {
      fs.rmSync(box.file('private/history/events.jsonl'), { force: true });
      const entries = [...sizes, ...Array(small).fill([1, true])].map(([size, marked], at) =>
        historyEntry(at, { note: `${'é'.repeat(size)}\n${marked ? '"Needle"' : ''}` }),
      );
      const history = new History(folder);
      history.append(entries);
      const ids = (list) => list.map(({ id }) => id).toReversed();
      expect(all(history, '')).toEqual({ ids: ids(entries), damaged: 0 });
      expect(all(history, '"nEEdle"').ids).toEqual(ids(entries.filter(({ note }) => note.includes('Needle'))));
    }),
    { seed: 1, numRuns: 25 },
  );
});

test('a line that a crash cut short costs no other', ({ box, folder }) => {
  const history = new History(folder);
  history.append([historyEntry(1)]);
  fs.appendFileSync(box.file('private/history/events.jsonl'), '{"version":1,');
  history.append([historyEntry(2)]);
  expect(all(history, '')).toEqual({ ids: ['gate-2', 'gate-1'], damaged: 1 });
});

test("some agents' entries are all found after the clock is set back or the log starts afresh", async ({ folder }) => {
  const history = new History(folder);
  const own = (number, fields) => historyEntry(number, { agentId: 'A', ...fields });
  const idsFrom = async (from) => (await history.entriesOf(new Set(['agent-a']), from)).map(({ id }) => id);
  history.append([own(1), own(2)]);
  const from = history.startAt(own(10).at);
  history.append([own(11, { outcome: 'open' }), own(11), historyEntry(3), own(12)]);
  expect(await idsFrom(from)).toEqual(['gate-12', 'gate-11']);
  expect(await idsFrom({ at: 0, offset: Infinity })).toEqual(['gate-12', 'gate-11', 'gate-2', 'gate-1']);
});
