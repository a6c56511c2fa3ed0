import { _electron as driver } from '@playwright/test';
import path from 'node:path';
import { installedRuntime } from '../scripts/electron-runtime.mjs';
import { ROOT } from './sandbox';

export const ELECTRON = installedRuntime().binary;

/** Ubuntu's CI images forbid the user namespaces that the sandbox needs, and root cannot use it at all. */
const unsandboxed = process.platform === 'linux' && (process.getuid() === 0 || process.env.CI);

export const appFlags = (box) => [
  `--user-data-dir=${path.join(box.home, 'user data')}`,
  // The scratch home has no keychain, and macOS would ask for one in a dialog.
  ...(process.platform === 'darwin' ? ['--use-mock-keychain'] : []),
  ...(unsandboxed ? ['--no-sandbox'] : []),
];

export const pageHelpers = (app) => ({
  card: (id) => app.page.getByRole('article', { name: id, exact: true }),
  pane: () => app.page.getByRole('region', { name: 'Reading pane' }),
  press: (id, name) => app.card(id).getByRole('button', { name }).click(),
  click: (name) => app.page.getByRole('button', { name, exact: true }).click(),
  select: (id) => app.card(id).getByRole('heading').click(),
  /** Opens the gate first: until the pane has shown one that holds more than text, its card offers only "Proceed…". */
  async approve(id, { name = 'Proceed', timeout = undefined } = {}) {
    await app.card(id).getByRole('button', { name }).waitFor({ timeout });
    await app.select(id);
    await app.card(id).getByRole('button', { name, exact: true }).click();
  },
});

export async function launchApp(box, { args = [], entry = ROOT, preload = null } = {}) {
  const electron = await driver.launch({
    executablePath: ELECTRON,
    args: [...(preload ? ['-r', preload] : []), entry, ...appFlags(box), ...args],
    env: box.env,
    colorScheme: null,
  });
  const child = electron.process();
  const exited = new Promise((resolve) => child.once('exit', resolve));
  const app = {
    electron,
    exited,
    pageErrors: [],
    async window() {
      app.page = await electron.firstWindow();
      app.page.on('pageerror', (error) => app.pageErrors.push(error.message));
      await app.page.getByRole('heading', { name: 'AgenticOS' }).waitFor();
    },

    /** Calls a method of the BrowserWindow. */
    native: (method, ...values) =>
      electron.evaluate(
        ({ BrowserWindow }, [name, rest]) => BrowserWindow.getAllWindows()[0]?.[name](...rest),
        [method, values],
      ),
    /** Playwright cannot drive the system's file and message dialogs, so the test answers in the operator's place. */
    answerDialog: (name, reply) =>
      electron.evaluate(
        ({ dialog }, [method, value]) =>
          void (dialog[method] = async (options) => ((globalThis.lastDialog = options), value)),
        [name, reply],
      ),
    /** Moves the main process's wall clock, as sleep or a time change would. */
    shiftClock: (ms) =>
      electron.evaluate((_electron, by) => {
        const { now } = Date;
        Date.now = () => now() + by;
      }, ms),
    async kill() {
      if (child.exitCode === null && !child.signalCode)
        process.kill(await electron.evaluate(() => process.pid).catch(() => child.pid), 'SIGKILL');
      await exited;
    },
    quit: () => electron.close(),
  };
  Object.assign(app, pageHelpers(app));
  if (!args.includes('--hidden')) await app.window();
  return app;
}
