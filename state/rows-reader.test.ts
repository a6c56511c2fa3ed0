import * as fc from 'fast-check';
import { expect } from 'vitest';
import { test } from '../testing/each-sandbox';
import { waitingRow } from '../testing/sandbox';
import { RowsReader } from './rows-reader';

const ROWS = [waitingRow('AGENT-01', { task: 'Résumé für Łódź' }), waitingRow('AGENT-02')];
const CLEAN = JSON.stringify(ROWS, null, 2);
const read = (box, content) => new RowsReader(box.write('agents.json', content)).read();
const mapped = (change) => ROWS.map((row) => ({ ...row, ...change }));

test.for(
  Object.entries({
    clean: CLEAN,
    'UTF-8 with a BOM': `\uFEFF${CLEAN}`,
    'UTF-16 with CRLF': Buffer.from(`\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`, 'utf16le'),
    'big-endian UTF-16': Buffer.from(`\uFEFF${CLEAN}`, 'utf16le').swap16(),
    'trailing commas and comments': `// agents\n${CLEAN.replace(/\n\]/, ',\n]')}`,
    'the code fence of a chat': `\`\`\`json\n${CLEAN}\n\`\`\`\n`,
    'full-width letters': mapped({ status: 'ｗａｉｔｉｎｇ_approval' }),
    'single quotes': CLEAN.replaceAll('"', "'"),
    "PowerShell's wrapper": { value: ROWS, Count: 2 },
    'loose types': mapped({
      stage: '1',
      progress_pct: '33%',
      status: 'Waiting Approval',
      domain: 'Software_Eng',
      error_msg: 'None',
      extra: true,
    }),
    'other key styles': CLEAN.replaceAll('agent_id', 'AgentId').replaceAll('total_stages', 'totalStages'),
    'optional fields left out': mapped({ error_msg: undefined, spawned_by: undefined }),
    'unescaped backslashes': CLEAN.replaceAll('state/outputs/', 'state\\outputs\\'),
  }),
)('%s gives the same rows', ([, content], { box }) => {
  const { rows, problems } = read(box, content);
  expect([[...rows.values()], problems]).toEqual([ROWS, []]);
});

test('a bad row is named with its fields, and hides no other', ({ box }) => {
  const { rows, problems } = read(box, [
    ROWS[0],
    { agent_id: 'AGENT-03', status: 'thinking' },
    7,
    waitingRow('../x'),
    ROWS[1],
  ]);
  expect([...rows.values()]).toEqual(ROWS);
  expect(problems).toEqual(
    [/AGENT-03.*stage is missing.*status is "thinking"/, /Row 3/, /\.\.\/x.*agent_id/].map((pattern) =>
      expect.stringMatching(pattern),
    ),
  );
});

test('a legacy code page is reported, not passed off as right', ({ box }) => {
  expect(read(box, Buffer.from(CLEAN, 'latin1')).problems).toEqual([expect.stringContaining('Save it as UTF-8')]);
});

test('a file cut anywhere is never read as rows, or as empty', async ({ box }) => {
  await fc.assert(
    fc.property(
      fc.nat(CLEAN.length - 1),
      (length) => void expect(read(box, CLEAN.slice(0, length))).toMatchObject({ rows: null, empty: false }),
    ),
    { seed: 1, numRuns: 300 },
  );
});

test('any JSON at all gives rows or a cause, and never a crash', async ({ box }) => {
  const withJunk = fc
    .dictionary(fc.constantFrom(...Object.keys(ROWS[0])), fc.jsonValue())
    .map((junk) => ({ ...ROWS[0], ...junk }));
  await fc.assert(
    fc.property(withJunk, (junk) => void expect(read(box, [junk, ROWS[1]]).rows?.get('agent-02')).toEqual(ROWS[1])),
    { seed: 1, numRuns: 500 },
  );
});

test('a Windows path typed unescaped keeps its backslashes, and other strings keep their escapes', ({ box }) => {
  const task = String.raw`Fix C:\Projects\build\new\utils.ts`;
  const text = JSON.stringify([{ ...ROWS[0], task: 'TASK', stage_label: 'Two\nlines' }]).replace('TASK', task);
  expect([...read(box, text).rows.values()]).toMatchObject([{ task, stage_label: 'Two\nlines' }]);
});
