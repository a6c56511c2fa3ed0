import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { expect, test } from '../testing/fixtures';
import { launchMission, oneGate } from '../testing/mission';
import { row, sleep, stageText, until, waitingRow } from '../testing/sandbox';
import { seedAgents } from '../testing/scene';

const AXE = fs.readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const overflows = (page) =>
  page.evaluate(() =>
    [document.documentElement, ...document.querySelectorAll('.card, .card .buttons, .pane-body, .card-list, .top')]
      .filter((each) => each.scrollWidth > each.clientWidth + 1)
      .map((each) => each.className),
  );

test('six waiting agents show all their buttons at 1280x800, beside the pane', async ({ box, launch }) => {
  seedAgents(box);
  const app = await launch();
  await app.native('setSize', 1280, 800);
  const buttons = app.page.getByRole('article').getByRole('button');
  await expect(buttons).toHaveCount(18);
  for (const button of await buttons.all()) await expect(button).toBeInViewport({ ratio: 1 });
  await expect(app.pane()).toBeInViewport({ ratio: 0.99 });
  await expect(app.pane().getByRole('cell', { name: '401' })).toBeVisible();
  await expect(app.pane().locator('.hljs-keyword').first()).toHaveText('export');
  await app.page.getByRole('tab', { name: 'Earlier' }).click();
  await expect(app.pane()).toContainText('A bookmark has an id');
});

test('it works at 800x600 and at 200% zoom, with long and non-Latin text', async ({ box, launch }) => {
  const long = { task: 'مراجعة 日本語のタスク '.repeat(300), stage_label: 'W'.repeat(500), total_stages: 40 };
  box.seed(
    [waitingRow('Агент-01', { ...long, output_ref: 'state/outputs/a.md' }), waitingRow('A'.repeat(64), long)],
    () => stageText('x'.repeat(3000)),
  );
  const app = await launch();
  await app.native('setSize', 800, 600);
  await expect(app.pane()).toContainText('xxx');
  await expect.poll(() => overflows(app.page)).toEqual([]);
  await app.native('setSize', 1280, 800);
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].webContents.setZoomFactor(2));
  await expect(app.pane()).toBeHidden();
  await app.card('Агент-01').press('Enter');
  await expect(app.pane().getByRole('button', { name: 'Proceed' })).toBeInViewport();
  expect(await overflows(app.page)).toEqual([]);
  await app.pane().getByRole('button', { name: '← Agents' }).press('Enter');
  await expect(app.card('Агент-01')).toBeVisible();
});

test('1,000 agents can be scrolled, searched and filtered', async ({ box, launch }) => {
  const rows = Array.from({ length: 1000 }, (_, at) =>
    row(`AGENT-${at}`, { domain: at === 500 ? 'game-dev' : 'general' }),
  );
  box.write(
    'agents.json',
    rows.with(999, waitingRow('AGENT-999')).with(7, row('AGENT-7', { status: 'error', error_msg: 'Boom' })),
  );
  const app = await launch();
  const cards = app.page.getByRole('article');
  await expect(app.page.getByRole('banner')).toContainText('1 needs you1 failed998 working');
  expect(await cards.count()).toBeLessThan(30);
  await app.page.keyboard.press('w');
  await expect(app.card('AGENT-999')).toBeInViewport();
  await app.page.getByRole('region', { name: 'Agents' }).evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await expect(app.card('AGENT-998')).toBeVisible();
  await app.click('Needs you');
  await expect(cards).toHaveCount(2);
  await expect(app.card('AGENT-999')).toBeInViewport();
  await expect(app.card('AGENT-7')).toContainText('Boom');
  await app.click('All');
  await app.page.getByLabel('Search agents').fill('game-dev');
  await expect(cards).toHaveText([/AGENT-500/]);
  await app.page.getByLabel('Search agents').fill('task agent-123');
  await expect(cards).toHaveText([/AGENT-123/]);
});

test('the keyboard alone clears six gates, and no stray key approves', async ({ box, launch }) => {
  const gates = [];
  for (const number of [1, 2, 3, 4, 5, 6]) {
    await box.start(`AGENT-0${number}`);
    gates.push(await box.gate(`AGENT-0${number}`));
  }
  const app = await launch();
  const { keyboard } = app.page;
  await expect(app.page.getByRole('article')).toHaveCount(6);
  await keyboard.press('?');
  await expect(app.page.getByRole('dialog', { name: 'Keyboard' })).toContainText('waited longest');
  await keyboard.press('Escape');
  await keyboard.press('w');
  for (const key of ['Enter', 'Space', 'p', 'y', 'a', 'j', 'k', 'Shift+Enter', 'o', 'Enter', 'Escape'])
    await keyboard.press(key);
  await sleep(300);
  expect(gates.map(({ code }) => code)).toEqual(Array(6).fill(undefined));

  for (const [at, gate] of gates.entries()) {
    await expect(app.page.getByRole('banner')).toContainText(`${6 - at} need`);
    await keyboard.press('w');
    await expect(app.card(`AGENT-0${at + 1}`)).toBeFocused();
    await expect(app.pane().getByRole('button', { name: 'Proceed' })).toBeEnabled();
    await keyboard.press('n');
    await keyboard.type(`Note ${at}`);
    await keyboard.press(at === 2 ? 'ControlOrMeta+b' : 'ControlOrMeta+Enter');
    expect((await gate.done).json).toMatchObject({ action: at === 2 ? 'redo' : 'advance', note: `Note ${at}` });
    await keyboard.press('Escape');
  }
});

test('a draft and the focus survive a new gate and hiding the window', async ({ box, launch }) => {
  const rows = seedAgents(box, 1);
  const app = await launch();
  const note = app.page.getByLabel('Note');
  await note.pressSequentially('Half a');
  box.seed([...rows, waitingRow('AGENT-07')]);
  await expect(app.page.getByRole('banner')).toContainText('2 need you');
  await app.page.keyboard.type(' thought\n');
  await expect(note).toBeFocused();
  await app.native('close');
  await app.native('show');
  await app.select('AGENT-02');
  await app.select('AGENT-01');
  await expect(note).toHaveValue('Half a thought\n');
  expect(box.queue()).toEqual([]);
});

test('a sub-agent goes under its parent, but nothing slides under the pointer', async ({ box, launch }) => {
  const rows = seedAgents(box, 0);
  const app = await launch();
  await app.card('AGENT-02').hover();
  const before = await app.card('AGENT-02').boundingBox();
  box.write('agents.json', [row('HELPER', { spawned_by: 'AGENT-01' }), ...rows.toReversed()]);
  await expect(app.card('HELPER')).toBeAttached();
  expect(await app.card('AGENT-02').boundingBox()).toEqual(before);
  await app.page.getByRole('banner').hover();
  await expect.poll(async () => (await app.card('HELPER').boundingBox()).y).toBe(before.y);
});

test('a card that grows above the pointer is whole, and moves nothing under it', async ({ box, launch }) => {
  box.seed([row('A'), row('B')]);
  const app = await launch();
  await app.card('B').hover();
  const before = await app.card('B').boundingBox();
  box.seed([waitingRow('A'), row('B')]);
  await expect(app.card('A').getByRole('button', { name: 'Proceed' })).toBeInViewport({ ratio: 1 });
  await expect.poll(() => app.card('B').boundingBox()).toEqual(before);
  await app.press('A', 'Proceed');
  await expect.poll(box.queue).toMatchObject([{ agent_id: 'A' }]);
  await app.page.getByRole('banner').hover();
  await expect(app.card('A')).toBeInViewport({ ratio: 1 });
});

test('Proceed anyway, Stop, and a review with a focus and another file', async ({ box, model, launch }) => {
  box.withKey();
  await box.start('AGENT-01', 3);
  box.write('outputs/spec.md', 'The agreed spec');
  const first = await box.gate('AGENT-01');
  const app = await launch();
  model.replies.push({ verdict: 'REJECT' });
  await app.click('Focus a review…');
  await app.page.getByLabel('Focus for the reviewer').fill('Only the error paths');
  await app.page.getByLabel('Another output file').selectOption('spec.md');
  await app.click('Start review');
  await app.approve('AGENT-01', { name: 'Proceed anyway' });
  expect((await first.done).json).toMatchObject({ action: 'advance', verdict: 'REJECT', stage: 2 });
  expect(model.requests[0].raw).toMatch(/Work of AGENT-01.*The agreed spec.*Only the error paths/);

  const second = await box.gate('AGENT-01');
  await expect(app.card('AGENT-01')).toContainText('needs you');
  await app.page.getByLabel('Note').fill('Wrong branch');
  await app.click('Stop…');
  await app.click('Stop agent');
  expect((await second.done).json).toMatchObject({ action: 'stop', note: 'Wrong branch' });
  expect((await box.start('AGENT-01', 3)).error).toContain('The operator stopped AGENT-01');
  await app.press('AGENT-01', 'Dismiss');
  await expect.poll(() => box.start('AGENT-01', 3)).toMatchObject({ stage: 1 });
});

test('history keeps each gate through Dismiss and a restart, and searches and exports it', async ({
  box,
  model,
  launch,
}) => {
  box.withKey();
  await box.start('AGENT-01', 1);
  const first = await box.gate('AGENT-01', 'The quokka draft\n\n```\n<img src=x>');
  let app = await launch();
  model.replies.push({ verdict: 'REVISE', notes: ['Missing wombat.'] });
  await app.press('AGENT-01', 'Review by agent');
  await app.page.getByLabel('Note').fill('Add the numbat too');
  await app.press('AGENT-01', 'Redo stage');
  await first.done;
  const second = await box.gate('AGENT-01', 'The final draft');
  await app.press('AGENT-01', /^Proceed$/);
  await second.done;
  await app.press('AGENT-01', 'Dismiss');
  await app.quit();
  fs.appendFileSync(box.file('private/history/events.jsonl'), '{"version":1,"type":"ga');

  app = await launch();
  const gates = app.page.getByRole('region', { name: 'Gates' }).getByRole('listitem');
  await app.click('History');
  await expect(gates).toHaveText([/Proceed/, /REVISE.*Redo/]);
  await expect(app.page.getByRole('alert')).toContainText('Skipped 1 damaged line');
  await expect(
    app.page.getByRole('img', { name: /AGENT-01: .* working, .* waiting for you, .* in review/ }),
  ).toBeVisible();
  await app.click('Messages');
  await expect(gates).toHaveCount(0);
  await app.click('Show everything');
  await app.page.getByLabel('Search history').fill(`proceed ${new Date().getFullYear()}`);
  await expect(gates).toHaveText([/Proceed/]);
  await app.page.getByLabel('Search history').fill('NUMBAT wombat');
  await expect(gates).toHaveCount(1);
  await gates.click();
  await expect(app.pane()).toContainText(/Redo after \d+ s; received by the agent.*numbat.*Missing wombat.*quokka/s);
  await app.page.getByLabel('Search history').fill('quokka');
  await expect(gates).toHaveCount(0);
  await app.page.getByLabel('Also search the outputs').check();
  await expect(gates).toHaveCount(1);

  await app.page.getByLabel('Search history').fill('');
  const exported = async (label) => {
    const file = path.join(box.dir, label);
    await app.answerDialog('showSaveDialog', { filePath: file });
    await app.click(`Export ${label}`);
    return until(() => fs.readFileSync(file, 'utf8'));
  };
  expect(JSON.parse(await exported('JSON'))).toMatchObject([
    { action: 'advance', outcome: 'received' },
    { note: 'Add the numbat too', content: { text: expect.stringContaining('quokka') } },
  ]);
  expect(await exported('Markdown')).toMatch(/stage 1: Redo.*````markdown\n.*<img src=x>.*\n````\n/s);
});

test('settings are validated, saved and take effect; a damaged file is kept aside', async ({ box, launch }) => {
  delete box.env.AGENTICOS_STATE_DIR;
  seedAgents(box);
  const file = box.settings('{ "theme": "dark", oops');
  const app = await launch();
  const { page } = app;
  await expect(page.getByRole('alert')).toContainText('settings.json: it is not valid JSON');
  await app.click('Settings');
  await page.getByLabel('Context window').fill('5');
  await app.click('Save settings');
  await expect(page.getByText('Context window must be at least 10000.')).toBeVisible();
  await page.getByLabel('Context window').fill('150000');
  await page.getByLabel('Theme').selectOption('dark');
  await page.getByLabel('State folder').fill(box.state);
  await page.getByLabel('Quiet threshold').fill('0.01');
  if (process.platform === 'linux') await page.getByLabel('Start at login').check();
  await app.click('Save settings');
  await expect(page.getByRole('banner')).toContainText('6 need you');
  await expect(page.locator('html')).toHaveCSS('background-color', 'rgb(22, 33, 47)');
  expect(JSON.parse(fs.readFileSync(file, 'utf8'))).toMatchObject({ version: 1, contextWindow: 150_000 });
  const aside = fs.readdirSync(path.dirname(file)).find((name) => name.startsWith('settings-damaged'));
  expect(fs.readFileSync(path.join(path.dirname(file), aside), 'utf8')).toContain('oops');
  expect((await box.verb(['status'])).state_dir).toBe(box.state);
  if (process.platform === 'linux')
    expect(fs.readFileSync(path.join(box.home, '.config/autostart/agenticos.desktop'), 'utf8')).toContain('"--hidden"');

  await box.start('SLOW');
  await app.click('Agents');
  await expect(app.card('SLOW')).toContainText('quiet for');
});

test('a gate limit fails the gate of either kind of agent, and never approves it', async ({ box, launch }) => {
  box.settings({ gateLimitMinutes: 0.02 });
  box.seed([waitingRow('AGENT-01', { extra: 'kept' })]);
  await box.start('AGENT-02');
  const gate = await box.gate('AGENT-02');
  const app = await launch();
  expect((await gate.done).json).toMatchObject({ action: 'stop', stage: 1 });
  for (const id of ['AGENT-01', 'AGENT-02']) await expect(app.card(id)).toContainText('ApprovalTimeout');
  expect([box.row('AGENT-01').extra, box.queue()]).toEqual(['kept', []]);
  expect((await box.start('AGENT-02')).message).toContain('still not approved');
  expect((await box.verb(['stage', 'AGENT-02', '--output', '-'], { input: 'x' })).error).toContain(
    "needs the operator's approval",
  );
});

test('huge and awkward outputs open, and the window stays usable', async ({ box, launch }) => {
  const texts = [
    'A **long** paragraph of `text`.\n\n'.repeat(300_000),
    '> '.repeat(5000) + '['.repeat(500_000),
    `| a | b |\n| - | - |\n${'| 1 | 2 |\n'.repeat(100_000)}`,
  ];
  box.seed(
    texts.map((_, at) => waitingRow(`AGENT-${at}`)),
    ({ agent_id }) => stageText(texts[agent_id.at(-1)]),
  );
  const app = await launch();
  for (const at of [1, 2, 0]) {
    await app.select(`AGENT-${at}`);
    await expect(app.pane()).toContainText('More follows');
    expect(await app.pane().locator('*').count()).toBeLessThan(10_000);
  }
  const before = await app.pane().locator('p').count();
  await app.pane().getByText('More follows').scrollIntoViewIfNeeded();
  await expect.poll(() => app.pane().locator('p').count()).toBeGreaterThan(before);
});

test('no part of an output is out of sight, and a sparse table is not padded', async ({ box, launch }) => {
  const text = [
    'It is safe[^1], see [the RFC][rfc] and [this](https://example.org "A title").',
    '| Command | Effect |\n| - | - |\n| `ls | xargs rm` | Deletes everything |',
    '```sh as root\nls\n```',
    `${'|h'.repeat(400)}\n${'|-'.repeat(400)}\n${'x\n'.repeat(1100)}`,
    'Filler. '.repeat(600),
    '[^1]: It drops a table.\n\n[rfc]: https://example.org/rfc',
  ];
  box.seed([waitingRow('AGENT-01')], () => stageText(text.join('\n\n')));
  const app = await launch();
  await expect(app.pane()).toContainText(/safe\[\^1\].*A title.*Deletes everything.*as root/s);
  await expect(async () => {
    await app.page.locator('#output').evaluate((pane) => pane.scrollTo(0, pane.scrollHeight));
    expect(await app.pane().textContent()).toMatch(/It drops a table.*example.org\/rfc/s);
  }).toPass();
  await expect(app.pane().locator('td')).toHaveCount(2);
});

test('the demo runs with no key, invents no verdict, and leaves the real folder alone', async ({ box, launch }) => {
  const app = await launch();
  await app.click('Run the demo');
  await expect(app.card('DEMO-03')).toContainText(/demo.*Waiting for DEMO-01 stage 2/);
  await app.press('DEMO-02', 'Review by agent');
  await expect(app.card('DEMO-02')).toContainText('Review failed: No API key or Claude Code login is set up');
  for (const id of ['DEMO-01', 'DEMO-02', 'DEMO-03', 'DEMO-01']) await app.approve(id);
  await app.press('DEMO-04', 'Redo stage');
  await expect(app.card('DEMO-04')).toContainText(/needs you.*starts at exactly/);
  await app.approve('DEMO-04');
  await expect(app.page.getByRole('banner')).toContainText('4 done');
  await app.click('End demo');
  await expect(app.page.getByText('No agents yet')).toBeVisible();
  expect([box.rows(), fs.readdirSync(box.file('outputs'))]).toEqual([[], []]);

  await box.verb(['demo', '--user-data-dir', path.join(box.home, 'user data')]);
  await expect(app.card('DEMO-01')).toContainText('needs you');
  await app.quit();
});

for (const theme of ['dark', 'light']) {
  test(`axe finds no violation on any view in the ${theme} theme`, async ({ box, model, launch }) => {
    box.withKey();
    box.settings({ theme });
    const app = await launch();
    const check = async (ready) => {
      await app.page.getByText(ready).first().waitFor();
      await sleep(700);
      await app.page.evaluate(AXE);
      const { violations } = await app.page.evaluate(() => globalThis.axe.run());
      expect(
        violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html.slice(0, 120))}`),
        String(ready),
      ).toEqual([]);
    };
    await check('No agents yet');
    const rows = seedAgents(box, 4);
    box.write('agents.json', [
      ...rows,
      row('AGENT-07', { status: 'error', error_msg: 'Boom' }),
      row('AGENT-08', { status: 'complete', spawned_by: 'AGENT-02' }),
      { agent_id: 'BAD' },
    ]);
    model.replies.push({ verdict: 'REVISE' });
    await app.press('AGENT-01', 'Review by agent');
    await check('Notes behind');
    await app.press('AGENT-02', 'Research more');
    await check('Question for');
    await app.click('Cancel');
    await app.click('Keyboard shortcuts');
    await check('waited longest');
    await app.page.keyboard.press('Escape');
    await app.click('History');
    await check('Where the time went');
    await app.page.getByRole('button', { name: /AGENT-01/ }).click();
    await check('for your decision');
    await app.click('Settings');
    await check('Reviewer model');
    await launchMission(
      app,
      box,
      { name: 'Plan', agents: [oneGate('A'), oneGate('B', { after: ['A'] })] },
      { ownTerminals: true },
    );
    await app.page.getByRole('button', { name: 'Activity' }).first().click();
    await check('blocked by A');
    await app.click('New mission');
    await app.click('Launch…');
    await check('name is missing');
  });
}
