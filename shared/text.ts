/** What decoding leaves for a byte that is not UTF-8 or UTF-16. */
export const NOT_UNICODE = '\uFFFD';

export const clip = (text: string, max: number): string =>
  text.length > max ? `${text.slice(0, max - 1).replace(/[\uD800-\uDBFF]$/, '')}…` : text;

export const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

export const plural = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const dollars = (usd: number): string => `$${usd.toFixed(2)}`;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function duration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** A Markdown code block that no text can break out of. */
export function fenced(text: string, language = 'text'): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** A whole file as it was copied from a chat, less the code fence around it. Lines keep their numbers. */
export function unfenced(text: string): string {
  const trimmed = text.trimEnd();
  const isFenced = trimmed.trimStart().startsWith('```') && trimmed.endsWith('\n```');
  return isFenced ? trimmed.slice(0, -3).replace(/```.*/, '') : text;
}

/** The protocols' timestamp: UTC, whole seconds. */
export const timestamp = (ms: number): string => new Date(ms).toISOString().replace(/\.\d+Z$/, 'Z');

/** Names the first few, and counts the rest. */
export function someOf(names: string[], most = 8): string {
  const shown = names.slice(0, most).join(', ');
  return names.length > most ? `${shown} and ${(names.length - most).toLocaleString('en')} more` : shown;
}

/** For a folder or branch: lower-case words with dashes, so never a dot folder. */
export const slugOf = (name: string): string =>
  (name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['mission'])
    .join('-')
    .slice(0, 40)
    .replace(/[-\uD800-\uDBFF]$/, '');

/** The last part of a path from any system. */
export const folderName = (dir: string): string => dir.split(/[\\/]/).findLast(Boolean) ?? dir;
