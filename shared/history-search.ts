// What a search of history matches: all that was said, and the words that the window puts to it.
import { dateFormat, dayWords, timeWords } from './dates';
import type { HistoryEntry, Kind } from './history';
import { ACTIONS, aftermath, decisionWords, kindOf, OTHER_WORDS, OUTCOMES, subjectOf } from './history-wording';

const DAY_MS = 86_400_000;
const shortDate = dateFormat({ dateStyle: 'short' });
const numericDate = dateFormat({});
const monthName = dateFormat({ month: 'long' });

const lower = (...parts: (string | null | undefined)[]): string => parts.join('\n').toLowerCase();
const shapeOf = (text: string): string => text.replace(/\p{Nd}+/gu, '0');

function spellings(at: number): string {
  const iso = new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  return lower(dayWords(at), shortDate(at), numericDate(at), iso);
}

let known: { vocabulary: string; months: string[] } | undefined;

function ourWords() {
  // Eleven days apart, so that every month and every day of the week is among them.
  const year = Array.from({ length: 34 }, (_, step) => Date.UTC(2024, 0, 2) + step * 11.1 * DAY_MS);
  const fixed = [ACTIONS, OUTCOMES, OTHER_WORDS].flatMap((words) => Object.values(words));
  const around = 'for your decision. after 0 s; 0 min; 0 h';
  const dates = year.flatMap((at) => [spellings(at), timeWords(at)]);
  return {
    vocabulary: shapeOf(lower(...fixed.flatMap((words) => [`${words};`, `${words}.`]), around, ...dates)),
    months: Array.from({ length: 12 }, (_, month) => lower(monthName(new Date(2024, month, 15).getTime()))),
  };
}

/** "Jan 4" or "4 January". As two words, it would find every January entry with a 4 anywhere in it. */
function dayAmong(words: string[], months: string[]) {
  for (const [at, word] of words.entries()) {
    const month = word.length < 3 ? -1 : months.findIndex((name) => name.startsWith(word.replace(/\.$/, '')));
    const beside = [at + 1, at - 1].find((next) => /^\d{1,2}\.?$/.test(words[next] ?? ''));
    if (month >= 0 && beside !== undefined)
      return {
        month,
        date: parseInt(words[beside] ?? ''),
        words: [at, beside].toSorted((a, b) => a - b).map((each) => words[each]),
      };
  }
  return null;
}

export interface Matcher {
  /** Whether stored JSON is worth parsing. Never false for text with a match in it. */
  mayBeIn(json: string): boolean;
  /** `content` is searched as well, and is read only if the entry alone does not match. */
  matches(entry: HistoryEntry, content: () => string): boolean;
}

export function matcherFor(query: string, deep: boolean, kind?: Kind): Matcher {
  const all = lower(query)
    .split(/,?(?:\s+|$)/)
    .filter(Boolean);
  const ofKind = (entry: HistoryEntry): boolean => !kind || kindOf(entry) === kind;
  if (!all.length) return { mayBeIn: () => true, matches: ofKind };

  const { vocabulary, months } = (known ??= ourWords());
  const day = dayAmong(all, months);
  const words = all.filter((word) => !day?.words.includes(word));
  const stored = words.filter((word) => !vocabulary.includes(shapeOf(word)));
  const escaped = deep ? [] : stored.map((word) => JSON.stringify(word).slice(1, -1));
  const days = new Map<string, string>();

  function shownOf(entry: HistoryEntry): string {
    const key = new Date(entry.at).toDateString();
    if (!days.has(key)) days.set(key, spellings(entry.at));
    return lower(decisionWords(entry) + aftermath(entry), days.get(key), timeWords(entry.at));
  }

  return {
    mayBeIn(json) {
      const text = escaped.length ? json.toLowerCase() : '';
      return escaped.every((word) => text.includes(word));
    },
    matches(entry, content) {
      if (!ofKind(entry)) return false;
      const { agentId, task, note, review, findings } = entry;
      const said = [
        agentId,
        task,
        subjectOf(entry),
        note,
        review?.verdict,
        review?.notes,
        ...findings.flatMap(({ question, text }) => [question, text]),
      ];
      const when = new Date(entry.at);
      const onThatDay = !day || (when.getMonth() === day.month && when.getDate() === day.date);
      let missing = onThatDay ? words : [...words, day.words.join(' ')];
      // "January 1" must not be found in the date "January 15".
      const shown = () => (onThatDay ? shownOf(entry) : decisionWords(entry).toLowerCase());
      for (const read of [() => lower(...said), shown, () => (deep ? lower(content()) : '')]) {
        const text = missing.length ? read() : '';
        missing = missing.filter((word) => !text.includes(word));
      }
      return !missing.length;
    },
  };
}
