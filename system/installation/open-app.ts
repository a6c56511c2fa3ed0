import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { execute } from '../processes/execute';
import { distFile, isPackaged } from './this-copy';

/** Starts the app and returns. If it is running, that instance gets the arguments. */
export async function openApp(args: string[]): Promise<void> {
  const { ELECTRON_RUN_AS_NODE: _mode, ...env } = process.env;
  if (!process.versions.electron) {
    const launcher = { command: process.execPath, args: [distFile('..', 'scripts', 'start-app.mjs'), '--detach'] };
    const { code, stderr } = await execute(launcher, args, { env });
    if (code !== 0) throw new Error(`The app could not be started: ${stderr.trim()}`);
    return;
  }
  // Chromium will not start as root with its sandbox on.
  const flags = [...(isPackaged() ? [] : [distFile('..')]), ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
  const child = spawn(process.execPath, [...flags, ...args], { env, detached: true, stdio: 'ignore' });
  child.unref();
  await once(child, 'spawn');
}
