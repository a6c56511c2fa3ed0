// The IPC verbs about missions, tasks and drafts that the supervisor cannot answer alone.
import { clipboard, dialog } from 'electron';
import type { Handlers } from '../shared/ipc';
import { messageOf } from '../shared/text';
import { log } from '../system/log';
import { Application } from './application';
import { openLink, openPath } from './shell/opening';

const files = () => import('./mission-files');
const tasks = () => import('./tasks');
const drafts = () => import('./drafts');

const pickFolder = async (): Promise<string | null> =>
  (await dialog.showOpenDialog({ properties: ['openDirectory', 'createDirectory'] })).filePaths[0] ?? null;

export function missionHandlers(application: Application) {
  const commands = () => application.supervisor.commands;
  return {
    openMission: async () => (await files()).open(),
    checkMission: async (draft) => (await files()).check(draft),
    saveMission: async (draft) => (await files()).save(draft),
    describeLaunch: async (draft) =>
      (await files()).describeLaunch(draft, application.preferences.settings.worktreeRoot),
    launchMission: async (draft) =>
      void (await commands().launchMission({ mission: await (await files()).sound(draft), backend: draft.backend })),
    listProjects: async () => (await tasks()).listProjects(),
    readProject: async ({ folder }) => (await tasks()).readProject(folder),
    saveProject: async (place) => (await tasks()).save(place),
    forgetProject: async ({ root }) => (await tasks()).forgetProject(root),
    describeTask: async ({ folder }) => (await tasks()).describe(folder, application.preferences.settings.worktreeRoot),
    startTask: async (task) => (await tasks()).start(application.supervisor, task),
    readDrafts: async () => (await drafts()).readDrafts(),
    saveDraft: async ({ key, text }) => (await drafts()).saveDraft(key, text),
    pickFolder,
    async findWorkspace({ missionId }) {
      const workspace = await pickFolder();
      if (workspace) await commands().moveWorkspace({ missionId, workspace });
    },
    copyBrief: async (request) => clipboard.writeText(await commands().takeBrief(request)),
    async land({ putAway, ...order }) {
      const { message, pageToOpen } = await commands().land(order);
      if (pageToOpen) openLink(pageToOpen).catch((error: unknown) => log(messageOf(error)));
      return putAway ? `${message} ${await (await tasks()).putAway(application.supervisor, order.missionId)}` : message;
    },
    openArchive: async (request) => openPath((await commands().locateArchive(request)).dir),
    reuseArchive: async (request) => (await files()).reuse((await commands().locateArchive(request)).missionFile),
  } satisfies Partial<Handlers>;
}
