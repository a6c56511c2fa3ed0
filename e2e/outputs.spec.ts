import fs from 'node:fs';
import path from 'node:path';
import { film, pdf, png, svg } from '../testing/attachments';
import { expect, test } from '../testing/fixtures';
import { stageText, waitingRow } from '../testing/sandbox';

const widthOf = (locator) => expect.poll(() => locator.evaluate((each) => each.naturalWidth ?? each.videoWidth));

test('attachments are shown at the gate and in history, and none runs or fetches', async ({ box, model, launch }) => {
  const app = await launch();
  const { page, electron } = app;
  const beacon = `${model.url}/v1/messages`;
  await electron.evaluate(({ session, shell }) => {
    globalThis.asked = [];
    session.defaultSession.webRequest.onSendHeaders({ urls: ['http://*/*'] }, ({ url }) => asked.push(url));
    shell.showItemInFolder = (file) => void (globalThis.revealed = file);
  });
  const diagram = `flowchart LR\n  A["<img src=x onerror=alert(1)>"] --> B[Approve]\n  click A "${beacon}"`;
  const files = {
    'shots/log in_é.png': png(),
    'logo.svg': svg(`<script>alert(1)</script><image href="${beacon}" width="0" height="0"/>`),
    'report.pdf': pdf('First page', 'Second page'),
    'run.webm': await film(page, 'video/webm'),
    'flow.mmd': 'sequenceDiagram\n  Agent->>Operator: gate',
    'page.html': '<script>alert(1)</script>',
  };
  for (const [name, content] of Object.entries(files)) box.write(path.join(box.work, name), content);
  page.on('dialog', () => app.pageErrors.push('A script ran.'));
  await box.start('A');
  const attach = Object.keys(files)
    .slice(1)
    .flatMap((name) => ['--attach', name]);
  const work = `![The form](shots/log%20in_é.png) ![Gone](gone.png)\n\n\`\`\`mermaid\n${diagram}\n\`\`\`\n\n\`\`\`mermaid\nnonsense\n\`\`\``;
  const run = await box.gate('A', work, ...attach);
  fs.rmSync(path.join(box.work, 'shots'), { recursive: true });

  await expect(app.card('A')).toContainText('6 attachments');
  await app.select('A');
  await widthOf(app.pane().getByRole('img', { name: 'The form' })).toBe(320);
  await widthOf(app.pane().getByRole('img', { name: 'Diagram' })).toBeGreaterThan(300);
  await expect(app.pane()).toContainText(/Gone.*not shown: it does not exist.*is not drawn.*nonsense/s);

  await page.getByRole('tab', { name: 'Files' }).click();
  const figure = (name) => page.getByRole('figure', { name }).last();
  await widthOf(figure('logo.svg').getByRole('img')).toBe(320);
  await expect(figure('report.pdf')).toContainText('First page');
  await app.click('Next page');
  await expect(figure('report.pdf')).toContainText('Second page');
  await widthOf(figure('run.webm').locator('video')).toBe(320);
  await figure('page.html').getByRole('button', { name: 'Show in folder' }).click();
  await widthOf(figure('flow.mmd').getByRole('img')).toBeGreaterThan(100);
  const revealed = await electron.evaluate(() => globalThis.revealed);
  expect([path.basename(revealed), fs.readFileSync(revealed, 'utf8')]).toEqual(['page.html', files['page.html']]);
  await expect(page.locator('main :is(script, iframe, object, embed, foreignObject)')).toHaveCount(0);

  expect(await page.evaluate(() => document.documentElement.scrollHeight - innerHeight)).toBe(0);

  await app.approve('A');
  expect((await run.done).json.action).toBe('advance');
  const copies = box.file('private/attachments');
  const logo = fs.readdirSync(copies, { recursive: true }).find((name) => name.endsWith('logo.svg'));
  fs.writeFileSync(path.join(copies, logo), svg('', 'pink'));
  await page.getByText('History', { exact: true }).click();
  await page
    .getByRole('button', { name: /Drafting/ })
    .first()
    .click();
  await widthOf(page.getByRole('img', { name: 'The form' })).toBe(320);
  await expect(figure('logo.svg')).toContainText('its copy has changed');
  expect(await electron.evaluate(() => globalThis.asked)).toEqual([]);
});

test('an output reads as it was written, and a passage of it takes a comment', async ({ box, launch }) => {
  const lines = [
    'Retry 3~5 times, 10~20 s apart. Edit pkg/__init__.py next.',
    'Regards,\nThe team\n--\nsafe\u202Eexe.txt 👩‍💻',
  ];
  const source = stageText(
    `${lines.join('\n\n')}\n\n3. Third\n7. **Seventh** [docs](https://example.org/a)\n   - inner\n\n- [x] done\n\n\`\`\`js\nlet a = 1;\n\`\`\``,
  );
  box.seed([waitingRow('A'), waitingRow('B', { output_ref: 'state/outputs/b.png' })], ({ agent_id }) =>
    agent_id === 'A' ? source : png(),
  );
  const app = await launch();
  const { page } = app;
  await app.select('B');
  await widthOf(app.pane().getByRole('img', { name: 'b.png' })).toBe(320);
  await app.select('A');
  const paragraphs = app.pane().locator('.passage-text p');
  await expect(paragraphs.first()).toHaveText(lines[0]);
  expect(await paragraphs.nth(1).innerText()).toBe(lines[1].replace('\u202E', '‹U+202E›'));
  await expect(app.pane().locator('ol > li').nth(1)).toHaveAttribute('value', '7');

  const keys = async (...names) => {
    for (const name of names) await page.keyboard.press(name);
  };
  await keys('o', 'c', 'ArrowDown', 'Enter');
  await page.keyboard.type('Which package?');
  await keys('Control+Enter', 'ArrowUp', 'ArrowRight', 'ArrowRight', 'Shift+ArrowRight', 'Shift+ArrowRight', 'Enter');
  await page.keyboard.type('Too many');
  await keys('Escape');
  await paragraphs.nth(1).dblclick({ position: { x: 10, y: 8 } });
  await app.click('Comment');
  await page.keyboard.type('Warmer');
  await app.click('Save comment');
  const comments = app.pane().getByRole('list', { name: 'Comments on the output' }).getByRole('listitem');
  await expect(comments).toHaveText([
    /backEdit pkg\/__init__.py next.Which package\?/,
    /back3~5Too many/,
    /backRegardsWarmer/,
  ]);
  await comments.nth(1).getByRole('button', { name: 'Delete' }).click();
  await expect(comments).toHaveCount(2);
  expect(box.queue()).toEqual([]);

  await app.click('Source');
  expect(await app.pane().locator('.passage-text').textContent()).toBe(source.replace('\u202E', '‹U+202E›'));
});
