import { expect, vi } from 'vitest';
import { test } from '../testing/each-sandbox';
import { DEFAULT_SETTINGS } from '../shared/settings';
import { loadSettings } from './settings-file';

function load(box, content) {
  vi.stubEnv(process.platform === 'win32' ? 'USERPROFILE' : 'HOME', box.home);
  box.settings(content);
  return loadSettings();
}

test('a hand edit is read as it was meant', ({ box }) => {
  const typed = `\uFEFF{ Theme: 'Dark', "backend": "API ", "parallel_jobs": "5", "notifications": "False", }`;
  const settings = { ...DEFAULT_SETTINGS, theme: 'dark', backend: 'api', parallelJobs: 5, notifications: false };
  expect(load(box, typed)).toEqual({ settings, problem: null });
});

test('a bad value is named, and costs no other', ({ box }) => {
  expect(load(box, { theme: 'blue', quietMinutes: 9, colour: 1 })).toEqual({
    settings: { ...DEFAULT_SETTINGS, quietMinutes: 9 },
    problem: expect.stringMatching(/theme: .*colour is not a setting/),
  });
});
