// A git patch as its files.
import { parsePatch } from 'diff/lib/patch/parse.js';
import { NOTE_MARK } from './snapshot';
import type { FileSummary } from './views';

export interface PatchFile extends Omit<FileSummary, 'folded' | 'version'> {
  /** Blob ids. Null where there is no such version, or its content is unchanged. */
  oldId: string | null;
  newId: string | null;
  /** From its first `@@` on. */
  hunks: string;
}

const FILE_START = 'diff --git ';

/** Only "\n" ends a line: a file may hold other line breaks, followed by anything. */
function lineStarting(text: string, start: string, from = 0): number {
  if (from === 0 && text.startsWith(start)) return 0;
  const at = text.indexOf(`\n${start}`, from);
  return at < 0 ? text.length : at + 1;
}

function countLines(hunks: string) {
  const counts = { added: 0, removed: 0, lines: 0 };
  for (let at = 0; at < hunks.length; at = hunks.indexOf('\n', at) + 1 || hunks.length) {
    if (hunks[at] === '+') counts.added++;
    else if (hunks[at] === '-') counts.removed++;
    counts.lines++;
  }
  return counts;
}

const KINDS_OF_MODE: Record<string, string> = { '100755': 'executable', '120000': 'link', '160000': 'submodule' };

function modeWords(before: string | undefined, after: string | undefined): string | null {
  if (before && after) return after === '100755' ? 'now executable' : 'no longer executable';
  return KINDS_OF_MODE[after ?? before ?? ''] ?? null;
}

function fileOf(part: string): PatchFile {
  const hunksAt = lineStarting(part, '@@');
  const [head, hunks] = [part.slice(0, hunksAt), part.slice(hunksAt)];
  // The library is given the header alone. It refuses hunks whose counts are off, as after a secret was masked.
  const [header] = parsePatch(head);
  const [oldPath, newPath] = [header?.oldFileName, header?.newFileName].map((name) =>
    name && name !== '/dev/null' ? name.slice(2) : null,
  );
  const [, oldId, newId, mode] = /\nindex ([\da-f]+)\.\.([\da-f]+)(?: (\d+))?/.exec(head) ?? [];
  const idOf = (id: string | undefined): string | null => (id && /[^0]/.test(id) ? id : null);
  return {
    path: newPath ?? oldPath ?? head.slice(FILE_START.length, head.indexOf('\n')),
    oldPath: header?.isRename ? (oldPath ?? null) : null,
    status: header?.isCreate ? 'added' : header?.isDelete ? 'deleted' : header?.isRename ? 'renamed' : 'changed',
    binary: header?.isBinary ?? false,
    mode: modeWords(header?.oldMode, header?.newMode ?? (mode === '100755' ? undefined : mode)),
    oldId: idOf(oldId),
    newId: idOf(newId),
    hunks,
    ...countLines(hunks),
  };
}

/** One at a time, so that the caller can pause between them. */
export function* filesOf(patch: string): Generator<PatchFile> {
  for (let at = lineStarting(patch, FILE_START); at < patch.length;) {
    const next = lineStarting(patch, FILE_START, at + 1);
    yield fileOf(patch.slice(at, next));
    at = next;
  }
}

export const notesOf = (patch: string): string[] =>
  patch
    .slice(0, lineStarting(patch, FILE_START))
    .split('\n')
    .filter((line) => line.startsWith(NOTE_MARK))
    .map((line) => line.slice(NOTE_MARK.length));
