import fs from 'node:fs';
import path from 'node:path';
import { expect, vi } from 'vitest';
import { DEFAULT_SETTINGS } from '../shared/settings';
import { test } from '../testing/each-sandbox';
import { loadSettings, locateState, saveSettings } from './settings-file';

function load(box, content) {
  vi.stubEnv(process.platform === 'win32' ? 'USERPROFILE' : 'HOME', box.home);
  box.settings(content);
  return loadSettings();
}

test('a hand edit is read as it was meant', ({ box }) => {
  const typed = `\uFEFF{ Theme: 'Dark', "backend": "API ", "parallel_jobs": "5", "notifications": "False", }`;
  const settings = { ...DEFAULT_SETTINGS, theme: 'dark', backend: 'api', parallelJobs: 5, notifications: false };
  expect(load(box, typed)).toEqual({ settings, problem: null, newer: false });
});

test('a bad value is named, and costs no other', ({ box }) => {
  expect(load(box, { theme: 'blue', quietMinutes: 9, colour: 1 })).toEqual({
    settings: { ...DEFAULT_SETTINGS, quietMinutes: 9 },
    problem: expect.stringMatching(/theme: .*colour is not a setting/),
    newer: false,
  });
});

test('only what differs from the defaults is saved, and a hand edit made meanwhile is kept', ({ box }) => {
  load(box, {});
  const file = box.settings({ version: 1, ...DEFAULT_SETTINGS, quietMinutes: 9 });
  expect(saveSettings({ theme: 'dark' })).toMatchObject({ quietMinutes: 9, theme: 'dark' });
  expect(JSON.parse(fs.readFileSync(file, 'utf8'))).toEqual({ version: 1, quietMinutes: 9, theme: 'dark' });
});

test("a newer version's settings are neither used nor replaced", ({ box }) => {
  expect(load(box, { version: 2, stateDir: 'elsewhere' })).toMatchObject({ settings: DEFAULT_SETTINGS, newer: true });
  vi.stubEnv('AGENTICOS_STATE_DIR', '');
  for (const use of [() => saveSettings({ theme: 'dark' }), () => locateState(undefined)])
    expect(use).toThrow('a newer AgenticOS wrote it');
  expect(fs.readdirSync(path.join(box.home, '.agenticos'))).toEqual(['settings.json']);
});
