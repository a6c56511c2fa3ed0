// proper-lockfile takes turns, but after a crash two waiters can both take over the stale lock.
// The fence makes one of them fail: each holder deletes every other holder's temporary file before it reads.
import fs from 'node:fs';
import path from 'node:path';
import lockfile from 'proper-lockfile';
import type { StateFolder } from './folder';
import { codeOf, stampOf, unlessMissing } from './read';
import { isHeldOpen, makeDir, newId, removeFile, renameWithRetry, writeFailure } from './write';

const STALE_MS = 2000;
const PATIENCE_MS = 15_000;

/** Thrown by a change that wants to be run again shortly. */
export class TryAgain extends Error {}

export interface Change {
  /**
   * Reads the target and returns its new text, or null to leave it. It may run several times.
   * `ticket` names a file in `scratchOf(target)` that exists until the commit lands.
   */
  apply(ticket: string): string | null;
  /** Called at once when the text from `apply` did not land. */
  undo?(ticket: string): void;
}

export const scratchOf = (folder: StateFolder, target: string): string =>
  path.join(folder.dir('locks'), path.basename(target));

function guarded<T>(target: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw error instanceof TryAgain ? error : writeFailure(target, error);
  }
}

function tryLock(scratch: string): (() => void) | null {
  try {
    makeDir(scratch);
    // The fence, not the lock, decides who wins, so a lock that was taken over needs no handling.
    return lockfile.lockSync(scratch, { realpath: false, stale: STALE_MS, onCompromised: () => {} });
  } catch (error) {
    // Windows answers EPERM for a lock folder whose deletion is pending.
    if (codeOf(error) === 'ELOCKED' || (codeOf(error) === 'EPERM' && process.platform === 'win32')) return null;
    throw error;
  }
}

function displaceOthers(scratch: string, ticket: string): void {
  try {
    for (const name of fs.readdirSync(scratch)) if (name !== ticket) removeFile(path.join(scratch, name));
  } catch (error) {
    throw isHeldOpen(error) ? new TryAgain() : error;
  }
}

/** For tidying up. Whatever it leaves behind goes stale, and the next writer clears it. */
function quietly(action: () => void): void {
  try {
    action();
  } catch {
    // A commit that landed must not be reported as failed.
  }
}

function fencedCommit(scratch: string, target: string, change: Change): boolean {
  const ticket = newId();
  const temp = path.join(scratch, ticket);
  const fd = guarded(target, () => unlessMissing(() => fs.openSync(temp, 'wx', 0o600)));
  // The scratch folder of a dismissed agent has just been cleared.
  if (fd === null) return false;
  let open = true;
  let landed = false;
  try {
    guarded(target, () => displaceOthers(scratch, ticket));
    const before = stampOf(target);
    const text = change.apply(ticket);
    if (text === null) return (landed = true);
    landed = guarded(target, () => {
      // Through the open handle: writing by path would bring back a file that another holder deleted.
      fs.writeFileSync(fd, text);
      fs.fsyncSync(fd);
      fs.closeSync(fd);
      open = false;
      // File agents take no lock. Looking once more leaves them only the instant of the rename.
      return unlessMissing(() => renameWithRetry(temp, target, () => stampOf(target) === before)) ?? false;
    });
    return landed;
  } catch (error) {
    if (error instanceof TryAgain) return false;
    throw error;
  } finally {
    if (open) fs.closeSync(fd);
    if (!landed) change.undo?.(ticket);
    quietly(() => removeFile(temp));
  }
}

/** Read, change and replace a file under one lock. When this resolves, the change is on disk. */
export async function commit(folder: StateFolder, target: string, change: Change): Promise<void> {
  const scratch = scratchOf(folder, target);
  // Counts pauses rather than reading the clock, which jumps across sleep.
  for (let waited = 0, pause = 2; waited < PATIENCE_MS; waited += pause, pause = Math.min(25, pause * 2)) {
    const release = guarded(target, () => tryLock(scratch));
    if (release) {
      try {
        if (fencedCommit(scratch, target, change)) return;
      } finally {
        quietly(release);
      }
    } else quietly(() => dropLockFromTheFuture(`${scratch}.lock`));
    await new Promise((resolve) => setTimeout(resolve, pause * (1 + Math.random())));
  }
  throw new Error(`Cannot write ${target}: other writers kept it busy for over ${PATIENCE_MS / 1000} s.`);
}

/** After the clock is set back, a dead holder's lock would not go stale until the clock caught up. */
function dropLockFromTheFuture(lock: string): void {
  const modified = fs.statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (modified > Date.now() + STALE_MS) fs.rmdirSync(lock);
}
