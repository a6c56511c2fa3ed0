/** Spells out characters that would hide or reorder text, so that what is approved is what was read. */
export const madeVisible = (text: string): string =>
  text.replace(
    /[^\P{Cc}\n\t]|[\u200B\u2028-\u202E\u2060-\u2069\uFEFF\u{E0000}-\u{E007F}]/gu,
    (char) => `‹U+${char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}›`,
  );
