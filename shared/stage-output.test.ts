import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { row, stageText } from '../testing/sandbox';
import { composeStageOutput, parseStageOutput } from './stage-output';
import { fenced } from './text';
import { verdictIn } from './verdict';

const CLEAN = { work: 'Work', summary: 'The stage is finished.', confidence: 'High: it was checked.', missing: [] };

test.for([
  stageText('Work'),
  stageText('Work').replaceAll('\n', '\r\n'),
  stageText('Work').replaceAll('## ', '### ').replace('Stage Summary', 'stage summary:'),
  stageText('Work').replace(/## (.*)/g, '**$1**'),
  stageText('Work').replace(/## .*/g, (heading) => heading.replaceAll(' ', '\u00A0')),
  `# Agent A - Stage 1: x\n**Agent:** A\n\n---\n\n${stageText('Work').replaceAll('\n\n##', '\n\n---\n\n##')}`,
])('the sections are found however they are written (%#)', (text) => {
  expect(parseStageOutput(text)).toEqual(CLEAN);
});

test('a heading inside a code block is code, and an empty section is missing', () => {
  const { work, missing } = parseStageOutput('## Work Output\n```\n## Stage Summary\n```\n## Confidence Note\n');
  expect([work, missing]).toEqual(['```\n## Stage Summary\n```', ['Stage Summary', 'Confidence Note']]);
});

test('composing loses no word, and its summary can be found again', async () => {
  const line = fc.constantFrom('```', '~~~~', '---', '', '## Stage Summary', '## Other', 'WORD');
  await fc.assert(
    fc.property(fc.array(line), (lines) => {
      const output = lines.map((text, at) => text.replace('WORD', `word${at};`)).join('\n');
      const parsed = parseStageOutput(
        composeStageOutput(row('A'), { output, summary: 'Mine.', confidence: 'High.' }, 0),
      );
      for (const word of output.match(/word\d+;/g) ?? []) expect(JSON.stringify(parsed)).toContain(word);
      expect([parsed.summary, parsed.confidence]).toEqual([expect.stringContaining('Mine.'), 'High.']);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('no text breaks out of its fence', async () => {
  await fc.assert(
    fc.property(
      fc.array(fc.constantFrom('`', '```', '\n', '## Stage Summary\nout\n')),
      (parts) => parseStageOutput(fenced(parts.join(''))).summary === '',
    ),
    { seed: 1 },
  );
});

test('a verdict is its first word, never a word in the prose', () => {
  const texts = [
    'REJECT: this does not PASS',
    '**Revise** it',
    'Verdict: PASS',
    'This does not PASS',
    'PASSABLE',
    null,
  ];
  expect(texts.map(verdictIn)).toEqual(['REJECT', 'REVISE', 'PASS', null, null, null]);
});

test.for([
  '# Agent rollout: Stage 2 risks\n**Domain:** shop.example expires tomorrow\n**Stage:** production\nThen deploy.',
  '1. ```sh\n   ls\n   ```\n10. ~~~\n    ## Stage Summary\n    ~~~',
])('text that resembles a header or an open code block is kept whole (%#)', (work) => {
  const submission = { output: work, summary: CLEAN.summary, confidence: CLEAN.confidence };
  expect(parseStageOutput(composeStageOutput(row('A'), submission, 0))).toEqual({ ...CLEAN, work });
});
