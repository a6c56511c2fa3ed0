// A file that comes with an output.
import * as z from 'zod/mini';
import { fenceAfter } from './stage-output';

/** Names one stored copy. Neither part can lead to another folder. */
export const copySchema = z.object({
  sha256: z.string().check(z.regex(/^[\da-f]{64}$/)),
  name: z.string().check(z.regex(/^(?!\.+$)[^\\/:]{1,255}$/)),
});
export type CopyRef = z.infer<typeof copySchema>;

const attachmentSchema = z.extend(copySchema, {
  bytes: z.number(),
  /** Null for a kind that the window does not show. */
  mediaType: z.nullable(z.string()),
  /** Each way in which the agent wrote its path. */
  paths: z.array(z.string()),
});
export type Attachment = z.infer<typeof attachmentSchema>;

export const filesSchema = z.object({
  attached: z.array(attachmentSchema),
  /** Images that the output names, and that could not be taken along. */
  refused: z.array(z.object({ path: z.string(), why: z.string() })),
});
export type Files = z.infer<typeof filesSchema>;

export const NO_FILES: Files = { attached: [], refused: [] };
export const MERMAID = 'text/vnd.mermaid';
export const SVG = 'image/svg+xml';
export const PDF = 'application/pdf';

const MOST_NAMED = 200;
const LONGEST_LINE = 20_000;
const PICTURE = /\.(png|jpe?g|gif|webp|avif|svg)\b/i;
const DESTINATION = String.raw`(?:<([^<>]{1,500})>|((?:[^()]|\([^()]{0,100}\)){1,500}?))(?: +(?:"[^"]{0,500}"|'[^']{0,500}'))?`;
/** Code, or a link or image, or a link's definition. */
const MENTION = new RegExp(
  String.raw`\`([^\`]{1,500})\`|(!?)\[(?:[^[\]]|\[[^[\]]{0,100}\]){0,500}\]\( {0,9}${DESTINATION} {0,9}\)|^\[[^\]]{1,100}\]: +(\S+)`,
  'g',
);

export const isAddress = (path: string): boolean => /^(?!file:)[a-z][a-z\d+.-]+:/i.test(path);

/**
 * The files that an output names outside its code blocks. `inPlace` is for `![](path)`. An image that is only linked or
 * quoted is worth taking along too, but may well be no file at all.
 */
export function namedFiles(text: string): { path: string; inPlace: boolean }[] {
  if (!text.includes('![') && !PICTURE.test(text)) return [];
  const found = new Map<string, boolean>();
  let fence: string | null = null;
  for (const line of text.split(/\r\n?|\n/)) {
    if ((fence = fenceAfter(fence, line)) || line.length > LONGEST_LINE) continue;
    if (!line.includes('![') && !PICTURE.test(line)) continue;
    for (const [, code, bang, bracketed, bare, defined] of line.matchAll(MENTION)) {
      const path = (code ?? bracketed ?? bare ?? defined ?? '').trim();
      if (isAddress(path) || !(bang || PICTURE.test(path.slice(-5)))) continue;
      found.set(path, Boolean(bang) || (found.get(path) ?? false));
    }
    if (found.size >= MOST_NAMED) break;
  }
  return [...found].slice(0, MOST_NAMED).map(([path, inPlace]) => ({ path, inPlace }));
}
