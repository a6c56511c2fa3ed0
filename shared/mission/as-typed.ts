import { spelled, typedBoolean, typedLines, typedNumber } from '../as-typed';
import { DOMAINS } from '../row';
import { RUNNERS } from '../runners';
import { oneLine } from '../text';
import { isObject } from '../validation';
import { keysAt } from './check';
import { PERMISSION_MODES } from './schema';

const FLAGS = ['gate', 'worktree'];
const NUMBERS = ['parallel', 'budget_usd', 'retries'];
const CHOICES = new Map<string, readonly string[]>([
  ['domain', DOMAINS],
  ['permission_mode', PERMISSION_MODES],
  ['runner', Object.keys(RUNNERS)],
]);
const LISTS = ['after', 'owns', 'allow'];
/** These are shown on one line, and may have been copied from a terminal. */
const TITLES = ['name', 'role', 'label'];
const COLOUR_CODES = /\p{Cc}\[[\d;]*m/gu;
const COMMANDS = ['setup', 'run'];

function scalar(key: string, value: unknown): unknown {
  if (typeof value !== 'string' && typeof value !== 'number' && typeof value !== 'boolean') return value;
  const text = String(value).trim();
  if (TITLES.includes(key)) return oneLine(text.replace(COLOUR_CODES, ''));
  if (FLAGS.includes(key)) return typedBoolean(text);
  if (NUMBERS.includes(key)) return typedNumber(text, key === 'budget_usd' ? '$' : '');
  return spelled(CHOICES.get(key) ?? [], text) ?? text;
}

/** YAML reads `AGENT-01: 2`, with a space, as a map. */
function listItem(item: unknown): unknown {
  const [pair, ...rest] = isObject(item) ? Object.entries(item) : [];
  return pair && !rest.length && /^\d+$/.test(String(pair[1])) ? pair.join(':') : scalar('', item);
}

/** Splits at commas, semicolons and line ends, but not inside `{a,b}` or `Bash(a; b)`. */
function separated(text: string, [open, close]: string): string[] {
  const items: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: mark, index } of text.matchAll(/[(){},;\n]/g)) {
    depth = Math.max(0, depth + Number(mark === open) - Number(mark === close));
    if (depth || !',;\n'.includes(mark)) continue;
    items.push(text.slice(start, index));
    start = index + 1;
  }
  return typedLines([...items, text.slice(start)]).map((item) => item.trim());
}

function listItems(key: string, item: unknown): unknown[] {
  const items = typeof item === 'string' ? separated(item, key === 'allow' ? '()' : '{}') : [];
  // What holds nothing is left for the schema to refuse: an empty `owns` would allow every file.
  if (!items.length) return [listItem(item)];
  if (key !== 'owns') return items;
  return items.flatMap((pattern) => pattern.replace(/, +/g, ',').split(/(?<=\*\*) +/));
}

/** Brings the forms that people type to the schema's: `gate: yes`, one value for a list, a bare stage label. */
export function asTyped(value: unknown, depth = 0): unknown {
  if (!isObject(value)) return depth === 4 && typeof value === 'string' ? { label: value } : value;
  const entries = Object.entries(value).flatMap(([given, item]): [string, unknown][] => {
    const known = spelled(keysAt(depth), given);
    const key = known && (known === given || !(known in value)) ? known : given;
    if (known && (item === null || item === '' || (key !== 'owns' && typeof item === 'string' && !item.trim())))
      return [];
    if (COMMANDS.includes(key) && Array.isArray(item)) return [[key, item.map((each) => scalar('', each))]];
    if (LISTS.includes(key)) return [[key, [item].flat().flatMap((each) => listItems(key, each))]];
    return [[key, Array.isArray(item) && depth < 4 ? item.map((each) => asTyped(each, depth + 2)) : scalar(key, item)]];
  });
  return Object.fromEntries(entries);
}
