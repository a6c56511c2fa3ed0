import { spelled, typedBoolean, typedNumber } from '../as-typed';
import { DOMAINS } from '../row';
import { isObject } from '../validation';
import { keysAt } from './check';
import { PERMISSION_MODES } from './schema';

const FLAGS = ['gate', 'worktree'];
const NUMBERS = ['parallel', 'budget_usd', 'retries'];
const CHOICES = new Map<string, readonly string[]>([
  ['domain', DOMAINS],
  ['permission_mode', PERMISSION_MODES],
]);
const LISTS = ['after', 'owns', 'allow'];

function scalar(key: string, value: unknown): unknown {
  if (typeof value !== 'string' && typeof value !== 'number' && typeof value !== 'boolean') return value;
  const text = String(value).trim();
  if (FLAGS.includes(key)) return typedBoolean(text);
  if (NUMBERS.includes(key)) return typedNumber(text, key === 'budget_usd' ? '$' : '');
  return spelled(CHOICES.get(key) ?? [], text) ?? text;
}

/** YAML reads `AGENT-01: 2`, with a space, as a map. */
function listItem(item: unknown): unknown {
  const [pair, ...rest] = isObject(item) ? Object.entries(item) : [];
  return pair && !rest.length && /^\d+$/.test(String(pair[1])) ? pair.join(':') : scalar('', item);
}

/** Brings the forms that people type to the schema's: `gate: yes`, one value for a list, a bare stage label. */
export function asTyped(value: unknown, depth = 0): unknown {
  if (!isObject(value)) return depth === 4 && typeof value === 'string' ? { label: value } : value;
  const entries = Object.entries(value).flatMap(([given, item]): [string, unknown][] => {
    const known = spelled(keysAt(depth), given);
    const key = known && (known === given || !(known in value)) ? known : given;
    if (known && (item === null || item === '')) return [];
    if ((key === 'setup' || key === 'run') && Array.isArray(item)) return [[key, item.map((each) => scalar('', each))]];
    if (LISTS.includes(key)) {
      const items = key === 'after' && typeof item === 'string' ? item.split(',') : [item].flat();
      return [[key, items.map(listItem)]];
    }
    return [[key, Array.isArray(item) && depth < 4 ? item.map((each) => asTyped(each, depth + 2)) : scalar(key, item)]];
  });
  return Object.fromEntries(entries);
}
