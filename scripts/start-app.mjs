// Starts the built app from a checkout or an npm install. With --detach it returns once the app is launched.
import { spawn } from 'node:child_process';
import path from 'node:path';
import { ensureRuntime } from './electron-runtime.mjs';
import { ensureSystemPackages } from './system-packages.mjs';

const EARLY_FAILURE_MS = 1000;

if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
  console.error('There is no display to open a window on: neither DISPLAY nor WAYLAND_DISPLAY is set.');
  process.exit(1);
}
ensureSystemPackages();

const detached = process.argv[2] === '--detach';
const { ELECTRON_RUN_AS_NODE: _mode, ...env } = process.env;
const args = [
  path.dirname(import.meta.dirname),
  // Chromium will not start as root with its sandbox on.
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ...process.argv.slice(detached ? 3 : 2),
];
const { binary } = ensureRuntime();
const app = spawn(binary, args, { env, detached, stdio: detached ? 'ignore' : 'inherit' });
app.on('exit', (code, signal) => {
  if (code !== 0) console.error(`Electron ended with ${signal ?? `code ${code}`}.`);
  // Ubuntu 24.04 forbids user namespaces, and Chromium then aborts unless its helper is setuid.
  if (signal === 'SIGTRAP' && process.platform === 'linux') {
    const helper = path.join(path.dirname(binary), 'chrome-sandbox');
    console.error(`If its sandbox could not start, run: sudo chown root '${helper}' && sudo chmod 4755 '${helper}'`);
  }
  process.exit(code ?? 1);
});
if (detached) setTimeout(() => app.unref(), EARLY_FAILURE_MS);
else for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => app.kill(signal));
