// Values as people, models and PowerShell type them. What cannot be read is returned as it came, for a schema to refuse.

/** Without its case and separators. */
export const squash = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^a-z\d]/g, '');

/** The option that `value` spells. */
export const spelled = <T extends string>(options: readonly T[], value: unknown): T | undefined =>
  typeof value === 'string' ? options.find((option) => squash(option) === squash(value)) : undefined;

/** `unit` may stand before or after it. A comma is a decimal mark only where it cannot be a thousands mark. */
export function typedNumber(value: unknown, unit = ''): unknown {
  const text = typeof value === 'string' ? value.replace(unit, '').trim() : '';
  return /^\+?(\d+\.?|\d*,\d{1,2}|\d*\.\d+)$/.test(text) ? Number(text.replace(',', '.')) : value;
}

export function typedBoolean(value: unknown): unknown {
  const text = String(value).trim();
  return /^(true|yes|on|y|1)$/i.test(text) || (/^(false|no|off|n|0)$/i.test(text) ? false : value);
}

/** Without the blank lines that a list has while it is being typed. */
export const typedLines = (lines: string | string[] = []): string[] => [lines].flat().filter((line) => line.trim());

/** Undefined for a list with nothing in it, so that it is left out. */
export const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length ? list : undefined);
