import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { launchByHand } from '../../testing/by-hand';
import { test } from '../../testing/each-sandbox';
import { makeRepository, oneGate, writeFiles, writeHook } from '../../testing/mission';

async function approved(box, app) {
  const git = makeRepository(box, { '.gitignore': 'dist/\nnode_modules/\n' });
  await (await (await launchByHand(box, app, [oneGate('A')])).agent('A')).decided({ 'a.js': 'a\n' });
  return git;
}

test("a hook finds the user's packages, and cannot overwrite their build", async ({ box, app }) => {
  await approved(box, app);
  writeFiles(box, box.work, { 'dist/js/app.js': 'mine\n', 'node_modules/tool/index.js': 'built\n' });
  writeHook(box, 'pre-commit', 'mkdir -p dist/js && cp node_modules/tool/index.js dist/js/app.js');
  await app.merge();
  expect(fs.readFileSync(path.join(box.work, 'dist/js/app.js'), 'utf8')).toBe('mine\n');
});

test("a hook's refusal of the message goes to the operator, not to the agent", async ({ box, app }) => {
  const git = await approved(box, app);
  writeHook(box, 'commit-msg', 'grep -q "^feat" "$1" || { echo type may not be empty; exit 1; }');
  await expect(app.merge()).rejects.toThrow(/^A hook refused the message "Task of A".*type may not be empty$/s);
  expect(app.mission().obstacles).toEqual([]);
  const [{ key }] = (await app.preview()).commits;
  const order = { missionId: app.mission().id, as: 'merge', branch: 'main', without: [], squash: false, title: '' };
  await app.land({ ...order, commits: [{ key, message: 'feat: a' }] });
  expect(git('log', '--format=%s')).toBe('feat: a\nStart');
});
