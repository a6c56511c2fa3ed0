// Which of an agent's new files stay out of a snapshot.
import fs from 'node:fs';
import path from 'node:path';
import { isInside } from '../../state/read';
import { makeDir } from '../../state/write';
import { asNulList, complaintOf, Git, nulSeparated } from './git';
import type { Repository } from './repository';

const isLink = (file: string): boolean => fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;

/** Such as a node_modules that is borrowed from the workspace. */
function linksOutside(top: string, file: string): boolean {
  const link = path.join(top, file);
  return isLink(link) && !isInside(top, path.resolve(path.dirname(link), fs.readlinkSync(link)));
}

/**
 * The files that the .gitignore files under `top` ignore, committed or not. git is shown copies of those alone,
 * since it refuses to answer for a path that lies beyond a link or in a submodule there.
 */
async function ignoredUnder(git: Git, top: string, files: string[]): Promise<string[]> {
  const folders = new Set(['.']);
  for (const file of files)
    for (let dir = path.posix.dirname(file); !folders.has(dir); dir = path.posix.dirname(dir)) folders.add(dir);
  for (const folder of folders) {
    const rules = path.join(top, folder, '.gitignore');
    if (!fs.existsSync(rules) || !fs.statSync(rules).isFile()) continue;
    makeDir(path.join(git.dir, folder));
    fs.writeFileSync(path.join(git.dir, folder, '.gitignore'), fs.readFileSync(rules));
  }
  const input = asNulList(files.map((file) => `./${file}`));
  const found = await git.attempt(['check-ignore', '--no-index', '-z', '--stdin'], { input });
  if (found.code > 1) throw new Error(`git check-ignore failed: ${complaintOf(found)}`);
  return nulSeparated(found.stdout).map((file) => file.slice(2));
}

/** `scratch` is a folder to work in. */
export async function ignoredIn(
  { git, gitDir }: Repository,
  top: string,
  files: string[],
  scratch: string,
): Promise<Set<string>> {
  if (!files.length) return new Set();
  const dir = fs.mkdtempSync(path.join(scratch, 'rules-'));
  return new Set(await ignoredUnder(git.with({ dir, env: { GIT_DIR: gitDir, GIT_WORK_TREE: dir } }), top, files));
}

export async function leftOutOf(repository: Repository, top: string, files: string[], scratch: string) {
  const ignored = await ignoredIn(repository, repository.git.dir, files, scratch);
  return new Set(files.filter((file) => ignored.has(file) || linksOutside(top, file)));
}
