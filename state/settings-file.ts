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
import { homeFile } from './home';
import { causeOf, decodeText, readBytes, unlessMissing } from './read';

const WINDOWS_FOLDER = 'C:\\ClaudeSkills\\AgenticOS\\state';
const MAX_BYTES = 1024 * 1024;
export const SETTINGS_FORMAT = format(z.record(z.string(), z.unknown()));
const NAMES = Object.keys(DEFAULT_SETTINGS) as (keyof Settings)[];

export const settingNamed = (key: string): keyof Settings | undefined => spelled(NAMES, key);

export const settingsFile = (): string => homeFile('settings.json');

/** Encrypted by the app. The CLI can tell only that it is there. */
export const keyFile = (): string => homeFile('api-key.bin');
export const hasSavedKey = (): boolean => fs.existsSync(keyFile());

export interface LoadedSettings {
  settings: Settings;
  /** Names what could not be read. */
  problem: string | null;
  /** The file is a newer version's, so none of it was read. */
  newer: boolean;
}

/** Null if there is no file. */
export function settingsText(): string | null {
  const bytes = unlessMissing(() => readBytes(fs.realpathSync(settingsFile()), MAX_BYTES));
  return bytes ? decodeText(bytes) : null;
}

/**
 * People edit this file, so it is read leniently, value by value, and may leave out its version.
 * `inUse` stands in for what cannot be read.
 */
export function loadSettings(inUse = DEFAULT_SETTINGS): LoadedSettings {
  let settings: Record<string, unknown> = { ...DEFAULT_SETTINGS };
  const faults: string[] = [];
  let newer = false;
  try {
    const text = settingsText();
    const saved = text === null ? {} : parseLooseJson(text);
    if (!isObject(saved)) throw new Error('it does not hold a JSON object');
    for (const [key, value] of Object.entries(
      decode(SETTINGS_FORMAT, { ...saved, version: Number(saved.version) || 1 }),
    )) {
      const name = settingNamed(key);
      const parsed = name && settingsSchema.shape[name].safeParse(typedSetting(name, value));
      if (name) settings[name] = parsed?.data ?? inUse[name];
      if (parsed?.error) faults.push(`${key}: ${explain(parsed.error)}`);
      else if (!name && key !== 'version') faults.push(`${key} is not a setting`);
    }
  } catch (error) {
    settings = { ...inUse };
    newer = isNewerFormat(error);
    faults.push(causeOf(error));
  }
  const problem = faults.length ? `${settingsFile()}: ${faults.join('; ')}.` : null;
  return { settings: settings as Settings, problem, newer };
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
