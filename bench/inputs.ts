// Inputs that change with each run's seed, so that nothing is tuned to them.
import * as fc from 'fast-check';
import fs from 'node:fs';
import path from 'node:path';
import { range, ROOT, row, waitingRow } from '../testing/sandbox';
import { historyEntry } from '../testing/scene';
import { size } from '../testing/size';

export const SEED = Number(process.env.SEED ?? size(Date.now() % 1e9, 1));

const packages = path.join(ROOT, 'node_modules');
const readmes = fs
  .readdirSync(packages)
  .map((name) => path.join(packages, name, 'README.md'))
  .filter((file) => fs.existsSync(file));
const sampled = (arbitrary) => fc.sample(fc.noBias(arbitrary), { seed: SEED, numRuns: 5000 });
const picks = await sampled(fc.constantFrom(...readmes));
let draws = 0;

/** Real Markdown: the READMEs of the installed packages, in a random order. */
export function markdown(chars) {
  let text = '';
  while (text.length < chars) text += `${fs.readFileSync(picks[draws++ % picks.length], 'utf8')}\n\n`;
  return text.slice(0, chars);
}

export function diffOf(files, linesEach) {
  const lines = markdown(files * linesEach * 100).split('\n');
  const fileAt = (file) => {
    const name = `folder-${file % 40}/file-${file}.md`;
    const body = range(linesEach).map((at) => '+- '[at % 3] + lines[(file * linesEach + at) % lines.length]);
    const without = (sign) => body.filter((line) => line[0] !== sign).length;
    const head = `diff --git a/${name} b/${name}\n--- a/${name}\n+++ b/${name}`;
    return `${head}\n@@ -1,${without('+')} +1,${without('-')} @@\n${body.join('\n')}\n`;
  };
  return range(files).map(fileAt).join('');
}

const filled =
  (unit, before = '') =>
  (chars) =>
    before + unit.repeat(chars / Buffer.byteLength(unit));
async function drawn(arbitrary) {
  const fill = filled((await sampled(arbitrary)).join(''));
  return (chars) => fill(Math.max(chars, 100_000));
}

/** Outputs that are hard to parse or to lay out. Each takes about how many bytes to make. */
export const ODD_TEXTS = {
  'one line': filled('x'),
  'random marks': await drawn(fc.constantFrom(...'*_`[]()<>|#-!~\\ \n', 'word')),
  'random letters of every script': await drawn(fc.string({ unit: 'grapheme', maxLength: 3 })),
  'nested quotes': filled(`${'> '.repeat(200)}deep\n\n`),
  'nested lists': filled(
    range(60)
      .map((at) => `${'  '.repeat(at)}- item\n`)
      .join(''),
  ),
  'open brackets': filled(`${'[a]('.repeat(500)}\n`),
  'a wide table': filled(`${'|a'.repeat(200)}|\n`, `${'|h'.repeat(200)}|\n${'|-'.repeat(200)}|\n`),
  'short lines': filled('- a\n'),
  'blank lines': filled('\n'),
  'one code block': filled('const a = [1, "b", /c/];\n', '```js\n'),
  'stacked accents': filled(`e${'\u0301'.repeat(500)} `),
  'hidden characters': filled('a\u202E\u200B\u0007'),
  'both directions': filled('שלום abc مرحبا 123 '),
  emoji: filled('👩‍👩‍👧‍👦🏳️‍🌈 '),
  diagrams: filled('```mermaid\ngraph TD\nA-->B\nB-->C\n```\n\n'),
};

export const idAt = (at) => `AGENT-${at}`;

/** Every third one waits at a gate. */
export const team = (size) => range(size).map((at) => (at % 3 === 1 ? waitingRow : row)(idAt(at)));

/** Gates and phase changes in turn. Only the oldest gate has the word "needle". */
export function seedHistory(box, events) {
  const notes = markdown(20_000).replace(/needle/gi, '');
  const lines = range(events).map((at) => {
    const time = Date.now() - (events - at) * 500;
    const phase = ['working', 'waiting', 'review'][at % 3];
    if (at % 2) return { version: 1, type: 'phase', at: time, agentId: idAt(at % 50), phase };
    return {
      version: 1,
      ...historyEntry(at, { at: time, note: at ? notes.slice(at % 19_000).slice(0, 120) : 'needle' }),
    };
  });
  box.write('private/history/events.jsonl', `${lines.map((line) => JSON.stringify(line)).join('\n')}\n`);
}
