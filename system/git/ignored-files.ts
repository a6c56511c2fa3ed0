// The workspace's ignored files, which a new worktree lacks.
import ignore from 'ignore';
import fs from 'node:fs';
import path from 'node:path';
import { LOCAL_SETTINGS } from '../../shared/runners';
import { isInside, readNamedFile } from '../../state/read';
import { Git } from './git';

const INCLUDE_FILE = '.worktreeinclude';
const INCLUDE_BYTES = 1024 * 1024;
/** Where packages and tools are installed. Build output is not among them: a hook may write there. */
const TOOL_FOLDER =
  /(^|\/)(node_modules|bower_components|\.yarn|\.?venv|\.tox|\.direnv|vendor|\.bundle|Pods|deps|\.?tools)\/$/;

/** A folder that is ignored as a whole is one entry, which ends in a slash. */
export async function ignoredEntries(git: Git): Promise<string[]> {
  const entries = await git.list(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  // A folder that merely holds nothing but ignored files is listed as well as they are.
  return entries.filter((entry, at) => !(entry.endsWith('/') && entries[at + 1]?.startsWith(entry)));
}

/** Whether a pattern leads into a folder by name. `.env` alone does not reach into node_modules. */
function leadsInto(pattern: string, folder: string): boolean {
  const [first, second] = pattern.split('/');
  if (first === '**') return folder.split('/').includes(second ?? '');
  const fixed = pattern.replace(/^\//, '').replace(/[*?[].*/, '');
  return fixed.startsWith(folder) || (fixed.includes('/') && folder.startsWith(fixed));
}

function includePatterns(dir: string): string[] {
  const file = path.join(dir, INCLUDE_FILE);
  const lines = fs.existsSync(file) ? readNamedFile(file, INCLUDE_BYTES).split(/\r\n?|\n/) : [];
  return [...(process.platform === 'win32' ? LOCAL_SETTINGS : []), ...lines.map((line) => line.trim())];
}

/** Ignored files that match .worktreeinclude, which has the syntax of .gitignore. Links are passed over. */
export async function includedFiles(git: Git, entries: string[]): Promise<string[]> {
  const patterns = includePatterns(git.dir);
  if (!patterns.length) return [];
  const included = ignore().add(patterns);
  const files = entries.filter((entry) => !entry.endsWith('/'));
  for (const folder of entries.filter((entry) => entry.endsWith('/'))) {
    if (!included.ignores(folder) && !patterns.some((pattern) => leadsInto(pattern, folder))) continue;
    for (const each of await git.list(['ls-files', '-z', '--others', '--', `:(literal)${folder}`])) files.push(each);
  }
  return files.filter((each) => included.ignores(each) && fs.lstatSync(path.join(git.dir, each)).isFile());
}

/** Returns what was copied. A file that the worktree already has is left alone. */
export async function copyIncluded(git: Git, dir: string): Promise<string[]> {
  if (!includePatterns(git.dir).length) return [];
  const copied: string[] = [];
  for (const file of await includedFiles(git, await ignoredEntries(git))) {
    const copy = path.join(dir, file);
    if (fs.existsSync(copy)) continue;
    await fs.promises.mkdir(path.dirname(copy), { recursive: true });
    await fs.promises.copyFile(path.join(git.dir, file), copy, fs.constants.COPYFILE_EXCL);
    copied.push(file);
  }
  return copied;
}

/** Lends `dir` the workspace's ignored packages and tools. Each is a real folder of links, so it is ignored there too. */
export async function lendToolFolders(git: Git, dir: string): Promise<void> {
  for (const folder of (await ignoredEntries(git)).filter((entry) => TOOL_FOLDER.test(entry))) {
    const [original, lent] = [path.join(git.dir, folder), path.join(dir, folder)];
    if (fs.existsSync(lent) || isInside(original, dir)) continue;
    await fs.promises.mkdir(lent, { recursive: true });
    for (const entry of await fs.promises.readdir(original, { withFileTypes: true })) {
      const [from, to] = [path.join(original, entry.name), path.join(lent, entry.name)];
      // Windows lets anyone make a junction, which is for folders alone.
      await (entry.isFile() ? fs.promises.copyFile(from, to) : fs.promises.symlink(from, to, 'junction'));
    }
  }
}
