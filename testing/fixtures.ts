import { test as base, expect } from '@playwright/test';
import { launchApp } from './app';
import { startDesktop } from './desktop';
import { startModel } from './model';
import { CLAUDE, makeSandbox } from './sandbox';

export { expect };

export const test = base.extend({
  desktop: [
    async ({}, use) => {
      const desktop = await startDesktop();
      await use(desktop);
      desktop.stop();
    },
    { scope: 'worker' },
  ],

  /** Every test has one, so that no request can leave the machine. */
  model: async ({}, use) => {
    const model = await startModel();
    await use(model);
    model.close();
  },

  box: async ({ desktop, model }, use) => {
    const box = makeSandbox();
    Object.assign(box.env, desktop.env, { ANTHROPIC_BASE_URL: model.url });
    box.withKey = () => Object.assign(box.env, { ANTHROPIC_API_KEY: 'sk-test-key' });
    box.withClaude = () => Object.assign(box.env, { AGENTICOS_CLAUDE_PATH: CLAUDE });
    box.withLogin = () => Object.assign(box.withClaude(), { CLAUDE_CODE_OAUTH_TOKEN: 'test-login' });
    box.claude = (prompt, ...flags) =>
      box.spawn(CLAUDE, ['-p', prompt, '--output-format', 'json', '--permission-mode', 'default', ...flags]);
    await use(box);
    await box.dispose();
  },

  launch: async ({ box }, use, testInfo) => {
    const apps = [];
    await use(async (options) => {
      apps.push(await launchApp(box, options));
      return apps.at(-1);
    });
    if (testInfo.status !== testInfo.expectedStatus)
      await apps
        .at(-1)
        ?.page?.screenshot({ path: testInfo.outputPath('failure.png'), timeout: 3000 })
        .catch(() => {});
    for (const app of apps) await app.kill();
    expect(apps.flatMap(({ pageErrors }) => pageErrors)).toEqual([]);
  },
});

export const linuxOnly = () => test.skip(process.platform !== 'linux', 'It needs the Linux test desktop or /proc.');
