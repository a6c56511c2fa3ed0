import { structuredPatch } from 'diff';
import { expect, test } from 'vitest';
import { hunksOf } from '../../shared/diff/lines';
import { range } from '../../testing/sandbox';
import { blocksOf, widened } from './rows';

test('widening in any order ends in both whole files, rightly numbered, split or not', () => {
  let seed = 7;
  const below = (most) => (seed = (seed * 48_271) % 2_147_483_647) % most;
  for (const round of range(40)) {
    const before = range(20 + below(150)).map((at) => `line ${at}`);
    const after = [
      ...before.flatMap((line) => [[], [line, 'new'], ['other']][below(50)] ?? [line]),
      ...(round % 2 ? ['end'] : []),
    ];
    after.splice(below(20), 0, 'always');
    const patch = structuredPatch('', '', `${before.join('\n')}\n`, `${after.join('\n')}\n`, '', '', { context: 3 });
    let hunks = hunksOf(
      patch.hunks.map((each) => `@@ -${each.oldStart} +${each.newStart} @@\n${each.lines.join('\n')}\n`).join(''),
    );
    for (const _ of range(200)) hunks = widened(hunks, below(hunks.length + 1), after, 20);
    expect(hunks).toHaveLength(1);
    const rows = blocksOf(hunks[0].lines, true).flatMap((block) => block.rows);
    const side = (at, name) => rows.flatMap((row) => (row[at] ? [`${row[at][name]} ${row[at].text}`] : []));
    const numbered = (lines) => lines.map((line, at) => `${at + 1} ${line}`);
    expect([side(0, 'old'), side(1, 'new')]).toEqual([numbered(before), numbered(after)]);
  }
});
