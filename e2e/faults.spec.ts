import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '../testing/fixtures';
import { ROOT, row, sleep, until, waitingRow } from '../testing/sandbox';

/** Makes an fs call in the main process fail with a system error, `times` times or until it is mended. */
const breakFs = (app, method, code, times = 1e9) =>
  app.electron.evaluate(
    (_electron, fault) => {
      const nodeFs = process.getBuiltinModule('fs');
      const real = nodeFs[fault.method];
      globalThis.mend = () => void (nodeFs[fault.method] = real);
      nodeFs[fault.method] = (...args) => {
        if (fault.times-- > 0) throw Object.assign(new Error(fault.code), { code: fault.code });
        return real(...args);
      };
    },
    { method, code, times },
  );

for (const [method, code, cause] of [
  ['writeFileSync', 'ENOSPC', 'the disk is full'],
  ['writeFileSync', 'EROFS', 'the folder is read-only'],
  ['renameSync', 'EPERM', 'another program holds it open'],
  ['renameSync', 'EBUSY', 'another program holds it open'],
]) {
  test(`${code}: the click is refused with its cause, nothing is sent, and it works again afterwards`, async ({
    box,
    launch,
  }) => {
    box.seed([waitingRow('AGENT-01')]);
    const app = await launch();
    await until(() => box.exists('private/supervisor.json'));
    await breakFs(app, method, code);
    await app.press('AGENT-01', 'Proceed');
    await expect(app.page.getByRole('alert').first()).toContainText(cause);
    await expect(app.card('AGENT-01')).toContainText('needs you');
    expect(box.queue()).toEqual([]);
    await app.electron.evaluate(() => globalThis.mend());
    if (method === 'renameSync') await breakFs(app, method, code, 3);
    await app.press('AGENT-01', 'Proceed');
    await expect.poll(box.queue).toHaveLength(1);
  });
}

test('a saved decision whose queue write fails is shown, and is delivered once it can be', async ({ box, launch }) => {
  box.seed([waitingRow('AGENT-01')]);
  const app = await launch();
  await until(() => box.exists('private/supervisor.json'));
  fs.rmSync(box.file('approval_queue.json'));
  fs.mkdirSync(box.file('approval_queue.json'));
  await app.press('AGENT-01', 'Proceed');
  await expect(app.page.getByRole('alert')).toContainText('approval_queue.json');
  fs.rmdirSync(box.file('approval_queue.json'));
  await expect.poll(() => box.exists('approval_queue.json') && box.queue()).toHaveLength(1);
  await expect(app.page.getByRole('alert')).toHaveCount(0);
});

test('a bad row is named and survives our writes; a cut file keeps the last view until it is repaired', async ({
  box,
  launch,
}) => {
  const bad = { agent_id: 'AGENT-03', status: 'thinking' };
  box.seed([waitingRow('AGENT-01', { mine: [1] }), row('AGENT-02', { status: 'complete' })]);
  box.write('agents.json', [...box.rows(), bad]);
  box.write('agents.json.lock', '');
  const app = await launch();
  await expect(app.page.getByRole('alert')).toContainText(/AGENT-03 .* task is missing.* status is "thinking"/);
  await app.press('AGENT-02', 'Dismiss');
  await expect.poll(box.rows).toEqual([waitingRow('AGENT-01', { mine: [1] }), bad]);

  const cut = box.read('agents.json').slice(0, 200);
  box.write('agents.json', cut);
  await expect(app.page.getByRole('alert')).toContainText('agents.json cannot be read: it is not valid JSON');
  await expect(app.card('AGENT-01')).toContainText('needs you');
  await app.click('Repair');
  await expect(app.page.getByRole('alert')).toContainText(/was rebuilt.*Its text is in .*corrupt-agents.json/);
  await app.click('Clear');
  await expect(app.page.getByRole('alert')).toHaveCount(0);
  expect(box.rows()).toEqual([waitingRow('AGENT-01')]);
  expect(fs.readdirSync(box.file('private/damaged')).map((name) => box.read('private/damaged', name))).toEqual([cut]);
});

test("a row that another agent's write cannot read is not lost from sight, even with the app closed", async ({
  box,
  launch,
}) => {
  box.write('agents.json', JSON.stringify([waitingRow('AGENT-01')]).replace(',"stage":', ' "stage":'));
  await box.start('AGENT-02');
  const app = await launch();
  await expect(app.page.getByRole('alert')).toContainText([/was rebuilt/, /AGENT-01 .* was not valid JSON/]);
  expect(box.row('AGENT-01').unreadable).toContain('waiting_approval');
});

test('a deleted state folder is made again, keeps its cards, and is watched again', async ({ box, launch }) => {
  box.seed([waitingRow('AGENT-01')]);
  const app = await launch();
  await until(() => box.exists('private/supervisor.json'));
  // In one turn of the app's own process, so that it sees no half-deleted folder. Windows would refuse a rename.
  await app.electron.evaluate(
    (_electron, dir) => process.getBuiltinModule('fs').rmSync(dir, { recursive: true, maxRetries: 10 }),
    box.state,
  );
  await expect(app.page.getByText('agents.json cannot be read: it is missing')).toBeVisible();
  await expect(app.card('AGENT-01')).toContainText(/needs you.*does not exist/);
  await until(() => box.exists('private/app.json'));
  await app.click('Repair');
  await until(() => box.row('AGENT-01'));
  await box.start('AGENT-02');
  const gate = await box.gate('AGENT-02');
  await app.press('AGENT-02', 'Proceed');
  expect((await gate.done).json.action).toBe('advance');
});

test('a folder that gives no file events still works, on both sides', async ({ box, launch }) => {
  const preload = path.join(ROOT, 'testing/no-file-events.cjs');
  box.env.NODE_OPTIONS = `--require ${JSON.stringify(preload)}`;
  const app = await launch({ preload });
  await expect(app.page.getByText('No agents yet')).toBeVisible();
  await box.start('AGENT-01');
  const gate = await box.gate('AGENT-01');
  await app.press('AGENT-01', 'Proceed');
  expect((await gate.done).json.action).toBe('advance');
});

test('sleep and clock jumps decide nothing, and block nothing', async ({ box, launch }) => {
  await box.start('AGENT-01');
  const gate = await box.gate('AGENT-01');
  const app = await launch();
  for (const hours of [72, -200]) {
    await app.shiftClock(hours * 3_600_000);
    await app.electron.evaluate(({ powerMonitor }) => powerMonitor.emit('resume'));
    await sleep(300);
    expect(gate.code).toBeUndefined();
  }
  await app.press('AGENT-01', 'Proceed');
  expect((await gate.done).json.action).toBe('advance');
});

test('a crashed window is reloaded with its cards, and says so', async ({ box, launch }) => {
  box.seed([waitingRow('AGENT-01')]);
  const app = await launch();
  // Playwright does not follow a page through a crash, so the main process reads it.
  const text = () =>
    app.electron.evaluate(({ BrowserWindow }) =>
      Promise.race([
        BrowserWindow.getAllWindows()[0].webContents.executeJavaScript('document.body.innerText'),
        new Promise((resolve) => setTimeout(resolve, 500, '')),
      ]),
    );
  process.kill(
    await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].webContents.getOSProcessId()),
    'SIGKILL',
  );
  await expect.poll(text).toMatch(/The window crashed.*AGENT-01/s);
});

test('a second app on the same folder stands by, and takes over when the first ends', async ({ box, launch }) => {
  box.seed([waitingRow('AGENT-01')]);
  const first = await launch();
  await first.press('AGENT-01', 'Proceed');
  await expect.poll(box.queue).toHaveLength(1);
  const second = await launch({ args: [`--user-data-dir=${path.join(box.home, 'other')}`] });
  await expect(second.page.getByRole('alert')).toContainText('Another Command Center');
  await expect(second.page.getByRole('article')).toHaveCount(0);
  await first.kill();
  await expect(second.card('AGENT-01')).toContainText('Proceed sent');
  expect(box.queue()).toHaveLength(1);
});

test('a damaged memory file is kept aside, and the app starts', async ({ box, launch }) => {
  box.seed([waitingRow('AGENT-01')]);
  box.write('private/supervisor.json', '{"version":1,"age');
  const app = await launch();
  await expect(app.page.getByRole('alert')).toContainText(/supervisor.json.*It was kept as/);
  await expect(app.card('AGENT-01')).toContainText('needs you');
});
