import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { NO_SETTINGS } from '../shared/projects';
import {
  forgetProject,
  learnProject,
  projectHolding,
  readProjects,
  savedProjectOf,
  saveProject,
} from '../state/projects';
import { test } from '../testing/each-sandbox';
import { gitIn, makeRepository, oneGate } from '../testing/mission';
import { planTask } from './task';

const SETTINGS = { setup: ['npm ci', ''], run: ['npm test'], allow: ['Read'], permissionMode: 'auto' };
const plan = (folder, more = {}) =>
  planTask({ text: 'Fix #1\nand more', folder, settings: SETTINGS, planFirst: false, ...more });

test('a task gets a worktree only where there is committed code to copy', async ({ box }) => {
  expect(await plan(box.work)).toMatchObject({
    mission: { worktree: false },
    inPlace: expect.stringMatching(/not in a git/),
  });
  gitIn(box)('init', '-q');
  expect((await plan(box.work)).inPlace).toMatch(/no commit yet/);
  makeRepository(box);
  const fresh = path.dirname(box.write(path.join(box.work, 'new/a.txt'), 'a'));
  expect((await plan(fresh)).inPlace).toMatch(/Nothing in this folder is committed/);
  expect(await plan(`"${box.work}"`, { planFirst: true })).toMatchObject({
    inPlace: null,
    mission: {
      name: 'Fix #1',
      worktree: true,
      setup: ['npm ci'],
      permission_mode: 'auto',
      agents: [
        {
          task: 'Fix #1\nand more',
          stages: [{ label: expect.stringMatching(/change no code/) }, { gate: true, run: ['npm test'] }],
        },
      ],
    },
  });
  box.write(path.join(box.work, '.git/HEAD'), 'damaged');
  await expect(plan(box.work)).rejects.toThrow('git cannot use');
});

test.for([
  [{ text: ' \n' }, 'The task is empty'],
  [{ text: 'x'.repeat(20_001) }, 'over 20,000 characters'],
  [{ folder: 'work' }, 'full path'],
  [{ runner: 'hal' }, '"hal" is not a runner'],
])('a bad task is refused by its cause: %#', async ([more, message], { box }) => {
  await expect(plan(box.work, more)).rejects.toThrow(message);
});

test('the same task never gets the same id, at once or after an archive', async ({ box, app }) => {
  const ids = [];
  for (const text of ['Fix the café', '修正', '../..']) {
    const { mission } = await plan(box.work, { text });
    const launch = () => app.launchMission({ mission, backend: null, isTask: true });
    for (const round of [[launch(), launch()], []]) {
      await Promise.all(round.length ? round : [launch()]);
      for (const { id, members } of app.supervisor.snapshot.missions) {
        ids.push(members[0].agentId);
        await app.archiveMission({ missionId: id });
      }
    }
  }
  expect(new Set(ids).size).toBe(9);
  expect([ids[0], ids[3]]).toEqual([expect.stringMatching(/^fix-the-cafe-\w+$/), expect.stringMatching(/^task-\w+$/)]);
});

test('a launch teaches a project, but never changes or confirms what the operator saved', ({ box }) => {
  const git = makeRepository(box, { 'src/a.js': '' });
  const ending = (id, run) => oneGate(id, { stages: [{ label: 'L', run }] });
  const mission = {
    workspace: box.work,
    setup: 'make',
    agents: [ending('A', ['lint', 'test a']), ending('B', 'lint')],
  };
  learnProject(mission);
  expect(projectHolding(box.work).settings).toEqual({ ...NO_SETTINGS, setup: ['make'], run: ['lint'] });
  expect(savedProjectOf(box.work)).toBe(null);

  saveProject(box.work, SETTINGS);
  saveProject(box.dir, NO_SETTINGS);
  learnProject(mission);
  expect(readProjects().map(({ root }) => root)).toEqual([box.work, box.dir]);
  git('worktree', 'add', '-q', path.join(box.tmp, 'linked'));
  for (const folder of [path.join(box.work, 'src'), path.join(box.tmp, 'linked')])
    expect(savedProjectOf(folder).settings).toEqual(SETTINGS);
  expect(savedProjectOf(box.home).root).toBe(box.dir);
  forgetProject(box.work);
  expect(projectHolding(box.work)).toBe(null);
});

test('a damaged list of projects is reported, and kept aside by the next save', ({ box }) => {
  const file = box.write(path.join(box.home, '.agenticos/projects.json'), '{"version":1,');
  expect(() => projectHolding(box.work)).toThrow('projects.json');
  saveProject(box.work, NO_SETTINGS);
  expect([readProjects().length, fs.readdirSync(path.dirname(file)).length]).toEqual([1, 2]);
});
