// A key or a click answers the gate in the pane, and nothing else.
import fs from 'node:fs';
import * as fc from 'fast-check';
import { keyOf } from '../shared/names';
import { expect, test } from '../testing/fixtures';
import { makeRepository, writeFiles } from '../testing/mission';
import { held } from '../testing/model';
import { range, row, sleep, waitingRow } from '../testing/sandbox';

const ARMED_MS = 700;
const IDS = ['ALPHA', 'BRAVO', 'CHARLIE'];

async function openGates(box, ids) {
  for (const id of ids) {
    await box.start(id, 3);
    await box.gate(id);
  }
}

/** The action of each decision that is on disk, by agent. */
const decisions = (box, ids = IDS) =>
  Object.fromEntries(
    ids.flatMap((id) =>
      fs
        .readdirSync(box.file('private/decisions', keyOf(id)))
        .filter((name) => name.endsWith('.json') && name !== 'advice.json')
        .map((name) => [id, JSON.parse(box.read('private/decisions', keyOf(id), name)).action]),
    ),
  );

async function ready(app, id) {
  await expect(app.pane()).toContainText(`Work of ${id}`);
  await sleep(ARMED_MS);
}

test('Tab, a search, a dialog and a double click never answer another gate', async ({ box, model, launch }) => {
  box.withKey();
  await openGates(box, IDS);
  const app = await launch();
  const { keyboard } = app.page;
  const note = app.pane().getByRole('textbox');

  await test.step('the focus is what a chord answers', async () => {
    await app.card('ALPHA').getByRole('button').last().focus();
    await keyboard.press('Tab');
    await ready(app, 'BRAVO');
    await keyboard.press('ControlOrMeta+Enter');
    await expect.poll(() => decisions(box)).toEqual({ BRAVO: 'advance' });
  });

  await test.step('a search takes the pane along, and a chord in its box answers nothing', async () => {
    await app.select('ALPHA');
    await app.page.getByLabel('Search agents').fill('charlie');
    await ready(app, 'CHARLIE');
    await keyboard.press('ControlOrMeta+Enter');
    await app.page.getByLabel('Search agents').fill('');
  });

  await test.step('a second Ctrl+Enter after the research dialog, however late', async () => {
    model.replies.push(held().reply);
    await app.press('CHARLIE', 'Research more');
    await app.page.getByLabel('Question for the researcher').fill('Is it so?');
    await keyboard.press('ControlOrMeta+Enter');
    await keyboard.press('ControlOrMeta+Enter');
    await sleep(ARMED_MS);
    await keyboard.press('ControlOrMeta+Enter');
    await expect(app.pane()).toContainText('Research is running');
    expect(decisions(box)).toEqual({ BRAVO: 'advance' });
  });

  await test.step('a double click on Proceed opens nothing', async () => {
    await app.pane().getByRole('button', { name: 'Proceed' }).dblclick({ delay: 120 });
    await expect.poll(() => decisions(box)).toEqual({ BRAVO: 'advance', CHARLIE: 'advance' });
    await expect(app.page.getByRole('dialog')).toHaveCount(0);
  });

  await test.step('with the filter on, keys after a decision go into no note; a Russian layout works', async () => {
    await app.click('Needs you');
    await ready(app, 'ALPHA');
    const session = await app.page.context().newCDPSession(app.page);
    const russian = (key, code, modifiers = 0) =>
      session.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key, code, modifiers });
    await russian('т', 'KeyN');
    await expect(note).toBeFocused();
    await keyboard.type('Shorter');
    await russian('и', 'KeyB', process.platform === 'darwin' ? 4 : 2);
    await expect.poll(() => decisions(box).ALPHA).toBe('redo');
    await keyboard.press('Escape');
    await keyboard.type('jkw');
    await app.click('All');
    await app.select('ALPHA');
    await expect(app.pane()).toContainText('Task of ALPHA');
    expect(await note.evaluateAll((boxes) => boxes.map(({ value }) => value).join(''))).toBe('');
  });
});

test('on macOS, Ctrl with a letter is left to the note', async ({ box, model, launch }) => {
  box.withKey();
  await openGates(box, ['ALPHA']);
  const app = await launch();
  await app.electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.setUserAgent('Macintosh'),
  );
  await app.page.reload();
  await ready(app, 'ALPHA');
  await app.pane().getByRole('textbox').fill('Half a thought');
  for (const key of ['Control+b', 'Control+e', 'Control+Enter']) await app.page.keyboard.press(key);
  await sleep(300);
  expect([decisions(box, ['ALPHA']), model.requests]).toEqual([{}, []]);
  await app.page.keyboard.press('Meta+b');
  await expect.poll(() => decisions(box, ['ALPHA'])).toEqual({ ALPHA: 'redo' });
});

test("a card's Proceed first opens code that has not been in the pane", async ({ box, launch }) => {
  makeRepository(box);
  await openGates(box, ['ALPHA']);
  await box.start('BRAVO');
  writeFiles(box, box.work, { 'a.js': 'unseen();\n' });
  await box.gate('BRAVO');
  const app = await launch();
  await ready(app, 'ALPHA');
  await app.card('BRAVO').getByRole('button', { name: 'Proceed…' }).click({ delay: 400 });
  await expect(app.pane()).toContainText('unseen();');
  expect(decisions(box, ['BRAVO'])).toEqual({});
  await app.press('BRAVO', /^Proceed$/);
  await expect.poll(() => decisions(box, ['BRAVO'])).toEqual({ BRAVO: 'advance' });
});

test('the palette, the divider, and finished agents', async ({ box, launch }) => {
  box.seed([
    ...range(10).map((at) => row(`DONE-${at}`, { status: 'complete' })),
    ...range(10).map((at) => row(`BUSY-${at}`)),
    waitingRow('LAST'),
  ]);
  const app = await launch();
  const { page } = app;
  await expect(page.getByRole('article').first()).toHaveAccessibleName('LAST');
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox').fill('done-7');
  await page.keyboard.press('Enter');
  await expect(app.card('DONE-7')).toBeFocused();
  await expect(app.card('DONE-6')).toHaveCount(0);

  const width = async () => (await app.pane().boundingBox()).width;
  const before = await width();
  await page.getByRole('separator').hover();
  await page.mouse.down();
  await page.mouse.move(326, 300);
  await page.mouse.up();
  await expect.poll(width).toBe(before + 100);
  await page.keyboard.press('z');
  await expect.poll(width).toBe(await page.evaluate(() => innerWidth));
  await app.click('Use the whole width');

  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox').fill('clear');
  await page.keyboard.press('Enter');
  await app.click('Clear');
  await expect.poll(() => box.rows().length).toBe(11);
});

test('a seeded walk of keys and clicks answers only the gate in the pane', async ({ box, launch }) => {
  test.slow();
  const ids = range(8).map((at) => `AGENT-${at}`);
  await openGates(box, ids);
  const app = await launch();
  const { page } = app;
  const keys =
    'Tab Tab Tab Shift+Tab j k w n o h l z / Escape Escape Enter Space x 3 1 1 ? Backspace ControlOrMeta+k ControlOrMeta+b ControlOrMeta+Shift+e ControlOrMeta+Enter ControlOrMeta+Enter';
  const step = fc.oneof(
    { weight: 12, arbitrary: fc.record({ key: fc.constantFrom(...keys.split(' ')) }) },
    {
      weight: 3,
      arbitrary: fc.record({
        x: fc.integer({ min: 10, max: 400 }),
        y: fc.integer({ min: 50, max: 790 }),
        clickCount: fc.constantFrom(1, 1, 2),
      }),
    },
    {
      weight: 1,
      arbitrary: fc.record({
        x: fc.integer({ min: 440, max: 1260 }),
        y: fc.constant(776),
        clickCount: fc.constantFrom(1, 2),
      }),
    },
    { weight: 1, arbitrary: fc.constant({ pause: ARMED_MS }) },
  );
  // Each answer as the main process gets it, and what the pane had on screen at the key or click that caused it.
  await page.evaluate(() => {
    const note = () => {
      const head = document.querySelector('.work-head p');
      globalThis.inPane = head?.checkVisibility() ? head.textContent.split(' ')[0] : null;
    };
    for (const type of ['keydown', 'click']) addEventListener(type, note, { capture: true });
  });
  let known = {};
  for (const [at, each] of (await fc.sample(step, { seed: 16, numRuns: 250 })).entries()) {
    if (each.pause) await sleep(each.pause);
    else await (each.key ? page.keyboard.press(each.key) : page.mouse.click(each.x, each.y, each));
    // Commands are served in order, so any answer is on disk by the time that this one returns.
    const inPane = await page.evaluate(async () => {
      const shown = globalThis.inPane;
      await new Promise(requestAnimationFrame);
      await globalThis.agenticos.listOutputs({ agentId: '' });
      return shown;
    });
    const now = decisions(box, ids);
    const answered = Object.keys(now).filter((id) => !(id in known));
    if (answered.length) expect(answered, `step ${at}: ${JSON.stringify(each)}`).toEqual([inPane]);
    known = now;
  }
  expect(Object.keys(known).length).toBeGreaterThanOrEqual(2);
});
