import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const modified = (file) => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

export const npm = (cwd, command) =>
  execSync(`npm ${command} --include=dev --no-audit --no-fund --loglevel=error`, { cwd, stdio: 'inherit' });

/** Installs a folder's npm packages on a fresh clone, and again whenever its lock file has changed. */
export function ensurePackages(dir, flags = '') {
  const [installed, wanted] = ['node_modules/.package-lock.json', 'package-lock.json'].map((name) =>
    modified(path.join(dir, name)),
  );
  if (installed < wanted) npm(dir, `ci ${flags}`);
}
