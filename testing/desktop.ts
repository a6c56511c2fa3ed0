// A private Linux desktop with a window manager, a tray and a notification daemon. Elsewhere, the real one is used.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { SYSTEM_PATH, until } from './sandbox';

export const TRAY_ICON = { x: 1584, y: 16 };

export async function startDesktop() {
  const env = {};
  const children = [];
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'agenticos-desktop-'));
  const options = () => ({ env: { PATH: SYSTEM_PATH, HOME: home, XDG_RUNTIME_DIR: home, LANG: 'C.UTF-8', ...env } });
  const start = (command, ...args) => {
    const child = spawn(command, args, { ...options(), stdio: ['ignore', 'pipe', 'ignore'] });
    children.push(child);
    return child;
  };
  const firstLine = async (child) => String((await once(child.stdout, 'data'))[0]).trim();
  const run = (command, ...args) =>
    execFileSync(command, args.map(String), { ...options(), encoding: 'utf8', stdio: 'pipe' }).trim();

  if (process.platform === 'linux') {
    env.DISPLAY = `:${await firstLine(start('Xvfb', '-displayfd', '1', '-screen', '0', '1600x1000x24', '-nolisten', 'tcp', '-noreset'))}`;
    env.DBUS_SESSION_BUS_ADDRESS = await firstLine(start('dbus-daemon', '--session', '--nofork', '--print-address'));
    fs.writeFileSync(
      path.join(home, 'dunstrc'),
      '[global]\noffset = 10x50\nmouse_left_click = do_action, close_current\n',
    );
    start('openbox');
    start('dunst', '-config', path.join(home, 'dunstrc'));
    await until(() => run('xdotool', 'get_num_desktops'));
    start(
      'trayer',
      ...'--edge top --align right --widthtype pixel --width 32 --height 32 --SetPartialStrut false'.split(' '),
    );
    await until(() => run('xdotool', 'search', '--onlyvisible', '--class', 'trayer'));
  }
  return {
    env,
    home,
    run,
    start,
    stop() {
      for (const child of children.toReversed()) child.kill();
      fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

/** A real, unlocked keyring, on a session bus of the sandbox's own. Apps that start from now on use it. */
export async function startKeyring(box) {
  const bus = box.spawn('dbus-daemon', ['--session', '--nofork', '--print-address']);
  const address = await until(() => bus.stdout.trim());
  Object.assign(box.env, { DBUS_SESSION_BUS_ADDRESS: address, XDG_CURRENT_DESKTOP: 'GNOME', XDG_RUNTIME_DIR: box.tmp });
  box.spawn('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], { input: 'test' });
  const question = ['--dest=org.freedesktop.DBus', '/', 'org.freedesktop.DBus.ListNames'];
  await until(async () =>
    (await box.spawn('dbus-send', ['--print-reply', ...question]).done).stdout.includes('org.freedesktop.secrets'),
  );
}

/** Makes a program the desktop's choice for logs and links. Returns a function that lists what it was given. */
export function registerViewer(box, { home: dir }) {
  const [program, list] = ['viewer', 'viewed'].map((name) => path.join(box.tmp, name));
  fs.chmodSync(box.write(program, `#!/bin/sh\necho "$1" >> '${list}'\n`), 0o755);
  const types = ['text/plain', 'text/x-log', 'x-scheme-handler/https'];
  // xdg-open stumbles over a space in the names of its own folders.
  Object.assign(box.env, { PATH: `${box.env.PATH}:${box.tmp}`, XDG_DATA_HOME: dir, XDG_CONFIG_HOME: dir });
  box.write(
    path.join(dir, 'applications/viewer.desktop'),
    '[Desktop Entry]\nType=Application\nName=Viewer\nExec=viewer %u\n',
  );
  box.write(
    path.join(dir, 'mimeapps.list'),
    ['[Default Applications]', ...types.map((type) => `${type}=viewer.desktop`), ''].join('\n'),
  );
  return () => (fs.existsSync(list) ? fs.readFileSync(list, 'utf8').trim().split('\n') : []);
}
