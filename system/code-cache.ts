// Compiling is a third of what a start costs. Node 22.10 and later keep the result, and check it against the source.
import fs from 'node:fs';
import Module from 'node:module';
import { version } from '../package.json';
import { homeFile } from '../state/home';

/** By then a start has run all that the next one will, and a process that is killed later has saved it. */
const WARM_MS = 3000;

const node = Module as { enableCompileCache?(dir: string): unknown; flushCompileCache?(): void };

/** Call before the bulk of a program is loaded. */
export function enableCodeCache(): void {
  node.enableCompileCache?.(homeFile('cache', version));
  setTimeout(() => node.flushCompileCache?.(), WARM_MS).unref();
}

export async function removeOlderCodeCaches(): Promise<void> {
  for (const name of await fs.promises.readdir(homeFile('cache')))
    if (name !== version) await fs.promises.rm(homeFile('cache', name), { recursive: true, force: true });
}
