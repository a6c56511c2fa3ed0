// Reads a patch in short slices, so that a large one never holds up a decision.
import { nameOf, whyFolded } from '../../shared/diff/file-kinds';
import { linesOf, numberOf, sideOf } from '../../shared/diff/lines';
import { filesOf, notesOf, type PatchFile } from '../../shared/diff/patch';
import { findPoints } from '../../shared/diff/points';
import { MOST_MATCHES, type FileSummary, type Point, type Spot } from '../../shared/diff/views';
import { findSecrets } from '../../state/secrets';
import type { Clock } from '../clock';
import { inSlices } from '../slices';

export interface Patch {
  notes: string[];
  /** In the order of the file tree. */
  files: PatchFile[];
  summaries: FileSummary[];
  points: Point[];
}

/** A folder's own files come before its folders, and each folder's are together. */
const treeOrder = ({ path }: PatchFile): string =>
  `${path.slice(0, path.lastIndexOf('/') + 1).replaceAll('/', '\u0002')}\u0001${nameOf(path)}`;

function summaryOf(file: PatchFile): FileSummary {
  const { hunks: _hunks, oldId: _oldId, newId, ...rest } = file;
  return { ...rest, folded: whyFolded(file), version: `${newId?.slice(0, 12) ?? file.status}${file.mode ?? ''}` };
}

function* read(text: string, commands: string[] | null): Generator<void, Patch> {
  const found: [order: string, PatchFile][] = [];
  for (const file of filesOf(text)) yield void found.push([treeOrder(file), file]);
  const files = found.toSorted(([a], [b]) => Number(a > b) - Number(a < b)).map(([, file]) => file);
  const summaries: FileSummary[] = [];
  for (const file of files) yield void summaries.push(summaryOf(file));
  return {
    notes: notesOf(text),
    files,
    summaries,
    points: commands ? yield* findPoints(files, commands, findSecrets) : [],
  };
}

/** With null for `commands`, no points are looked for. */
export const readPatch = (clock: Clock, text: string, commands: string[] | null): Promise<Patch> =>
  inSlices(clock, read(text, commands));

function* search({ files }: Patch, query: string): Generator<void, Spot[]> {
  const matches: Spot[] = [];
  for (const [file, { hunks }] of files.entries()) {
    yield;
    if (!hunks.toLowerCase().includes(query)) continue;
    for (const [line] of linesOf(hunks)) {
      if (line.text.toLowerCase().includes(query)) matches.push({ file, side: sideOf(line), line: numberOf(line) });
      if (matches.length >= MOST_MATCHES) return matches;
      yield;
    }
  }
  return matches;
}

export const searchPatch = (clock: Clock, patch: Patch, query: string): Promise<Spot[]> =>
  inSlices(clock, search(patch, query.toLowerCase()));
