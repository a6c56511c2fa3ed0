// A file that was committed before its line-ending rule looks changed to git for ever, though nobody has touched it.
import fs from 'node:fs';
import path from 'node:path';
import { Git } from './git';
import type { FileChange } from './trees';

export const isPlainFile = (file: string): boolean => fs.existsSync(file) && fs.lstatSync(file).isFile();

const modeOf = (entry: string): string | undefined => entry.split(' ')[0];
const quoted = (file: string): string => `"${file.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

/** The changes whose file on disk is, byte for byte, what it was before. */
export async function withSameBytes(git: Git, changes: FileChange[]): Promise<FileChange[]> {
  const edits = changes.filter(
    ({ file, before, after }) => modeOf(before) === modeOf(after) && isPlainFile(path.join(git.dir, file)),
  );
  if (!edits.length) return [];
  const input = edits.map(({ file }) => `${quoted(file)}\n`).join('');
  const ids = (await git.text(['hash-object', '--no-filters', '--stdin-paths'], { input })).split('\n');
  return edits.filter(({ before }, at) => before.endsWith(` ${ids[at]}`));
}
