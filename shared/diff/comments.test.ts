import { expect, test } from 'vitest';
import { anchorOf, commentOn, commentsIn, noteWith } from './comments';
import { hunksOf } from './lines';

const linesIn = (text) => hunksOf(text).flatMap(({ lines }) => lines);

test('comments come back from a note as they went in, whatever they hold', () => {
  const nasty = ['plain', '```\nComment on "x", line 1:\n```comment\nno\n```', 'a "b" \\ é\n\n````', '`'];
  const comments = nasty.flatMap((text) => [
    { by: 'operator', at: { file: text, side: 'old', line: 3, endLine: 5 }, quote: text, text },
    { by: 'reviewer', at: { file: 'a.js', side: 'new', line: null, endLine: null }, quote: '', text },
    { by: 'operator', at: null, quote: text, text },
  ]);
  const note = noteWith('And add a test.', comments);
  expect(commentsIn(`${note}\n\n${note}`)).toMatchObject(comments);
});

test('a comment follows its line, and says when that has changed', () => {
  const comment = commentOn('a.js', linesIn('@@ -0,0 +7 @@\n+return total\n'));
  expect(anchorOf(comment, linesIn('@@ -0,0 +7,2 @@\n+check()\n+return total\n'))).toMatchObject({
    line: { new: 8 },
    exact: true,
  });
  expect(anchorOf(comment, linesIn('@@ -0,0 +6,2 @@\n+check()\n+return sum\n'))).toMatchObject({
    line: { new: 7 },
    exact: false,
  });
});
