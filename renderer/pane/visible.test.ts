import { expect, test } from 'vitest';
import { madeVisible, madeVisibleInProse } from './visible';

test('every character that draws as nothing is marked between Latin letters', () => {
  const all = Array.from({ length: 0xe1000 }, (_, code) => String.fromCodePoint(code));
  const hidden = all.filter((char) =>
    /[\p{Default_Ignorable_Code_Point}\p{Bidi_Control}\p{Cs}\p{Cc}\u2028\u2800]/u.test(char),
  );
  expect(hidden.length).toBeGreaterThan(6000);
  for (const reveal of [madeVisible, madeVisibleInProse])
    expect(hidden.filter((char) => !/^a‹U\+\w+›b$/.test(reveal(`a${char}b`)))).toEqual(['\t', '\n']);
});

test.for([
  '👩‍👩‍👧 👩🏽‍💻 ❤️‍🔥 🏳️‍🌈 1️⃣ ⚠️ 🇺🇦 🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}',
  'می\u200Cخواهم',
  'क्\u200Dष ശ്രീധരന്\u200D ශ්\u200Dරී',
  'مَرْحَبًا \u06DD١ שָׁלוֹם Tiếng Việt',
])('spelling is left alone: %s', (text) => {
  expect([madeVisible(text), madeVisibleInProse(text)]).toEqual([text, text]);
});

test.for(['שלום!\u200F', 'ภาษา\u200Bไทย', '葛\u{E0100}', '10\u00A0km', 'a\r\nb'])('only a prompt marks %j', (text) => {
  expect(madeVisibleInProse(text)).toBe(text);
  expect(madeVisible(text)).toContain('‹U+');
});

test.for([
  ['😀\u{E0041}\u{E0042}', '😀‹U+E0041›‹U+E0042›'],
  ['🏴\u{E0072}\u{E007F}', '🏴‹U+E0072›‹U+E007F›'],
  ['😀\uFE0F\uFE0F\uFE01', '😀\uFE0F‹U+FE0F›‹U+FE01›'],
  ['ی\u200C\u200C\u200Cخ', 'ی\u200C‹U+200C×2›خ'],
  ['שלום\u202Eabc', 'שלום‹U+202E›abc'],
  [`e${'\u0301'.repeat(500)}`, `e${'\u0301'.repeat(8)}‹U+0301×492›`],
])('nothing hides behind an emoji or a script: %#', ([text, shown]) => {
  expect(madeVisibleInProse(text)).toBe(shown);
});
