import fs from 'node:fs';
import { expect } from 'vitest';
import { test } from '../testing/each-sandbox';
import { supervise } from '../testing/supervised';
import { ProblemList } from './problem-list';

const checkUps = (list, each = () => {}) => Array.from({ length: 5 }, () => (each(), list.dropStale()));

test('a failure stays while it recurs, and goes when its work is no longer tried', () => {
  const list = new ProblemList(() => {});
  checkUps(list, () => list.set('mission 1', 'Full disk.'));
  expect(list.all).toEqual([{ id: 'Full disk.', text: 'Full disk.' }]);
  void list.follow('mission 1', new Promise(() => {}));
  list.set('mission 2', 'Gone.');
  list.set('mission 2', 'Gone.');
  checkUps(list);
  expect(list.all).toMatchObject([{ text: 'Full disk.' }]);
});

test('a failure that nothing tries again can be cleared, and goes with the next success', () => {
  const list = new ProblemList(() => {});
  list.set('cost', 'No cost.');
  list.set('log', 'No log.');
  checkUps(list);
  expect(list.all).toMatchObject([{ action: 'clear' }, { action: 'clear' }]);
  list.clear('No cost.');
  list.attempt('log', () => {});
  expect(list.all).toEqual([]);
});

test('the banners about damaged files go with those files', async ({ box }) => {
  box.write('private/supervisor.json', 'oops');
  const grants = box.write('private/grants.json', 'oops');
  const app = await supervise(box);
  const texts = async () => (await app.checkUp(), app.supervisor.snapshot.problems.map(({ text }) => text));
  expect(await texts()).toEqual([expect.stringContaining('grants.json'), expect.stringContaining('It was kept as')]);
  fs.rmSync(grants);
  fs.rmSync(/kept as (.*)\. Open/.exec((await texts()).at(-1))[1]);
  expect(await texts()).toEqual([]);
  await app.quit();
});
