// Compiling is a third of what a start costs. Node keeps the result, and checks it against the source.
import fs from 'node:fs';
import { enableCompileCache, flushCompileCache } from 'node:module';
import { version } from '../package.json';
import { homeFile } from '../state/home';

/** By then a start has run all that the next one will, and a process that is killed later has saved it. */
export const WARM_MS = 1000;

/** Call before the bulk of a program is loaded. */
export function enableCodeCache(): void {
  enableCompileCache(homeFile('cache', version));
  setTimeout(flushCompileCache, WARM_MS).unref();
}

export async function removeOlderCodeCaches(): Promise<void> {
  for (const name of await fs.promises.readdir(homeFile('cache')))
    if (name !== version) await fs.promises.rm(homeFile('cache', name), { recursive: true, force: true });
}
