import { watch, type FSWatcher } from 'chokidar';
import fs from 'node:fs';
import path from 'node:path';
import { realPath } from './read';

const FALLBACK_MS = 2000;

function identity(dir: string): string {
  try {
    const { ino, birthtimeMs } = fs.statSync(dir);
    return `${ino}:${birthtimeMs}`;
  } catch {
    return '';
  }
}

/**
 * Reports each change directly inside `dirs` by path. It reports null, meaning "look at everything",
 * once watching has begun and every 2 s after, for folders that give no events. Returns its disposer.
 */
export function watchFolders(dirs: string[], onChange: (file: string | null) => void): () => void {
  let watcher: FSWatcher | undefined;
  let watched = '';
  let closed = false;
  const report = (file: string | null): void => void (closed || onChange(file));

  // chokidar does not pick up every folder again after a delete and re-create.
  function attach(): void {
    const now = dirs.map(identity).join();
    if (now === watched) return;
    watched = now;
    void watcher?.close();
    // `change` holds a file's second write for 50 ms, and makes chokidar track every file. `raw` does neither.
    // Node aborts on an event in a folder that it watches by a short Windows name, such as TEMP often has.
    const folders = new Map(dirs.map((dir) => [realPath(path.resolve(dir)), dir]));
    watcher = watch([...folders.keys()], {
      depth: 0,
      ignoreInitial: true,
      ignored: (entry) => !folders.has(path.resolve(entry)),
    })
      .on('raw', (_event, name, details) => {
        const watchedPath = (details as { watchedPath?: string } | undefined)?.watchedPath;
        const dir = watchedPath && folders.get(path.resolve(watchedPath));
        if (!name?.endsWith('.tmp')) report(dir && name ? path.resolve(dir, name) : null);
      })
      .on('ready', () => report(null))
      .on('error', () => report(null));
  }

  attach();
  const timer = setInterval(() => {
    report(null);
    if (!closed) attach();
  }, FALLBACK_MS);
  return () => {
    closed = true;
    clearInterval(timer);
    void watcher?.close();
  };
}

/** Runs `check` now and after each change until it returns a value. Gives null on abort. */
export async function waitFor<T>(dirs: string[], signal: AbortSignal, check: () => Promise<T | null> | T | null) {
  let changed = false;
  let wake = (): void => {};
  const notify = (): void => {
    changed = true;
    wake();
  };
  const stop = watchFolders(dirs, notify);
  signal.addEventListener('abort', notify);
  try {
    for (let first = true; first || !signal.aborted; first = false) {
      changed = signal.aborted;
      const result = await check();
      if (result !== null) return result;
      if (!changed) await new Promise<void>((resolve) => (wake = resolve));
    }
    return null;
  } finally {
    signal.removeEventListener('abort', notify);
    stop();
  }
}
