import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { test } from '../../testing/each-sandbox';
import { startModel } from '../../testing/model';
import { CLAUDE } from '../../testing/sandbox';

const check = async (box, name) => (await box.verb(['doctor'])).checks.find((each) => each.name === name);

test("a review, and so doctor, goes where the user's settings send Claude Code, and stays isolated", async ({
  box,
}) => {
  const [gateway, direct] = [await startModel(), await startModel()];
  onTestFinished(() => [gateway, direct].forEach((model) => model.close()));
  Object.assign(box.env, {
    AGENTICOS_CLAUDE_PATH: CLAUDE,
    ANTHROPIC_BASE_URL: direct.url,
    CLAUDE_CODE_OAUTH_TOKEN: 'login',
  });
  box.write(path.join(box.env.CLAUDE_CONFIG_DIR, 'CLAUDE.md'), 'PRIVATE-NOTES');
  box.write(path.join(box.env.CLAUDE_CONFIG_DIR, 'settings.json'), {
    apiKeyHelper: 'echo sk-from-helper',
    env: { ANTHROPIC_BASE_URL: gateway.url, ANTHROPIC_DEFAULT_HAIKU_MODEL: 'our-haiku' },
    hooks: { UserPromptSubmit: [{ hooks: [{ type: 'command', command: 'echo ran > "$HOME/hooked"' }] }] },
  });
  expect(await check(box, 'reviewer')).toMatchObject({ ok: true, detail: expect.stringContaining('key helper') });
  const [{ headers, body, raw }] = gateway.requests;
  expect([headers['x-api-key'], body.model, direct.requests]).toEqual(['sk-from-helper', 'our-haiku', []]);
  expect([raw.includes('PRIVATE-NOTES'), fs.existsSync(path.join(box.home, 'hooked'))]).toEqual([false, false]);
}, 60_000);

test('connect refuses a Claude Code that is too old', async ({ box }) => {
  box.env.AGENTICOS_CLAUDE_PATH = box.write(path.join(box.tmp, 'claude.cjs'), 'console.log("2.1.99 (Claude Code)")');
  expect((await box.verb(['connect'])).error).toMatch(/2\.1\.99 is too old.*claude update/);
});
