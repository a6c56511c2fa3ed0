// What each IPC verb does. Most are the supervisor's commands, passed on as they come.
import { app, dialog } from 'electron';
import { connectionFor } from '../adapters/registry';
import type { CopyRef } from '../shared/attachments';
import type { Handlers } from '../shared/ipc';
import { plural } from '../shared/text';
import type { Supervisor } from '../supervisor/index';
import { installCommand } from '../system/installation/this-copy';
import { Application } from './application';
import { missionHandlers } from './mission-handlers';
import { openInEditor } from './shell/editor';
import { openLink, openLogs, openPath, showInFolder } from './shell/opening';

export interface Shell {
  subscribe(): void;
  /** Throws if the system refuses a setting, before it is saved. */
  applySettings(change: Parameters<Handlers['saveSettings']>[0]): void;
}

type Commands = Supervisor['commands'];

/** Each goes to the supervisor of the agent that it names, if it names one: the demo has its own. */
function passedOn(application: Application): Commands {
  const pass = (name: keyof Commands) => (request?: { agentId?: string }) =>
    application.supervisorOf(request?.agentId ?? '').commands[name](request as never);
  const names = Object.keys(application.supervisor.commands) as (keyof Commands)[];
  return Object.fromEntries(names.map((name) => [name, pass(name)])) as unknown as Commands;
}

/** An attachment is named by its content, so whichever supervisor has it will do. */
function holderOf(application: Application, copy: CopyRef): Commands {
  const holds = ({ commands }: Supervisor): boolean => {
    try {
      return Boolean(commands.attachmentFile(copy));
    } catch {
      return false;
    }
  };
  return (application.supervisors.find(holds) ?? application.supervisor).commands;
}

export function handlersFor(application: Application, { subscribe, applySettings }: Shell): Handlers {
  const { preferences } = application;
  const commands = passedOn(application);
  const connection = (runner: string) => connectionFor(runner, preferences.settings);
  return {
    ...commands,
    ...missionHandlers(application),
    subscribe,

    async exportHistory(request) {
      const { canceled, filePath } = await dialog.showSaveDialog({
        defaultPath: `agenticos-history.${request.format}`,
      });
      if (canceled) return null;
      return `Exported ${plural(await commands.exportHistory({ ...request, file: filePath }), 'item')} to ${filePath}.`;
    },

    async saveSettings(change) {
      try {
        applySettings(change);
        await application.saveSettings(change);
      } catch (error) {
        // Puts back only what this save touched.
        applySettings(Object.fromEntries(Object.entries(preferences.settings).filter(([name]) => name in change)));
        throw error;
      }
    },
    solveProblem: ({ id }) => application.solveProblem(id),
    saveKey: ({ key }) => preferences.saveKey(key),
    testReviewer: () => preferences.refreshPayer().then(() => commands.testReviewer()),
    refreshPayer: async () => void (await preferences.refreshPayer()),
    connect: async ({ runner }) => (await connection(runner)).connect(),
    disconnect: async ({ runner }) => (await connection(runner)).disconnect(),
    readConnection: async ({ runner }) => (await connection(runner)).state(),
    installCommand,
    setDemo: ({ running }) => application.setDemo(running),

    openLink: ({ url }) => openLink(url),
    openInEditor: async (request) => openInEditor(await commands.locateDiffFile(request), request.line),
    readAttachment: (slice) => holderOf(application, slice).readAttachment(slice),
    showAttachment: (copy) => showInFolder(holderOf(application, copy).attachmentFile(copy)),
    openLogs,
    openStateFolder: () => openPath(application.state.stateDir),
    quit: () => app.quit(),
  };
}
