// The snapshot of a folder that the user works in too. Nothing is written in its repository.
import fs from 'node:fs';
import path from 'node:path';
import { NOT_COPIED, type Place } from '../../shared/diff/snapshot';
import { megabytes } from '../../shared/limits';
import { plural } from '../../shared/text';
import { StateFolder } from '../../state/folder';
import { realPath } from '../../state/read';
import { writeAtomic } from '../../state/write';
import { asNulList, Git } from './git';
import { addedBeyond, addFiles, candidates, filesIn, removeFiles, withPrivateIndex } from './private-index';
import { uncommittedFiles, type Repository } from './repository';
import { isPlainFile } from './same-bytes';
import { isCheckout, submodulesOf } from './submodules';

const MB = 1024 * 1024;
export const SHARED_LIMITS = { fileBytes: 8 * MB, files: 20_000, snapshotBytes: 256 * MB, storeBytes: 1024 * MB };
const STATS_AT_ONCE = 200;

type Outside = NonNullable<Place['outside']>;

export interface SharedSnapshot {
  tree: string;
  /** Ignored files that were added to git. */
  leftOut: string[];
  /** Submodules with edits in them, which no tree of this repository can hold. */
  editedModules: string[];
}

/** Reads the repository's objects and ours, and writes only ours. */
export const withObjectsIn = (git: Git, objects: string): Git =>
  git.with({ env: { GIT_OBJECT_DIRECTORY: objects }, config: [`lfs.storage=${path.join(objects, 'lfs')}`] });

export async function keepObjectsOutside(repository: Repository, objects: string): Promise<Repository> {
  const { git } = repository;
  const borrowed = path.join(objects, 'info', 'alternates');
  if (!fs.existsSync(borrowed)) {
    const own = path.resolve(git.dir, await git.text(['rev-parse', '--git-path', 'objects']));
    writeAtomic(borrowed, `${own.split(path.sep).join('/')}\n`, { flush: false });
  }
  return { ...repository, git: withObjectsIn(git, objects) };
}

const tooMuch = (what: string): Error =>
  new Error(`The folder has ${what} that are not committed. Commit them, or list them in .gitignore.`);

async function refuseIfFull(git: Git): Promise<void> {
  const kilobytes = Number(/^size: (\d+)/m.exec(await git.text(['count-objects', '-v']))?.[1]);
  if (kilobytes * 1024 > SHARED_LIMITS.storeBytes)
    throw new Error(`The copies kept for this agent have reached ${megabytes(SHARED_LIMITS.storeBytes)}.`);
}

/** The files that are too large to copy, each with a line that changes when it does. */
async function standInsFor(dir: string, files: string[]): Promise<Map<string, string>> {
  if (files.length > SHARED_LIMITS.files) throw tooMuch(`over ${plural(SHARED_LIMITS.files, 'file')}`);
  const standIns = new Map<string, string>();
  let bytes = 0;
  async function weigh(file: string): Promise<void> {
    // Others work here, so a file may be gone by now.
    const stats = await fs.promises.lstat(path.join(dir, file)).catch(() => null);
    if (!stats || stats.size <= SHARED_LIMITS.fileBytes) bytes += stats?.size ?? 0;
    else standIns.set(file, `${NOT_COPIED} ${plural(stats.size, 'byte')}, saved ${stats.mtime.toISOString()}\n`);
  }
  for (let at = 0; at < files.length; at += STATS_AT_ONCE)
    await Promise.all(files.slice(at, at + STATS_AT_ONCE).map(weigh));
  if (bytes > SHARED_LIMITS.snapshotBytes) throw tooMuch(`over ${megabytes(SHARED_LIMITS.snapshotBytes)} of files`);
  return standIns;
}

async function addStandIns(git: Git, standIns: Map<string, string>): Promise<void> {
  const entries: string[] = [];
  for (const [file, input] of standIns)
    entries.push(`100644 ${await git.text(['hash-object', '-w', '--stdin'], { input })}\t${file}`);
  if (entries.length) await git.text(['update-index', '-z', '--index-info'], { input: asNulList(entries) });
}

async function editedAmong(dir: string, modules: string[]): Promise<string[]> {
  const edited: string[] = [];
  for (const folder of modules) {
    const inside = path.join(dir, folder);
    if (isCheckout(inside) && (await uncommittedFiles(new Git(inside))).length) edited.push(folder);
  }
  return edited;
}

/** The state folder may lie inside the project, and its files are nobody's work. */
function stateIn(dir: string, stateDir: string): string[] {
  const { agents, queue, outputs, archive, internal } = new StateFolder(realPath(stateDir));
  return [agents, queue, outputs, archive, internal].map((file) =>
    path.relative(realPath(dir), file).replaceAll(path.sep, '/'),
  );
}

/** The checkout as it stands, as a change to the tree `from`. `repository` comes from `keepObjectsOutside`. */
export function takeSharedSnapshot(
  repository: Repository,
  { stateDir }: Outside,
  from: string,
): Promise<SharedSnapshot> {
  const { dir } = repository.git;
  const ours = stateIn(dir, stateDir);
  const counts = (file: string): boolean => !ours.some((name) => file === name || file.startsWith(`${name}/`));

  return withPrivateIndex(repository, dir, from, async (git) => {
    const [{ touched, gone, added }, submodules] = await Promise.all([
      candidates(git),
      submodulesOf(git),
      refuseIfFull(git),
    ]);
    const modules = submodules.map(({ folder }) => folder);
    const fresh = added.filter((entry) => !entry.endsWith('/'));
    for (const entry of added.filter((each) => each.endsWith('/') && counts(each))) {
      if (modules.includes(entry.slice(0, -1))) fresh.push(entry.slice(0, -1));
      // A worktree that is kept in the project is somebody else's work.
      else if (!isPlainFile(path.join(dir, entry, '.git')))
        for (const file of await filesIn(git, entry)) fresh.push(file);
    }
    await removeFiles(git, gone);
    const files = [...touched, ...fresh].filter(counts);
    const standIns = await standInsFor(dir, files);
    await addFiles(
      git,
      files.filter((file) => !standIns.has(file)),
    );
    await addStandIns(git, standIns);
    const tree = await git.text(['write-tree']);
    const [leftOut, editedModules] = await Promise.all([addedBeyond(git, tree), editedAmong(dir, modules)]);
    return { tree, leftOut: leftOut.filter(counts), editedModules };
  });
}
