import { app, Menu, powerMonitor } from 'electron';
import { parseArgs } from 'node:util';
import { longestWaitingFirst } from '../shared/attention';
import type { Destination } from '../shared/ipc';
import type { Settings } from '../shared/settings';
import { StateFolder } from '../state/folder';
import { withholdKey } from '../system/environment';
import { Center } from './center';
import { handlersFor } from './handlers';
import { log } from './log';
import { serveIpc } from './shell/ipc';
import { Notifier } from './shell/notifier';
import { openLogs } from './shell/opening';
import { declareScheme } from './shell/page';
import { guardQuit } from './shell/quitting';
import { applySystemSettings, startedAtLogin } from './shell/system-settings';
import { StatusTray } from './shell/tray';
import { MainWindow } from './shell/window';

/** Windows shows notifications only when this equals `appId` in electron-builder.yml. */
const APP_ID = 'dev.agenticos.command-center';
const REDRAW_MS = 100;

const { values } = parseArgs({
  args: process.argv.slice(1),
  strict: false,
  options: { 'state-dir': { type: 'string' } },
});
const stateFlag = typeof values['state-dir'] === 'string' ? values['state-dir'] : undefined;
const launch = {
  hidden: Boolean(values.hidden),
  demo: Boolean(values.demo),
  stateDir: stateFlag && new StateFolder(stateFlag).root,
};

function run(): void {
  const window = new MainWindow((reason) =>
    center.supervisor.troubles.notice(`The window crashed (${reason}) and was reloaded. No decision was lost.`),
  );
  const show = (destination?: Destination): void => window.show(destination);
  const tray = new StatusTray({ toggle: () => window.toggle(), show, openLogs: () => void openLogs() });
  const notifier = new Notifier({
    settings: () => center.preferences.settings,
    isFocused: () => window.isFocused,
    show,
  });

  let redraw: NodeJS.Timeout | undefined;
  const center: Center = new Center(stateFlag, (push) => {
    window.push(push);
    redraw ??= setTimeout(() => {
      redraw = undefined;
      tray.draw(center.cards, center.state.problems.length);
      notifier.update(center.cards);
    }, REDRAW_MS);
  });
  const applySettings = (change: Partial<Settings>): void =>
    applySystemSettings(change, () => show({ view: 'agents', agentId: longestWaitingFirst(center.cards)[0]?.id }));
  const open = ({ hidden, demo, stateDir }: typeof launch): void => {
    if (!hidden) show(demo ? { view: 'agents' } : undefined);
    if (demo) void center.setDemo(true);
    if (stateDir && stateDir !== center.supervisor.folder.root) {
      center.supervisor.troubles.notice(
        `This Command Center supervises ${center.supervisor.folder.root}. Quit it first to open ${stateDir}.`,
      );
    }
  };

  const { theme, shortcut } = center.preferences.settings;
  applySettings({ theme });
  serveIpc(
    handlersFor(center, {
      applySettings,
      subscribe: () => window.subscribe({ cards: center.cards, app: center.state }),
    }),
    () => window.contents,
  );
  open({ ...launch, stateDir: undefined, hidden: launch.hidden || startedAtLogin() });
  void center.supervisor.start();
  guardQuit(center, window);
  app.on('second-instance', (_event, _argv, _cwd, data) => open(data as typeof launch));
  app.on('activate', () => show());
  powerMonitor.on('resume', () => void center.supervisor.checkUp());

  try {
    applySettings({ shortcut });
  } catch (error) {
    log(String(error));
  }
  if (app.isPackaged) void import('../adapters/claude-code/plugin').then(({ followThisCopy }) => followThisCopy());
  log(`AgenticOS ${app.getVersion()} started on ${center.supervisor.folder.root}.`);
}

if (app.requestSingleInstanceLock(launch)) {
  withholdKey();
  process.on('uncaughtException', (error) => log(error.stack ?? String(error)));
  process.on('unhandledRejection', (error) => log((error as Error | undefined)?.stack ?? String(error)));
  if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? APP_ID : process.execPath);
  app.dock?.hide();
  Menu.setApplicationMenu(null);
  declareScheme();
  // The app lives in the tray.
  app.on('window-all-closed', () => {});
  void app.whenReady().then(run);
} else app.quit();
