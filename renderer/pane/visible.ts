// Spells out characters that would hide or reorder text, so that what is approved is what was read.

const script = (names: string): string => `[${names.replace(/\w+ ?/g, (name) => `\\p{scx=${name.trim()}}`)}]`;
const letterOf = (names: string): string => String.raw`[${script(names)}&&[\p{L}\p{M}\p{N}]&&\P{ASCII}]`;

const JOINING = letterOf('Arab Syrc Nkoo Mong Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Mymr Khmr Tibt');
const RIGHT_TO_LEFT = letterOf('Arab Hebr Syrc Thaa Nkoo');
const UNSPACED = letterOf('Thai Laoo Khmr Mymr');

/** Draws as nothing, or as a blank that is no space. Arabic's number and verse signs are formats that can be seen. */
const HIDDEN = String.raw`[[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800\uFFFC]--[\n\t\u0600-\u0605\u06DD\u070F\u0890\u0891\u08E2]]`;
/** A pile of accents covers the lines above and below it. */
const PILE = String.raw`(?<=\p{M}{8})\p{M}`;

/** Where a hidden character is part of how an emoji or a word is spelled. */
const SPELLING = [
  String.raw`\p{RGI_Emoji_Tag_Sequence}`,
  String.raw`(?<=\p{Extended_Pictographic})[\uFE0E\uFE0F]|(?<=[\d#*])\uFE0F(?=\u20E3)`,
  String.raw`(?<=\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?)\u200D(?=\p{Extended_Pictographic})`,
  String.raw`(?<=${JOINING})[\u200C\u200D]|\u200D(?=${JOINING})`,
];
/** Prose has more of them. A lone direction mark settles punctuation, and only an override turns letters round. */
const PROSE = [
  String.raw`(?<=${RIGHT_TO_LEFT}[^\n]{0,40})(?<!\p{Cf})[\u200E\u200F\u061C]|(?<!\p{Cf})[\u200E\u200F\u061C](?=[^\n]{0,40}${RIGHT_TO_LEFT})`,
  String.raw`(?<=${UNSPACED})\u200B(?=${UNSPACED})`,
  String.raw`(?<=[\p{sc=Han}\p{sc=Mong}])(?<!\p{Variation_Selector})\p{Variation_Selector}`,
  String.raw`\r(?=\n)`,
];

function mark(run: string, char: string | undefined): string {
  if (char === undefined) return run;
  const code = char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
  return `‹U+${code}${run === char ? '' : `×${run.length / char.length}`}›`;
}

/** The pattern is slow to compile, and most text never needs it. Its first test spares ordinary letters the rest. */
function marking(hidden: string, kept: string[]): (text: string) => string {
  let pattern: RegExp | undefined;
  return (text) => {
    if (!/[^\n\t -~]/.test(text)) return text;
    pattern ??= new RegExp(String.raw`(?=${hidden}|\u{1F3F4})(?:${kept.join('|')}|(${hidden})\1*)`, 'gv');
    return text.replace(pattern, mark);
  };
}

/** For commands, paths and code, where an odd space or a direction mark matters too. */
export const madeVisible = marking(String.raw`${HIDDEN}|${PILE}|[\p{Zs}--\x20]`, SPELLING);
export const madeVisibleInProse = marking(`${HIDDEN}|${PILE}`, [...SPELLING, ...PROSE]);

/** Text, marks, text and so on. */
export const splitAtMarks = (text: string): string[] => text.split(/((?:‹U\+[\dA-F]{4,6}(?:×\d+)?›)+)/);
