// The operator's commands on missions. Their code is loaded when first needed: most days have no mission.
import type { Request } from '../shared/ipc';
import type { Verb } from '../shared/ipc-names';
import type { LandingChoice, LandingOrder } from '../shared/mission/landing';
import type { Mission } from '../shared/mission/schema';
import type { BackendName } from '../shared/payer';
import type { Basics } from './basics';
import type { Missions } from './missions/missions';

type Of<V extends Verb> = Request<V>;

export function missionCommands({ folder }: Basics, missions: () => Promise<Missions>) {
  const archives = () => import('./missions/archives');
  return {
    launchMission: async (order: { mission: Mission; backend: BackendName | null; isTask?: boolean }) =>
      (await missions()).launch(order.mission, order.backend, order.isTask),
    pauseMission: async ({ missionId }: Of<'pauseMission'>) => (await missions()).pause(missionId),
    resumeMission: async ({ missionId }: Of<'resumeMission'>) => (await missions()).resume(missionId),
    moveWorkspace: async ({ missionId, workspace }: { missionId: string; workspace: string }) =>
      (await missions()).relocate(missionId, workspace),
    stopPreparing: async ({ agentId }: Of<'stopPreparing'>) => (await missions()).stopPreparing(agentId),
    takeBrief: async ({ agentId }: Of<'copyBrief'>) => (await missions()).briefForTerminal(agentId),
    readActivityLog: async ({ agentId }: Of<'readActivityLog'>) => (await missions()).activity(agentId),
    describeContinuation: async ({ agentId }: Of<'describeContinuation'>) =>
      (await missions()).describeContinuation(agentId),
    continueAgent: async (request: Of<'continueAgent'>) => (await missions()).continueAgent(request),
    pauseAgent: async ({ agentId }: Of<'pauseAgent'>) => (await missions()).pauseAgent(agentId),
    resumeAgent: async ({ agentId }: Of<'resumeAgent'>) => (await missions()).resumeAgent(agentId),
    raiseCap: async ({ agentId, usd }: Of<'raiseCap'>) => (await missions()).resumeAgent(agentId, usd),

    previewLanding: async (choice: LandingChoice) => (await missions()).previewLanding(choice),
    land: async (order: LandingOrder) => (await missions()).land(order),
    cancelLanding: async ({ missionId }: Of<'cancelLanding'>) => (await missions()).cancelLanding(missionId),
    askToResolve: async ({ missionId, agentId }: Of<'askToResolve'>) =>
      (await missions()).askToResolve(missionId, agentId),
    bringUpToDate: async ({ missionId, agentId }: Of<'bringUpToDate'>) =>
      (await missions()).bringUpToDate(missionId, agentId),
    settleByHand: async ({ missionId, agentId }: Of<'settleByHand'>) =>
      (await missions()).settleByHand(missionId, agentId),

    archiveMission: async ({ missionId }: Of<'archiveMission'>) => (await missions()).archive(missionId),
    listArchives: async () => (await archives()).listArchives(folder),
    locateArchive: async ({ archiveId }: Of<'openArchive'>) => (await archives()).locateArchive(folder, archiveId),
    removeWorktree: async ({ archiveId, agentId }: Of<'removeWorktree'>) =>
      (await archives()).removeKeptWorktree(folder, archiveId, agentId),
  };
}
