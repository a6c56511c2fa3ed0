// Settings live in the home folder, not Electron's user data, so that the app and the CLI always agree.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import * as z from 'zod/mini';
import { spelled } from '../shared/as-typed';
import { decode, format, isNewerFormat } from '../shared/format';
import { parseLooseJson } from '../shared/loose-json';
import { DEFAULT_SETTINGS, settingsSchema, typedSetting, type Settings } from '../shared/settings';
import { explain, isObject } from '../shared/validation';
import { StateFolder } from './folder';
import { causeOf, decodeText, readBytes, unlessMissing } from './read';
import { newId, writeAtomic } from './write';

const WINDOWS_FOLDER = 'C:\\ClaudeSkills\\AgenticOS\\state';
const MAX_BYTES = 1024 * 1024;
const SETTINGS_FORMAT = format(z.record(z.string(), z.unknown()));
const NAMES = Object.keys(DEFAULT_SETTINGS) as (keyof Settings)[];

export const homeFile = (...names: string[]): string => path.join(os.homedir(), '.agenticos', ...names);
const settingsFile = (): string => homeFile('settings.json');

/** Encrypted by the app. The CLI can tell only that it is there. */
export const keyFile = (): string => homeFile('api-key.bin');
export const hasSavedKey = (): boolean => fs.existsSync(keyFile());

export interface LoadedSettings {
  settings: Settings;
  /** Names what could not be read. Those values are the defaults. */
  problem: string | null;
  /** The file is a newer version's, so none of it was read. */
  newer: boolean;
}

/** People edit this file, so it is read leniently, value by value, and may leave out its version. */
export function loadSettings(): LoadedSettings {
  const settings: Record<string, unknown> = { ...DEFAULT_SETTINGS };
  const faults: string[] = [];
  let newer = false;
  try {
    const bytes = unlessMissing(() => readBytes(fs.realpathSync(settingsFile()), MAX_BYTES));
    const saved = bytes ? parseLooseJson(decodeText(bytes)) : {};
    if (!isObject(saved)) throw new Error('it does not hold a JSON object');
    for (const [key, value] of Object.entries(
      decode(SETTINGS_FORMAT, { ...saved, version: Number(saved.version) || 1 }),
    )) {
      const name = spelled(NAMES, key);
      const parsed = name && settingsSchema.shape[name].safeParse(typedSetting(name, value));
      if (name && parsed?.success) settings[name] = parsed.data;
      else if (parsed?.error) faults.push(`${key}: ${explain(parsed.error)}`);
      else if (key !== 'version') faults.push(`${key} is not a setting`);
    }
  } catch (error) {
    newer = isNewerFormat(error);
    faults.push(causeOf(error));
  }
  const problem = faults.length ? `${settingsFile()}: ${faults.join('; ')}.` : null;
  return { settings: settings as Settings, problem, newer };
}

/**
 * Applies a change to the file as it stands, so that a hand edit is kept. Only what differs from the defaults is
 * written. A file with anything in it that was not understood is copied aside first.
 */
export function saveSettings(change: Partial<Settings>): Settings {
  const { settings: before, problem, newer } = loadSettings();
  if (newer) throw new Error(problem ?? '');
  if (problem) fs.copyFileSync(settingsFile(), homeFile(`settings-damaged-${newId()}.json`));
  const settings = { ...before, ...change };
  const chosen = NAMES.flatMap((name) => (settings[name] === DEFAULT_SETTINGS[name] ? [] : [[name, settings[name]]]));
  const stored = { version: SETTINGS_FORMAT.version, ...Object.fromEntries(chosen) };
  writeAtomic(settingsFile(), `${JSON.stringify(stored, null, 2)}\n`);
  return settings;
}

/** A newer file may name another folder, and an agent that waited in the default one would not be seen. */
function savedStateDir(): string {
  const { settings, problem, newer } = loadSettings();
  if (newer) throw new Error(problem ?? '');
  return settings.stateDir;
}

export const expandHome = (file: string): string => file.replace(/^~(?=$|[\\/])/, () => os.homedir());

/** For display. */
export const shortenHome = (file: string): string =>
  file.startsWith(os.homedir() + path.sep) ? `~${file.slice(os.homedir().length)}` : file;

export function locateState(flag: string | undefined, saved = savedStateDir) {
  const chosen = flag || process.env.AGENTICOS_STATE_DIR;
  if (chosen) return new StateFolder(expandHome(chosen));
  const setting = saved();
  if (setting) return new StateFolder(path.resolve(os.homedir(), expandHome(setting)));
  const legacy = process.platform === 'win32' && fs.existsSync(WINDOWS_FOLDER);
  return new StateFolder(legacy ? WINDOWS_FOLDER : homeFile('state'));
}
