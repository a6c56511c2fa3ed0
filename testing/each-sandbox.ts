import { test as base } from 'vitest';
import { StateFolder } from '../state/folder';
import { makeSandbox } from './sandbox';
import { enterSandbox, supervise } from './supervised';

/** Vitest's `test`, with a sandbox and its state folder. */
export const test = base.extend({
  box: async ({}, use) => {
    const box = makeSandbox();
    await use(box);
    await box.dispose();
  },
  /** The supervisor, with this process in the sandbox. */
  app: async ({ box }, use) => {
    const leave = enterSandbox(box);
    const app = await supervise(box);
    await use(app);
    await app.quit();
    leave();
  },
  folder: async ({ box }, use) => {
    const folder = new StateFolder(box.state);
    folder.ensure();
    await use(folder);
  },
});
