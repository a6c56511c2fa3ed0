// A gate's snapshot, read from git's objects. No path is opened on disk, so none can lead outside it.
import path from 'node:path';
import type { SnapshotSource } from '../../shared/diff/snapshot';
import { megabytes } from '../../shared/limits';
import { textIn } from '../../state/attachments/text';
import { nulSeparated, type Git } from '../../system/git/git';
import { gitForSnapshot, readBlob } from '../../system/git/stored-snapshot';
import { TooMuchOutput } from '../../system/processes/execute';

export const FILE_BYTES = 4 * 1024 * 1024;
const UNREADABLE: Record<string, string> = {
  '120000': 'It is a link, and links are not followed.',
  '160000': 'It is a submodule, whose files are not in the snapshot.',
  '040000': 'It is a folder. List it.',
};

/** As git names it, however a model wrote it. Empty for the top. */
export function pathInSnapshot(written: string): string {
  const name = path.posix.normalize(written.replaceAll('\\', '/') || '.').replace(/\/$/, '');
  if (/^(\.\.(\/|$)|\/|[a-z]:\/)/i.test(name))
    throw new Error('That is outside the snapshot. Give a path from the top of the project.');
  return name === '.' ? '' : name;
}

export function textOf(mediaType: string | null, bytes: Buffer): string {
  const text = textIn(mediaType, bytes);
  if (bytes.length && (!text || text.includes('\0'))) throw new Error('It is not UTF-8 or UTF-16 text.');
  return text;
}

export class SnapshotFiles {
  readonly #git: Git;
  readonly #tree: string;

  constructor(source: SnapshotSource, tree: string, signal: AbortSignal) {
    // A partial clone would go to the network for a file that it lacks.
    this.#git = gitForSnapshot(source, signal).with({ env: { GIT_LITERAL_PATHSPECS: '1', GIT_NO_LAZY_FETCH: '1' } });
    this.#tree = tree;
  }

  /** Folders end in a slash. */
  async list(folder: string): Promise<string[]> {
    const entries = await this.#entries(folder ? [`${folder}/`] : []);
    if (!entries.length) throw new Error('The snapshot has no such folder.');
    return entries.map(({ mode, name }) => (mode === '040000' ? `${name}/` : name));
  }

  async read(file: string): Promise<string> {
    const entry = file ? (await this.#entries([file])).find(({ name }) => name === file) : undefined;
    if (!entry) throw new Error('The snapshot has no such file. Files that git ignores are not in it.');
    if (UNREADABLE[entry.mode]) throw new Error(UNREADABLE[entry.mode]);
    const bytes = await readBlob(this.#git, entry.id, FILE_BYTES).catch((error: unknown) => {
      throw error instanceof TooMuchOutput ? new Error(`It is over ${megabytes(FILE_BYTES)}.`) : error;
    });
    return textOf(null, bytes);
  }

  /** The text files that hold `words`, in any case. */
  async holding(words: string, under: string): Promise<string[]> {
    const flags = ['-l', '-z', '-I', '-F', '-i', '--no-color', '--no-recurse-submodules', '-e', words];
    const { code, stdout } = await this.#git.attempt(['grep', ...flags, this.#tree, '--', ...(under ? [under] : [])]);
    if (code > 1) throw new Error('The snapshot could not be searched.');
    return nulSeparated(stdout).map((name) => name.slice(this.#tree.length + 1));
  }

  async #entries(paths: string[]) {
    return (await this.#git.list(['ls-tree', '-z', '--full-tree', this.#tree, '--', ...paths])).map((entry) => {
      const [mode = '', , id = ''] = entry.split(/[ \t]/, 3);
      return { mode, id, name: entry.slice(entry.indexOf('\t') + 1) };
    });
  }
}
