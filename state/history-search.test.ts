import fs from 'node:fs';
import { expect } from 'vitest';
import { dayWords, timeWords } from '../shared/dates';
import { ACTIONS, aftermath, decisionWords, OUTCOMES, subjectOf } from '../shared/history-wording';
import { test } from '../testing/each-sandbox';
import { row, until, waitingRow } from '../testing/sandbox';
import { historyEntry } from '../testing/scene';
import { supervise } from '../testing/supervised';
import { History } from './history';
import { exportHistory } from './history-export';

function found(history, query, kind) {
  const entries = [];
  let cursor = null;
  do {
    const page = history.search(query, cursor, false, kind);
    entries.push(...page.entries);
    ({ cursor } = page);
  } while (cursor !== null);
  return entries;
}
const ids = (entries) => entries.map(({ id }) => id);

test('every entry is found by the words that the window shows for it', ({ folder }) => {
  const entries = [null, ...Object.keys(ACTIONS)]
    .flatMap((action) => Object.keys(OUTCOMES).map((outcome) => ({ action, outcome })))
    .map((fields, at) => historyEntry(at, { ...fields, at: 1_800_000_000_000 + at * 500_000_000 }));
  const history = new History(folder);
  history.append(entries);
  for (const entry of entries) {
    const shown = [decisionWords(entry) + aftermath(entry), subjectOf(entry), dayWords(entry.at), timeWords(entry.at)];
    expect(ids(found(history, shown.join(' '))), shown.join(' ')).toContain(entry.id);
  }
  const actions = (...search) => [...new Set(found(history, ...search).map(({ action }) => action))];
  expect([actions('Proceed'), actions('denied'), actions('Message')]).toEqual([['advance'], ['deny'], ['message']]);
  expect([actions('', 'rule'), actions('', 'message')]).toEqual([['rule'], ['reopen', 'message']]);
});

test('a date finds that day and no other', ({ folder }) => {
  const history = new History(folder);
  const days = [new Date(2027, 0, 1, 9), new Date(2027, 0, 15, 11, 1), new Date(2026, 0, 1, 9)];
  history.append(days.map((day, at) => historyEntry(at + 10, { at: day.getTime() })));
  const month = days[0].toLocaleString(undefined, { month: 'long' });
  for (const query of [`${month.slice(0, 3)} 1`, `1 ${month}`])
    expect(ids(found(history, query))).toEqual(['gate-12', 'gate-10']);
  for (const query of [`${month} 1, 2027`, '2027-01-01']) expect(ids(found(history, query))).toEqual(['gate-10']);
});

test('an approved gate is never found or exported as it stood while it waited', async ({ box, folder }) => {
  const history = new History(folder);
  const review = (notes) => ({ verdict: 'PASS', notes, by: 'a model', tokens: null });
  history.append([
    historyEntry(0, { action: null, outcome: 'open', review: review('wombat') }),
    ...Array.from({ length: 200 }, (_, at) => historyEntry(at + 1, { note: 'é'.repeat(3000) })),
    historyEntry(0, { review: review('numbat') }),
  ]);
  expect([found(history, 'wombat'), found(history, 'Waiting')]).toEqual([[], []]);
  expect(found(history, '').filter(({ id }) => id === 'gate-0')).toMatchObject([{ outcome: 'received' }]);
  await exportHistory(history, box.file('out.md'), { format: 'md', query: 'PASS', deep: false });
  expect(box.read('out.md').match(/^## .*/gm)).toEqual(['## `AGENT-0`, stage 1: Proceed']);
});

test('a gate whose next line a crash cost is not listed as waiting', async ({ box, folder }) => {
  new History(folder).append([historyEntry(1, { action: null, outcome: 'open' })]);
  box.seed([waitingRow('A'), waitingRow('B'), row('C')]);
  const app = await supervise(box);
  const listed = () =>
    app
      .searchHistory({ query: '', cursor: null, deep: false })
      .entries.map((each) => `${each.agentId} ${decisionWords(each)}`)
      .toSorted();
  await until(() => listed().length === 3);
  const before = box.read('private/history/events.jsonl');
  await app.decide('A');
  fs.writeFileSync(box.file('private/history/events.jsonl'), before);
  expect(listed()).toEqual(['A Proceed', 'AGENT-1 No decision', 'B Waiting']);
  await app.quit();
});
