import fs from 'node:fs';
import path from 'node:path';
import { appFlags, ELECTRON } from '../testing/app';
import { TRAY_ICON } from '../testing/desktop';
import { expect, linuxOnly, test } from '../testing/fixtures';
import { watchNotifications } from '../testing/notifications';
import { ROOT, row, sleep, stageText, until, waitingRow } from '../testing/sandbox';

test("agents' Markdown stays text, and the page can reach nothing", async ({ box, model, launch }) => {
  const beacon = `${model.url}/v1/messages`;
  const text = `<img src=x onerror="document.title='run'"><script>document.title='run'</script>\n\n![pixel](${beacon}) [js](javascript:alert(1)) [disk](file:///etc/passwd) [web](https://example.org/a)`;
  box.seed([waitingRow('AGENT-01', { task: '<b>bold</b>' })], () => stageText(text));
  const app = await launch();
  const { page, electron } = app;
  await expect(app.pane()).toContainText('<script>');
  await expect(page.locator('main :is(img, script, b)')).toHaveCount(0);
  await expect(app.pane().getByRole('link')).toHaveText([`![pixel](${beacon})`, 'web']);
  await electron.evaluate(({ shell }) => void (shell.openExternal = async (url) => void (globalThis.opened = url)));
  await page.getByRole('link', { name: 'web' }).click();
  await expect.poll(() => electron.evaluate(() => globalThis.opened)).toBe('https://example.org/a');

  const attempts = await page.evaluate(async (url) => {
    const { agenticos } = window;
    return [
      typeof require,
      typeof process,
      await fetch(url).then(
        () => 'fetched',
        () => 'blocked',
      ),
      window.open(url),
      (await agenticos.openLink({ url: 'file:///etc/passwd' })).error,
      (await agenticos.answer({ agentId: 1 })).error,
    ];
  }, beacon);
  expect(attempts).toEqual([
    'undefined',
    'undefined',
    'blocked',
    null,
    'Only http and https links are opened.',
    expect.stringContaining('agentId: Invalid input'),
  ]);

  const fromAnotherWindow = await electron.evaluate(
    async ({ BrowserWindow }, preload) => {
      const other = new BrowserWindow({ show: false, webPreferences: { preload } });
      await other.loadURL('app://agenticos/index.html');
      return other.webContents.executeJavaScript('agenticos.readPane({ agentId: "AGENT-01" })');
    },
    path.join(ROOT, 'dist/preload/index.cjs'),
  );
  expect(fromAnotherWindow).toMatchObject({ ok: false, error: expect.stringContaining('did not come from') });
  await page.evaluate((url) => void (location.href = url), beacon);
  await sleep(300);
  expect(await page.evaluate(() => [location.href, document.title])).toEqual([
    'app://agenticos/index.html',
    'AgenticOS',
  ]);
});

test('closing hides the window, a second launch brings it back, and its bounds are remembered', async ({
  box,
  launch,
}) => {
  const app = await launch();
  await app.native('setSize', 900, 640);
  await expect.poll(() => app.native('getSize')).toEqual([900, 640]);
  await app.native('close');
  await expect.poll(() => app.native('isVisible')).toBe(false);
  // This is also how the window is reached on a desktop with no tray, and the button below how it is quit.
  expect((await box.spawn(ELECTRON, [ROOT, ...appFlags(box)]).done).code).toBe(0);
  await expect.poll(() => app.native('isVisible')).toBe(true);
  await app.click('Settings');
  await app.click('Quit AgenticOS').catch(() => {});
  await app.exited;
  expect(await (await launch()).native('getSize')).toEqual([900, 640]);
});

test.describe('on the desktop', () => {
  linuxOnly();

  const clickTray = (desktop, button = 1) =>
    desktop.run('xdotool', 'mousemove', TRAY_ICON.x, TRAY_ICON.y, 'click', button);
  const trayPicture = (desktop) =>
    desktop.run('import', '-window', 'root', '-crop', '32x32+1568+0', '-format', '%#', 'info:');
  const displayed = (desktop) => Number(desktop.run('dunstctl', 'count', 'displayed'));

  test('the real tray icon shows each state, toggles the window, and has its menu', async ({
    box,
    desktop,
    launch,
  }) => {
    desktop.run('xdotool', 'mousemove', 0, 999);
    const pictures = [trayPicture(desktop)];
    const app = await launch({ args: ['--hidden'] });
    for (const rows of [
      [],
      [row('A')],
      [row('A', { status: 'error' })],
      [waitingRow('A')],
      [waitingRow('A'), waitingRow('B')],
    ]) {
      box.seed(rows);
      await sleep(700);
      pictures.push(await until(() => !pictures.includes(trayPicture(desktop)) && trayPicture(desktop)));
    }
    expect(app.electron.windows()).toEqual([]);
    clickTray(desktop);
    await app.window();
    await expect.poll(() => app.native('isFocused')).toBe(true);
    clickTray(desktop);
    await expect.poll(() => app.native('isVisible')).toBe(false);

    await sleep(600);
    clickTray(desktop, 3);
    await sleep(600);
    desktop.run('xdotool', 'key', 'Down', 'Down', 'Return');
    await expect.poll(() => app.native('isVisible')).toBe(true);
    await expect(app.card('B')).toBeFocused();
    clickTray(desktop, 3);
    await sleep(600);
    desktop.run('xdotool', 'key', 'Up', 'Return');
    await app.exited;
  });

  test('the global shortcut opens the window at the agent that has waited longest', async ({
    box,
    desktop,
    launch,
  }) => {
    box.seed([row('A'), waitingRow('B')]);
    const app = await launch({ args: ['--hidden'] });
    await until(() => box.exists('private/supervisor.json'));
    desktop.run('xdotool', 'key', 'ctrl+alt+shift+space');
    await app.window();
    await expect(app.card('B')).toBeFocused();
  });

  test('notifications: one a gate, merged in a burst, quiet in focus, cleared when answered', async ({
    box,
    desktop,
    launch,
  }) => {
    const told = watchNotifications(desktop);
    const app = await launch();
    await expect.poll(() => app.native('isFocused')).toBe(true);
    const rows = [];
    // An output that is written again can be seen half written, and would then be a new gate.
    const add = (...more) => {
      for (const each of more) box.write(each.output_ref.replace('state/', ''), stageText('Work'));
      box.write('agents.json', (rows.push(...more), rows));
    };
    const hide = async () => {
      await app.native('close');
      await expect.poll(() => app.native('isFocused')).toBe(false);
    };
    add(waitingRow('A'));
    await expect(app.card('A')).toContainText('needs you');
    // On the app's own timers, which fire in order however busy the machine is: its redraw, then its burst.
    for (const ms of [200, 800])
      await app.electron.evaluate((_electron, wait) => new Promise((resolve) => setTimeout(resolve, wait)), ms);
    expect(told()).toEqual([]);

    await hide();
    add(waitingRow('B', { stage_label: '<b>Tom & Jerry</b>' }));
    await expect.poll(told).toEqual(['B needs you | Stage 1 of 3: &lt;b&gt;Tom &amp; Jerry&lt;/b&gt;']);
    await app.electron.evaluate(() => {
      process.getBuiltinModule('v8').setFlagsFromString('--expose-gc');
      process.getBuiltinModule('vm').runInNewContext('gc')();
    });
    desktop.run('dunstctl', 'action');
    await expect(app.card('B')).toBeFocused();
    await app.press('B', 'Proceed');
    await expect.poll(() => displayed(desktop)).toBe(0);

    await hide();
    const failing = (id) => row(id, { status: 'error', error_msg: 'Boom' });
    add(waitingRow('C'), waitingRow('D'), waitingRow('E'), failing('F'));
    await expect.poll(() => told().slice(1)).toEqual(['3 agents need you | C, D, E', 'F hit an error | Boom']);
    add(failing('G'), failing('H'));
    await expect.poll(() => told().slice(3)).toEqual(['2 agents failed | G: Boom; H: Boom']);
    box.write(
      'agents.json',
      rows.map((each) => ({ ...each, status: 'complete' })),
    );
    await expect.poll(() => displayed(desktop)).toBe(0);
  });

  test('a reminder follows a long wait', async ({ box, desktop, launch }) => {
    const told = watchNotifications(desktop);
    box.settings({ reminderMinutes: 0.03 });
    box.seed([waitingRow('A')]);
    await launch({ args: ['--hidden'] });
    await expect.poll(() => told()[1]).toMatch(/^Still waiting after \d s: A needs you/);
  });

  test('started normally, the app listens on no port, and writes nothing while idle', async ({ box }) => {
    box.seed([row('A'), waitingRow('B')]);
    const { child } = box.spawn(ELECTRON, [ROOT, ...appFlags(box)]);
    await until(() => box.exists('private/supervisor.json'));
    await sleep(2500);
    const tree = (pid) => [
      pid,
      ...fs
        .readdirSync(`/proc/${pid}/task`)
        .flatMap((task) =>
          fs.readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').split(' ').filter(Boolean).flatMap(tree),
        ),
    ];
    const links = (pid) =>
      fs
        .readdirSync(`/proc/${pid}/fd`)
        .flatMap((fd) => (fs.existsSync(`/proc/${pid}/fd/${fd}`) ? [fs.readlinkSync(`/proc/${pid}/fd/${fd}`)] : []));
    const held = tree(child.pid).flatMap(links);
    const internetSockets = ['tcp', 'tcp6', 'udp', 'udp6']
      .filter((table) => fs.existsSync(`/proc/net/${table}`))
      .flatMap((table) => fs.readFileSync(`/proc/net/${table}`, 'utf8').trim().split('\n').slice(1))
      .map((line) => `socket:[${line.trim().split(/\s+/)[9]}]`);
    // The scripted model listens in this process, which shows that a port would be found.
    expect(links(process.pid).filter((link) => internetSockets.includes(link))).not.toEqual([]);
    expect(tree(child.pid).length).toBeGreaterThan(2);
    expect(held.filter((link) => internetSockets.includes(link))).toEqual([]);

    const stamps = () =>
      fs.readdirSync(box.state, { recursive: true }).map((name) => `${name} ${fs.statSync(box.file(name)).ctimeMs}`);
    const before = stamps();
    await sleep(4500);
    expect(stamps()).toEqual(before);
  });
});
