// An agent's project: its git repository, or else the folder that it started in and all below that.
import fs from 'node:fs';
import path from 'node:path';
import { isInside, realPath } from './read';

function textOf(file: string): string | null {
  try {
    return fs.readFileSync(file, 'utf8').trim();
  } catch {
    return null;
  }
}

/** The top of the checkout or worktree that a folder is in. Git is not run: that would double the time of a CLI verb. */
export function checkoutOf(cwd: string): string | null {
  let dir = realPath(cwd);
  while (!fs.existsSync(path.join(dir, '.git'))) {
    if (path.dirname(dir) === dir) return null;
    dir = path.dirname(dir);
  }
  return dir;
}

/** Every worktree of a repository gives the same answer. */
export function projectOf(cwd: string): string {
  const dir = checkoutOf(cwd);
  if (!dir) return realPath(cwd);
  const link = textOf(path.join(dir, '.git'))?.replace(/^gitdir: /, '');
  const shared = link && textOf(path.resolve(dir, link, 'commondir'));
  if (!link || !shared) return dir;
  const repository = realPath(path.resolve(dir, link, shared));
  return path.basename(repository) === '.git' ? path.dirname(repository) : repository;
}

export const isInProject = (project: string, cwd: string): boolean =>
  projectOf(cwd) === projectOf(project) || isInside(realPath(project), realPath(cwd));
