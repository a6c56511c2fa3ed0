import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { expect, test } from '../testing/fixtures';
import { makeRepository, writeFiles } from '../testing/mission';
import { range, ROOT } from '../testing/sandbox';

const AXE = fs.readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const icon = (size) => fs.readFileSync(path.join(ROOT, `assets/linux/${size}x${size}.png`));
const code = (changes = {}) =>
  `${range(100)
    .map((at) => changes[at + 1] ?? `const value${at + 1} = 'old';`)
    .join('\n')}\n`;

test('a diff of 30 files is reviewed by keyboard, sent back with comments, and approved', async ({ box, launch }) => {
  const many = (text) => Object.fromEntries(range(26).map((at) => [`src/part-${at + 10}.js`, text]));
  makeRepository(box, {
    'a.js': code(),
    'a.test.js': "it('adds', () => {});\n",
    'logo.png': icon(64),
    ...many(code()),
  });
  await box.start('A', 1);
  writeFiles(box, box.work, {
    ...many(code({ 5: 'more();' })),
    'a.js': code({ 10: "const value10 = 'new';", 60: 'if (admin\u202E) run();' }),
    'a.test.js': "it.skip('adds', () => {});\n",
    'logo.png': icon(128),
    'src/zebra.js': `${'long '.repeat(1500)}needle\n`,
  });
  const first = await box.gate('A');
  const app = await launch();
  const { page } = app;
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const cursor = page.locator('.diff-files .cursor');
  const file = (name) => page.getByRole('group', { name, exact: true });
  async function comment(text) {
    await press('c');
    await expect(page.getByRole('textbox', { name: 'Comment' })).toBeFocused();
    await page.keyboard.type(text);
    await press('Control+Enter');
  }
  async function openCode() {
    await page.getByRole('tab', { name: 'Code' }).press('Enter');
    await page.getByRole('group', { name: 'Changes', exact: true }).focus();
  }

  await openCode();
  await expect(page.getByRole('list', { name: 'Things to look at' })).toContainText('A test is skipped');
  await expect(file('a.js').locator('.added .word.hljs-string')).toHaveText('new');
  await expect(file('a.js').locator('.invisible')).toHaveText('U+202E');
  await press('.', 'ArrowDown');
  await comment('Keep the old value.');
  await press('e');
  await expect(file('a.js')).toContainText('value30 ');
  await press('.', 'Shift+ArrowDown', 'Shift+ArrowDown');
  await comment('Remove this.');
  await press('s');
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    await page.evaluate(AXE);
    const { violations } = await page.evaluate(() => globalThis.axe.run('.code-review'));
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)).toEqual([]);
  }
  await press('s', ']', 'v');
  await expect(file('logo.png')).toContainText(/Before 64 × 64.*After 128 × 128/);
  await press('f');
  await expect(page.getByLabel('Search the changes')).toBeFocused();
  await page.keyboard.type('needle');
  await expect(file('src/zebra.js').locator('.added .match')).toBeInViewport();
  await press('Escape');
  await expect(cursor).toHaveText(/^\+(long ){1500}needle$/);
  await comment('Too long.');
  await press('Control+Enter');

  await app.pane().getByRole('button', { name: 'Send back (3)' }).click();
  const { action, note } = (await first.done).json;
  expect(action).toBe('redo');
  expect(note).toContain(
    'Comment on "a.js", line 10:\n```quote\nconst value10 = \'new\';\n```\n```comment\nKeep the old value.\n```',
  );
  expect(note).toMatch(/"a.js", lines 60-61.*Remove this.*"src\/zebra.js", line 1:.*Too long/s);

  writeFiles(box, box.work, { 'a.js': code() });
  const second = await box.gate('A', 'Again');
  await expect(app.card('A')).toContainText(/needs you/i);
  await openCode();
  await expect(page.getByRole('button', { name: 'Since you last looked' })).toHaveAttribute('aria-pressed', 'true');
  await expect(page.locator('.diff-file')).toHaveCount(1);
  await expect(file('a.js')).toContainText(/value10 = 'new';.*sent.*Keep the old value/);
  await app.click('All changes');
  await expect(app.pane()).toContainText('1 of 29 files viewed');
  await app.pane().getByRole('button', { name: 'Proceed', exact: true }).click();
  expect((await second.done).json).toMatchObject({ action: 'complete', note: null });

  await app.click('History');
  await page.locator('.history-list li button').last().click();
  await expect(file('a.js')).toContainText('Keep the old value.');
});
