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
    run,
    start,
    stop() {
      for (const child of children.toReversed()) child.kill();
      fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
