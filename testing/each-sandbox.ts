import { test as base } from 'vitest';
import { StateFolder } from '../state/folder';
import { makeSandbox } from './sandbox';

/** Vitest's `test`, with a sandbox and its state folder. */
export const test = base.extend({
  box: async ({}, use) => {
    const box = makeSandbox();
    await use(box);
    await box.dispose();
  },
  folder: async ({ box }, use) => {
    const folder = new StateFolder(box.state);
    folder.ensure();
    await use(folder);
  },
});
