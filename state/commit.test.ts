import fs from 'node:fs';
import { expect } from 'vitest';
import { test } from '../testing/each-sandbox';
import { row } from '../testing/sandbox';
import { busyWriters, killedHolders } from '../stress/writers';
import { scratchOf } from './commit';
import { peekRow, putRow, updateRows } from './rows';

test('busy writers lose nothing', async () => {
  expect(await busyWriters(6, 25)).toMatchObject({ acknowledged: 150, lost: 0, unreadable: 0 });
});

test('killed lock holders lose nothing', async () => {
  expect(await killedHolders(3, 4)).toMatchObject({ killed: 3, acknowledged: 24, refused: 0, lost: 0, unreadable: 0 });
});

test('a holder whose lock was taken over cannot commit what it read', async ({ box, folder }) => {
  const others = [];
  await updateRows(folder, (rows) => {
    if (!others.length) {
      // A second writer takes the lock for stale, and runs to its end before this one goes on.
      fs.rmdirSync(`${scratchOf(folder, folder.agents)}.lock`);
      others.push(putRow(folder, 'B', row('B')));
    }
    return [...rows, row('A')];
  });
  await others[0];
  expect(box.rows()).toEqual([row('B'), row('A')]);
});

test('an unlocked write that lands during ours is kept', async ({ box, folder }) => {
  await updateRows(folder, (rows) => {
    if (!rows.length) box.write('agents.json', [row('FILE')]);
    return [...rows, row('A')];
  });
  expect(box.rows()).toEqual([row('FILE'), row('A')]);
});

test('a lock dated in the future, after the clock was set back, does not block', async ({ box, folder }) => {
  const lock = `${scratchOf(folder, folder.agents)}.lock`;
  fs.mkdirSync(lock);
  fs.utimesSync(lock, new Date(), new Date(Date.now() + 3_600_000));
  await putRow(folder, 'A', row('A'));
  expect(box.rows()).toEqual([row('A')]);
});

test('a file that stays cut short is kept aside, and its whole rows survive', async ({ box, folder }) => {
  const cut = JSON.stringify([row('A'), row('B')]).slice(0, -30);
  box.write('agents.json', cut);
  await putRow(folder, 'C', row('C'));
  expect(box.rows()).toEqual([row('A'), row('C')]);
  expect(fs.readdirSync(box.file('private/damaged')).map((name) => box.read('private/damaged', name))).toEqual([cut]);
});

test.for([JSON.stringify({ session: 'mine', agents: [row('A')] }), `// mine\n${JSON.stringify([row('A')])}`])(
  'a file that holds more than its rows is kept aside before it is rewritten (%#)',
  async (text, { box, folder }) => {
    box.write('agents.json', text);
    await putRow(folder, 'B', row('B'));
    await putRow(folder, 'C', row('C'));
    expect(box.rows()).toEqual([row('A'), row('B'), row('C')]);
    expect(fs.readdirSync(box.file('private/damaged')).map((name) => box.read('private/damaged', name))).toEqual([
      text,
    ]);
  },
);

test('indenting never takes a file past the size that can be read', async ({ box, folder }) => {
  box.write('agents.json', JSON.stringify([row('A', { samples: Array.from({ length: 2_000_000 }, () => 0) })]));
  await putRow(folder, 'B', row('B'));
  expect(peekRow(folder, 'B')).toEqual(row('B'));
});
