// Inputs that change with each run's seed, so that nothing is tuned to them.
import fc from 'fast-check';
import fs from 'node:fs';
import path from 'node:path';
import { range, ROOT, row, waitingRow } from '../testing/sandbox';
import { historyEntry } from '../testing/scene';

export const SEED = Number(process.env.SEED ?? Date.now() % 1e9);

const packages = path.join(ROOT, 'node_modules');
const readmes = fs
  .readdirSync(packages)
  .map((name) => path.join(packages, name, 'README.md'))
  .filter((file) => fs.existsSync(file));
let draws = 0;

/** Real Markdown: the READMEs of the installed packages, in a random order. */
export function markdown(chars) {
  const picks = fc.sample(fc.noBias(fc.constantFrom(...readmes)), { seed: SEED + draws++, numRuns: 10 + chars / 1000 });
  let text = '';
  for (const file of picks) if (text.length < chars) text += `${fs.readFileSync(file, 'utf8')}\n\n`;
  return text.slice(0, chars);
}

export const diffOf = (lines) =>
  markdown(lines * 200)
    .split('\n')
    .slice(0, lines)
    .map((line, at) =>
      at % 100 ? '+- '[at % 3] + line : `diff --git a/file-${at}.md b/file-${at}.md\n@@ -1,66 +1,66 @@`,
    )
    .join('\n');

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
