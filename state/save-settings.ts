// Changes settings.json as it stands, so that what was typed into it by hand stays.
import { patch } from 'golden-fleece';
import fs from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { parseLooseJson, readLooseJson } from '../shared/loose-json';
import { DEFAULT_SETTINGS, type Settings } from '../shared/settings';
import { isObject } from '../shared/validation';
import { unlessMissing } from './read';
import { homeFile } from './home';
import { loadSettings, settingNamed, SETTINGS_FORMAT, settingsFile, settingsText } from './settings-file';
import { newId, writeAtomic } from './write';

/** A value that is the default is left out, so that it follows a later version's default. */
function asJson(values: Record<string, unknown>): string {
  const chosen = Object.entries(values).filter(([key, value]) => value !== DEFAULT_SETTINGS[key as keyof Settings]);
  return `${JSON.stringify({ version: SETTINGS_FORMAT.version, ...Object.fromEntries(chosen) }, null, 2)}\n`;
}

/** Null if that cannot be done without losing something. */
function edited(change: Partial<Settings>): string | null {
  try {
    const text = settingsText() ?? '{}';
    const { value, strict } = readLooseJson(text);
    if (!isObject(value)) return null;
    const keys = Object.keys(value);
    const values = { ...value };
    for (const [name, chosen] of Object.entries(change))
      values[keys.findLast((key) => settingNamed(key) === name) ?? name] = chosen;
    if (strict) return asJson(values);
    const patched = patch(text, values);
    const keepsComments = (text.match(/\/[/*].*/g) ?? []).every((comment) => patched.includes(comment));
    return keepsComments && isDeepStrictEqual(parseLooseJson(patched), values) ? patched : null;
  } catch {
    return null;
  }
}

/** A link, as from a folder of dotfiles, stays a link. */
const write = (text: string): void =>
  writeAtomic(unlessMissing(() => fs.realpathSync(settingsFile())) ?? settingsFile(), text);

/** Writes the file afresh, from what is understood of it. Returns where the old one was kept. */
export function rewriteSettings(inUse: Settings, change: Partial<Settings> = {}): string {
  const { settings, problem, newer } = loadSettings(inUse);
  if (newer) throw new Error(problem ?? '');
  const copy = homeFile(`settings-damaged-${newId()}.json`);
  fs.copyFileSync(settingsFile(), copy);
  write(asJson({ ...settings, ...change }));
  return copy;
}

/** Returns where the old file was kept, if it had to be replaced. */
export function saveSettings(change: Partial<Settings>, inUse = DEFAULT_SETTINGS): string | null {
  const text = loadSettings().newer ? null : edited(change);
  if (text === null) return rewriteSettings(inUse, change);
  write(text);
  return null;
}
