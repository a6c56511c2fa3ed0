// The settings that take effect in the operating system.
import { app, globalShortcut, nativeTheme } from 'electron';
import fs from 'node:fs';
import path from 'node:path';
import type { Settings } from '../../shared/settings';
import { writeAtomic } from '../../state/write';

function setShortcut(shortcut: string, onPress: () => void): void {
  globalShortcut.unregisterAll();
  if (!shortcut) return;
  let registered = false;
  try {
    // A bare key would be swallowed in every other program.
    registered = /\+./.test(shortcut.replace(/shift\+/i, '')) && globalShortcut.register(shortcut, onPress);
  } catch {
    // Electron throws for a shortcut that it cannot parse.
  }
  if (!registered)
    throw new Error(`The shortcut ${shortcut} is not valid, or another program has it. Choose another in Settings.`);
}

/** Electron has no login items on Linux, where an autostart entry does the same. */
function setStartAtLogin(openAtLogin: boolean): void {
  const args = [...(app.isPackaged ? [] : [app.getAppPath()]), '--hidden'];
  // macOS ignores the arguments, so a checkout would start a bare Electron.
  if (process.platform === 'darwin' && !app.isPackaged && openAtLogin)
    throw new Error('On macOS, only the installed app can start at login.');
  if (process.platform !== 'linux') return app.setLoginItemSettings({ openAtLogin, args });
  const file = path.join(app.getPath('appData'), 'autostart', 'agenticos.desktop');
  const command = [process.execPath, ...args]
    .map((part) => `"${part.replace(/["`$\\]/g, '\\\\$&').replaceAll('%', '%%')}"`)
    .join(' ');
  if (openAtLogin)
    writeAtomic(file, `[Desktop Entry]\nType=Application\nName=AgenticOS\nExec=${command}\n`, { mode: 0o644 });
  else fs.rmSync(file, { force: true });
}

export function applySystemSettings(
  { theme, shortcut, startAtLogin }: Partial<Settings>,
  onShortcut: () => void,
): void {
  if (theme !== undefined) nativeTheme.themeSource = theme;
  if (startAtLogin !== undefined) setStartAtLogin(startAtLogin);
  if (shortcut !== undefined) setShortcut(shortcut, onShortcut);
}
