// Starts the app in the order in which it is seen: the tray, then the window, whose page starts while the rest loads.
import { app, Menu } from 'electron';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { enableCodeCache } from '../system/code-cache';
import { withholdKey } from '../system/environment';
import { logError, logTo } from '../system/log';
import type { Launch } from './running';
import { keepHeapsSmall } from './shell/heap';
import { declareScheme } from './shell/page';
import { StatusTray } from './shell/tray';

/** Windows shows notifications only when this equals `appId` in electron-builder.yml. */
const APP_ID = 'dev.agenticos.command-center';

const { values } = parseArgs({
  args: process.argv.slice(1),
  strict: false,
  options: { 'state-dir': { type: 'string' } },
});
const stateFlag = typeof values['state-dir'] === 'string' ? values['state-dir'] : undefined;
const launch: Launch = {
  hidden: Boolean(values.hidden),
  demo: Boolean(values.demo),
  stateFlag,
  stateDir: stateFlag && path.resolve(stateFlag),
};

/** macOS passes no arguments to a login item. */
const startedAtLogin = (): boolean => process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin;

/** No event is handled until this has ended. */
async function begin(): Promise<void> {
  const tray = new StatusTray();
  enableCodeCache();
  const window = new (await import('./shell/window')).MainWindow();
  if (!launch.hidden && !startedAtLogin()) window.show(launch.demo ? { view: 'agents' } : undefined);
  (await import('./running')).run(launch, tray, window);
}

if (app.requestSingleInstanceLock(launch)) {
  withholdKey();
  logTo(path.join(app.getPath('userData'), 'logs', 'agenticos.log'));
  process.on('uncaughtException', logError);
  process.on('unhandledRejection', logError);
  if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? APP_ID : process.execPath);
  app.dock?.hide();
  Menu.setApplicationMenu(null);
  declareScheme();
  keepHeapsSmall();
  // The app lives in the tray.
  app.on('window-all-closed', () => {});
  void app.whenReady().then(begin);
} else app.quit();
