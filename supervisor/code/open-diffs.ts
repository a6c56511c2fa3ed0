// The diffs that the window has open. It asks for their files by number, so it can name no other.
import fs from 'node:fs';
import path from 'node:path';
import type { Side } from '../../shared/diff/lines';
import type { DiffIndex, DiffSource, Spot } from '../../shared/diff/views';
import { megabytes } from '../../shared/limits';
import { isInside, realPath } from '../../state/read';
import { newId } from '../../state/write';
import { isPlainFile } from '../../system/git/same-bytes';
import { gitForSnapshot, readBlob } from '../../system/git/stored-snapshot';
import { TooMuchOutput } from '../../system/processes/execute';
import { openDiff, type OpenDiff, type Parts } from './open-diff';
import { searchPatch } from './read-patch';

const KEPT_OPEN = 4;
const MOST_POINTS = 1000;
const BLOB_BYTES = 8 * 1024 * 1024;

interface FileRef {
  diffId: string;
  file: number;
}

export class OpenDiffs {
  readonly #parts: Parts;
  /** The one that was used last comes last. */
  readonly #open = new Map<string, OpenDiff>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async open(source: DiffSource): Promise<DiffIndex> {
    const diff = await openDiff(this.#parts, source);
    const diffId = newId();
    this.#open.set(diffId, diff);
    for (const id of [...this.#open.keys()].slice(0, -KEPT_OPEN)) this.#open.delete(id);
    const { of, hasSince, patch, place } = diff;
    const { notes, summaries: files, points } = patch;
    return { diffId, of, hasSince, notes, files, points: points.slice(0, MOST_POINTS), hasFiles: place !== null };
  }

  hunks(ref: FileRef): string {
    return this.#fileOf(ref).file.hunks;
  }

  search({ diffId, query }: { diffId: string; query: string }): Promise<Spot[]> {
    return searchPatch(this.#parts.basics.clock, this.#diffOf(diffId).patch, query);
  }

  async bytes(ref: FileRef & { side: Side }): Promise<Uint8Array> {
    const { file, place } = this.#fileOf(ref);
    const id = ref.side === 'old' ? file.oldId : file.newId;
    if (!place || !id) throw new Error('That version of the file is not kept.');
    return readBlob(gitForSnapshot(place), id, BLOB_BYTES).then(
      // A small Buffer is a window on a shared pool, all of which would be sent.
      (bytes) => new Uint8Array(bytes),
      (error: unknown) => {
        throw error instanceof TooMuchOutput ? new Error(`The file is over ${megabytes(BLOB_BYTES)}.`) : error;
      },
    );
  }

  /** The file on disk, which must be a plain one inside the agent's folder. */
  locate(ref: FileRef): string {
    const { file, place } = this.#fileOf(ref);
    if (!place) throw new Error('Only the patch of this file is kept.');
    const named = path.resolve(place.dir, file.path);
    const isOwn = isInside(place.dir, named) && isInside(realPath(place.dir), realPath(path.dirname(named)));
    if (isOwn && !fs.lstatSync(named, { throwIfNoEntry: false })) throw new Error(`${file.path} is no longer there.`);
    if (!isOwn || !isPlainFile(named)) throw new Error(`${file.path} is not a plain file in the agent's folder.`);
    return named;
  }

  #diffOf(diffId: string): OpenDiff {
    const diff = this.#open.get(diffId);
    if (!diff) throw new Error('This diff is no longer open.');
    this.#open.delete(diffId);
    this.#open.set(diffId, diff);
    return diff;
  }

  #fileOf({ diffId, file: at }: FileRef) {
    const { patch, place } = this.#diffOf(diffId);
    const file = patch.files[at];
    if (!file) throw new Error('This diff has no such file.');
    return { file, place };
  }
}
