import { test as base } from 'vitest';
import { StateFolder } from '../state/folder';
import { makeSandbox } from './sandbox';
import { enterSandbox, supervise } from './supervised';

/** Vitest's `test`, with a sandbox and its state folder. This process is in the sandbox too, so that no child can get out of it. */
export const test = base.extend({
  box: async ({}, use) => {
    const box = makeSandbox();
    const leave = enterSandbox(box);
    await use(box);
    leave();
    await box.dispose();
  },
  app: async ({ box }, use) => {
    const app = await supervise(box);
    await use(app);
    await app.quit();
  },
  folder: async ({ box }, use) => {
    const folder = new StateFolder(box.state);
    folder.ensure();
    await use(folder);
  },
});
