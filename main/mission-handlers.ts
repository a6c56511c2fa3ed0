// What each IPC verb about missions does. Their code loads on first use.
import { clipboard, dialog } from 'electron';
import type { Handlers } from '../shared/ipc';
import { messageOf } from '../shared/text';
import { Center } from './center';
import { log } from './log';
import { openLink, openPath } from './shell/opening';

const files = () => import('./mission-files');
const archives = () => import('../supervisor/missions/archives');

const pickFolder = async (): Promise<string | null> =>
  (await dialog.showOpenDialog({ properties: ['openDirectory', 'createDirectory'] })).filePaths[0] ?? null;

export function missionHandlers(center: Center) {
  const missions = () => center.missions();
  const archiveDir = async (id: string) => (await archives()).archiveDir(center.supervisor.folder, id);
  return {
    openMission: async () => (await files()).open(),
    checkMission: async (draft) => (await files()).check(draft),
    saveMission: async (draft) => (await files()).save(draft),
    describeLaunch: async (draft) => (await files()).describeLaunch(draft, center.preferences.settings.worktreeRoot),
    launchMission: async (draft) => (await missions()).launch(await (await files()).sound(draft), draft.backend),
    pickFolder,

    pauseMission: async ({ missionId }) => (await missions()).pause(missionId),
    resumeMission: async ({ missionId }) => (await missions()).resume(missionId),
    stopPreparing: async ({ agentId }) => (await missions()).stopPreparing(agentId),
    async findWorkspace({ missionId }) {
      const workspace = await pickFolder();
      if (workspace) await (await missions()).relocate(missionId, workspace);
    },
    copyBrief: async ({ agentId }) => clipboard.writeText(await (await missions()).briefForTerminal(agentId)),
    readActivityLog: async ({ agentId }) => (await missions()).activity(agentId),
    describeContinuation: async ({ agentId }) => (await missions()).describeContinuation(agentId),
    continueAgent: async ({ agentId, workspace, backend }) =>
      (await missions()).continueAgent(agentId, workspace, backend),

    previewLanding: async (choice) => (await missions()).previewLanding(choice),
    async land(order) {
      const { message, pageToOpen } = await (await missions()).land(order);
      if (pageToOpen) openLink(pageToOpen).catch((error: unknown) => log(messageOf(error)));
      return message;
    },
    cancelLanding: async ({ missionId }) => (await missions()).cancelLanding(missionId),
    askToResolve: async ({ missionId, agentId }) => (await missions()).askToResolve(missionId, agentId),
    settleByHand: async ({ missionId, agentId }) => (await missions()).settleByHand(missionId, agentId),

    archiveMission: async ({ missionId }) => (await missions()).archive(missionId),
    listArchives: async () => (await archives()).listArchives(center.supervisor.folder),
    openArchive: async ({ archiveId }) => openPath(await archiveDir(archiveId)),
    reuseArchive: async ({ archiveId }) => (await files()).reuse(await archiveDir(archiveId)),
    removeWorktree: async ({ archiveId, agentId }) =>
      (await archives()).removeKeptWorktree(center.supervisor.folder, archiveId, agentId),
  } satisfies Partial<Handlers>;
}
