// Joins the application to its tray and window.
import { app, powerMonitor } from 'electron';
import { connectionFor } from '../adapters/registry';
import { longestWaitingFirst } from '../shared/attention';
import type { Destination } from '../shared/ipc';
import { KNOWN_RUNNERS } from '../shared/runners';
import type { Settings } from '../shared/settings';
import { removeOlderCodeCaches } from '../system/code-cache';
import { hasOwnCommand, installCommand, isInLastingPlace } from '../system/installation/this-copy';
import { log, logError } from '../system/log';
import { Application } from './application';
import { handlersFor } from './handlers';
import { serveIpc } from './shell/ipc';
import { Notifier } from './shell/notifier';
import { openLogs } from './shell/opening';
import { guardQuit } from './shell/quitting';
import { applySystemSettings } from './shell/system-settings';
import type { StatusTray } from './shell/tray';
import type { MainWindow } from './shell/window';

const REDRAW_MS = 100;
/** The first cards are on screen by then. */
const SETTLED_MS = 1000;

/** What this instance, or a second one, was started with. */
export interface Launch {
  hidden: boolean;
  demo: boolean;
  stateFlag: string | undefined;
  /** The flag as a full path. */
  stateDir: string | undefined;
}

/** After an upgrade or a move, points the plugin and the command at this copy, if they were set up. */
async function followThisCopy(settings: Settings): Promise<void> {
  for (const runner of KNOWN_RUNNERS) (await connectionFor(runner, settings)).followThisCopy();
  if (hasOwnCommand()) installCommand();
}

export function run(launch: Launch, tray: StatusTray, window: MainWindow): void {
  const notice = (text: string): void => application.supervisor.commands.notice({ text, passing: true });
  const show = (destination?: Destination): void => window.show(destination);
  window.onCrash = (reason) => notice(`The window crashed (${reason}) and was reloaded. No decision was lost.`);
  tray.serve({ toggle: () => window.toggle(), show, openLogs: () => void openLogs() });
  const notifier = new Notifier({
    settings: () => application.preferences.settings,
    isFocused: () => window.isFocused,
    show,
  });

  let redraw: NodeJS.Timeout | undefined;
  const application: Application = new Application(launch.stateFlag, (push) => {
    window.push(push);
    redraw ??= setTimeout(() => {
      redraw = undefined;
      const { cards, state } = application;
      tray.draw(cards, state);
      notifier.update(cards, state.sessions);
    }, REDRAW_MS);
  });
  function applySettings(change: Partial<Settings>): void {
    applySystemSettings(change, () => show({ view: 'agents', agentId: longestWaitingFirst(application.cards)[0]?.id }));
    if (change.theme) window.followTheme();
  }
  function reopen({ hidden, demo, stateDir: wanted }: Launch): void {
    if (!hidden) show(demo ? { view: 'agents' } : undefined);
    if (demo) void application.setDemo(true);
    const { stateDir } = application.state;
    if (wanted && wanted !== stateDir)
      notice(`This Command Center supervises ${stateDir}. Quit it first to open ${wanted}.`);
  }

  const { theme, shortcut } = application.preferences.settings;
  applySettings({ theme });
  serveIpc(
    handlersFor(application, {
      applySettings,
      subscribe: () => window.subscribe({ cards: application.cards, app: application.state }),
    }),
    () => window.contents,
  );
  if (launch.demo) void application.setDemo(true);
  void application.supervisor.start();
  application.followSettingsFile(applySettings);
  guardQuit(application, window);
  app.on('second-instance', (_event, _argv, _cwd, data) => reopen(data as Launch));
  app.on('activate', () => show());
  powerMonitor.on('resume', () => void application.supervisor.commands.checkUp());

  try {
    applySettings({ shortcut });
  } catch (error) {
    log(String(error));
  }
  if (app.isPackaged && isInLastingPlace()) void followThisCopy(application.preferences.settings);
  setTimeout(() => {
    log(`AgenticOS ${app.getVersion()} started on ${application.state.stateDir}.`);
    removeOlderCodeCaches().catch(logError);
  }, SETTLED_MS);
}
