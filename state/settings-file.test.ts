import fs from 'node:fs';
import path from 'node:path';
import { expect, vi } from 'vitest';
import { DEFAULT_SETTINGS } from '../shared/settings';
import { test } from '../testing/each-sandbox';
import { rewriteSettings, saveSettings } from './save-settings';
import { loadSettings, locateState } from './settings-file';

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
  expect(saveSettings({ theme: 'dark' })).toBeNull();
  expect(JSON.parse(fs.readFileSync(file, 'utf8'))).toEqual({ version: 1, quietMinutes: 9, theme: 'dark' });
});

test("a newer version's settings are neither used nor replaced", ({ box }) => {
  expect(load(box, { version: 2, stateDir: 'elsewhere' })).toMatchObject({ settings: DEFAULT_SETTINGS, newer: true });
  vi.stubEnv('AGENTICOS_STATE_DIR', '');
  for (const use of [() => saveSettings({ theme: 'dark' }), () => locateState(undefined)])
    expect(use).toThrow('a newer AgenticOS wrote it');
  expect(fs.readdirSync(path.join(box.home, '.agenticos'))).toEqual(['settings.json']);
});

test('saving keeps comments, spelling, and values that were not understood', ({ box }) => {
  load(box, {});
  const typed = `{\n  // Mine\n  Theme: 'Dark', // At night\n  quietMinutes: 'soon',\n  colour: 1,\n}\n`;
  const file = box.settings(typed);
  expect(saveSettings({ theme: 'light' })).toBeNull();
  expect(fs.readFileSync(file, 'utf8')).toBe(typed.replace('Dark', 'light'));
  expect(saveSettings({ quietMinutes: 9, claudePath: 'C:\\new\\tool.exe' })).toBeNull();
  expect(loadSettings().settings).toMatchObject({ theme: 'light', quietMinutes: 9, claudePath: 'C:\\new\\tool.exe' });
  expect(fs.readFileSync(rewriteSettings(DEFAULT_SETTINGS), 'utf8')).toContain('colour');
  expect(loadSettings()).toMatchObject({ settings: { theme: 'light', quietMinutes: 9 }, problem: null });
});

test.for(['{ "theme": "dark", oops', '{\n// "theme": "dark"\n}', '[]'])(
  'a file that cannot be changed in place is kept: %j',
  (typed, { box }) => {
    load(box, typed);
    expect(fs.readFileSync(saveSettings({ quietMinutes: 9 }), 'utf8')).toBe(typed);
    expect(loadSettings()).toMatchObject({ settings: { quietMinutes: 9 }, problem: null });
  },
);

test('a slip in a hand edit leaves the setting that is in use', ({ box }) => {
  const inUse = { ...DEFAULT_SETTINGS, stateDir: '/mine', quietMinutes: 9 };
  load(box, '{ "stateDir": "/mi');
  expect(loadSettings(inUse).settings).toEqual(inUse);
  load(box, { quietMinutes: 0, contextWindow: '150,000' });
  expect(loadSettings(inUse)).toMatchObject({
    settings: { stateDir: '', quietMinutes: 9, contextWindow: 150_000 },
    problem: expect.stringContaining('quietMinutes: it must be more than 0'),
  });
});
