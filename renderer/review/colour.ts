// Syntax colour and changed words, as ranges. The text itself is always drawn from the line.
import { diffArrays } from 'diff';
import type { RootContent } from 'hast';
import { common, createLowlight } from 'lowlight';
import { nameOf } from '../../shared/diff/file-kinds';
import type { Line } from '../../shared/diff/lines';
import { pairsOf, type Span } from './rows';

const LONGEST_COLOURED = 2000;
const MOST_WORD_EDITS = 100;
const LANGUAGES = new Map(
  Object.entries({
    vue: 'xml',
    svelte: 'xml',
    csproj: 'xml',
    props: 'xml',
    gradle: 'java',
    gemfile: 'ruby',
    rakefile: 'ruby',
    cfg: 'ini',
  }),
);

const lowlight = createLowlight(common);

function syntaxOf(language: string, lines: Line[]): Span[][] {
  const spans: Span[][] = [[]];
  let column = 0;
  function walk(node: RootContent, name: string): void {
    if (node.type === 'element') {
      const own = (node.properties.className as string[]).join(' ');
      for (const child of node.children) walk(child, own);
    }
    if (node.type !== 'text') return;
    for (const [at, part] of node.value.split('\n').entries()) {
      if (at) column = 0;
      if (at) spans.push([]);
      if (name && part) spans.at(-1)?.push([column, column + part.length, name]);
      column += part.length;
    }
  }
  const text = lines.map((line) => (line.text.length > LONGEST_COLOURED ? '' : line.text)).join('\n');
  for (const node of lowlight.highlight(language, text).children) walk(node, '');
  return spans;
}

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_]+|\s+|[^]/gu) ?? [];

/** Nothing for lines that have little in common, where it would only be noise. */
function changedWords(before: string, after: string): [Span[], Span[]] {
  const changes = diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: MOST_WORD_EDITS }) ?? [];
  const [removed, added]: [Span[], Span[]] = [[], []];
  let [old, now, shared] = [0, 0, 0];
  function mark(spans: Span[], text: string, start: number, end: number): number {
    const last = spans.at(-1);
    if (last && !text.slice(last[1], start).trim()) last[1] = end;
    else spans.push([start, end, 'word']);
    return end;
  }
  for (const change of changes) {
    const text = change.value.join('');
    if (change.removed) old = mark(removed, before, old, old + text.length);
    else if (change.added) now = mark(added, after, now, now + text.length);
    else [old, now, shared] = [old + text.length, now + text.length, shared + text.trim().length];
  }
  return shared >= 0.4 * Math.min(before.trim().length, after.trim().length) ? [removed, added] : [[], []];
}

export function colour(path: string, lines: Line[]): Span[][] {
  const ending = nameOf(path).toLowerCase().split('.').at(-1) ?? '';
  const language = LANGUAGES.get(ending) ?? ending;
  const spans = new Map<Line, Span[]>(lines.map((line) => [line, []]));
  // Each version is coloured as the text that it is, so a removed quote cannot open a string in the new one.
  for (const without of lowlight.registered(language) ? ['added', 'removed'] : []) {
    const version = lines.filter(({ kind }) => kind !== without);
    const found = syntaxOf(language, version);
    for (const [at, line] of version.entries()) spans.set(line, found[at] ?? []);
  }
  for (const [before, after] of pairsOf(lines)) {
    if (!before || !after || before === after || before.text.length + after.text.length > 100_000) continue;
    const [removed, added] = changedWords(before.text, after.text);
    spans.get(before)?.push(...removed);
    spans.get(after)?.push(...added);
  }
  return lines.map((line) => spans.get(line) ?? []);
}
