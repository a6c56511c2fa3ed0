import { app, Menu, powerMonitor } from 'electron';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { connectionFor } from '../adapters/registry';
import { longestWaitingFirst } from '../shared/attention';
import type { Destination } from '../shared/ipc';
import { KNOWN_RUNNERS } from '../shared/runners';
import type { Settings } from '../shared/settings';
import { StateFolder } from '../state/folder';
import { withholdKey } from '../system/environment';
import { hasOwnCommand, installCommand, isInLastingPlace } from '../system/installation/this-copy';
import { log, logError, logTo } from '../system/log';
import { Application } from './application';
import { handlersFor } from './handlers';
import { keepHeapsSmall } from './shell/heap';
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
/** The first cards are on screen by then. */
const SETTLED_MS = 1000;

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

/** After an upgrade or a move, points the plugin and the command at this copy, if they were set up. */
async function followThisCopy(settings: Settings): Promise<void> {
  for (const runner of KNOWN_RUNNERS) (await connectionFor(runner, settings)).followThisCopy();
  if (hasOwnCommand()) installCommand();
}

function begin(): void {
  const window = new MainWindow((reason) =>
    application.supervisor.commands.notice({
      text: `The window crashed (${reason}) and was reloaded. No decision was lost.`,
      passing: true,
    }),
  );
  const show = (destination?: Destination): void => window.show(destination);
  const tray = new StatusTray({ toggle: () => window.toggle(), show, openLogs: () => void openLogs() });
  const notifier = new Notifier({
    settings: () => application.preferences.settings,
    isFocused: () => window.isFocused,
    show,
  });

  let redraw: NodeJS.Timeout | undefined;
  const application: Application = new Application(stateFlag, (push) => {
    window.push(push);
    redraw ??= setTimeout(() => {
      redraw = undefined;
      const { cards, state } = application;
      tray.draw(cards, state);
      notifier.update(cards, state.sessions);
    }, REDRAW_MS);
  });
  const applySettings = (change: Partial<Settings>): void =>
    applySystemSettings(change, () => show({ view: 'agents', agentId: longestWaitingFirst(application.cards)[0]?.id }));
  const open = ({ hidden, demo, stateDir }: typeof launch): void => {
    if (!hidden) show(demo ? { view: 'agents' } : undefined);
    if (demo) void application.setDemo(true);
    if (stateDir && stateDir !== application.state.stateDir) {
      application.supervisor.commands.notice({
        text: `This Command Center supervises ${application.state.stateDir}. Quit it first to open ${stateDir}.`,
        passing: true,
      });
    }
  };

  const { theme, shortcut } = application.preferences.settings;
  applySettings({ theme });
  serveIpc(
    handlersFor(application, {
      applySettings,
      subscribe: () => window.subscribe({ cards: application.cards, app: application.state }),
    }),
    () => window.contents,
  );
  open({ ...launch, stateDir: undefined, hidden: launch.hidden || startedAtLogin() });
  void application.supervisor.start();
  application.followSettingsFile(applySettings);
  guardQuit(application, window);
  app.on('second-instance', (_event, _argv, _cwd, data) => open(data as typeof launch));
  app.on('activate', () => show());
  powerMonitor.on('resume', () => void application.supervisor.commands.checkUp());

  try {
    applySettings({ shortcut });
  } catch (error) {
    log(String(error));
  }
  if (app.isPackaged && isInLastingPlace()) void followThisCopy(application.preferences.settings);
  setTimeout(() => log(`AgenticOS ${app.getVersion()} started on ${application.state.stateDir}.`), SETTLED_MS);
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
