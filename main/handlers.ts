// What each IPC verb does.
import { app, clipboard, dialog, shell } from 'electron';
import { installCommand } from '../system/installation/this-copy';
import type { Handlers } from '../shared/ipc';
import { plural } from '../shared/text';
import { timelineOf } from '../shared/timeline';
import type { Center } from './center';
import { log, logFile } from './log';
import * as desk from './supervisor/desk';
import * as operator from './supervisor/operator';

export interface Shell {
  subscribe(): void;
  /** Throws if the system refuses a setting, before it is saved. */
  applySettings(change: Parameters<Handlers['saveSettings']>[0]): void;
}

export async function openLogs(): Promise<void> {
  log('The log was opened.');
  if (await shell.openPath(logFile())) shell.showItemInFolder(logFile());
}

async function openLink(address: string): Promise<void> {
  const url = URL.canParse(address) ? new URL(address) : null;
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:') throw new Error('Only http and https links are opened.');
  await shell.openExternal(url.href);
}

async function testReviewer({ preferences }: Center): Promise<string> {
  await preferences.refreshPayer();
  const [{ review }, backend] = await Promise.all([import('./models/tasks'), preferences.backend()]);
  const row = { agent_id: 'TEST', task: 'Add 2 and 2', stage: 1, total_stages: 1, stage_label: 'Adding' };
  const text = '## Work Output\n2 + 2 = 4\n## Stage Summary\nThe sum is 4.\n## Confidence Note\nHigh.';
  const subject = { row, text, diff: null, extra: null, check: '', ask: '' };
  const { by, tokens } = await review(
    backend,
    preferences.settings.reviewerModel,
    subject,
    new AbortController().signal,
  );
  return `It works: ${by} gave a verdict, using ${plural(tokens ?? 0, 'token')}.`;
}

export function handlersFor(center: Center, { subscribe, applySettings }: Shell): Handlers {
  const { preferences } = center;
  const of = ({ agentId }: { agentId: string }) => center.supervisorOf(agentId);
  const plugin = () => import('../adapters/claude-code/plugin');
  const missionFiles = () => import('./missions/mission-files');
  const history = () => {
    const { ledger, troubles, isSupervising } = center.supervisor;
    if (isSupervising) troubles.attempt('save', () => ledger.save());
    return ledger.history;
  };

  return {
    subscribe,
    answer: (click) => operator.answer(of(click), click),
    ask: (click) => operator.ask(of(click), click),
    cancelJob: (click) => operator.cancelJob(of(click), click),
    resend: (click) => operator.resend(of(click), click),
    answerPrompt: (click) => of(click).prompts.answer(click),
    stop: (click) => operator.stop(of(click), click),
    dismiss: (click) => operator.dismiss(of(click), click),
    solveProblem: ({ id }) => operator.solveProblem(center.supervisor, id),

    readDesk: (request) => desk.readDesk(of(request), request.agentId),
    readStage: (request) => desk.readStage(of(request), request.agentId, request.stage),
    readRedoDiff: (request) => desk.readRedoDiff(of(request), request.agentId),
    listOutputs: (request) => desk.listOutputs(of(request)),

    searchHistory: ({ query, cursor, deep }) => history().search(query, cursor, deep),
    readTimeline: async ({ since }) => timelineOf(await history().phases(), since, Date.now()),
    readHistoryContent({ hash }) {
      const content = history().content(hash);
      return content ? desk.readingOf(content) : { problem: 'The copy of this content is missing or damaged.' };
    },
    async exportHistory(request) {
      const { canceled, filePath } = await dialog.showSaveDialog({
        defaultPath: `agenticos-history.${request.format}`,
      });
      if (canceled) return null;
      const count = await (await import('./history-export')).exportHistory(history(), filePath, request);
      return `Exported ${plural(count, 'gate')} to ${filePath}.`;
    },

    async saveSettings(change) {
      try {
        applySettings(change);
        await center.saveSettings(change);
      } catch (error) {
        // Puts back only what this save touched.
        applySettings(Object.fromEntries(Object.entries(preferences.settings).filter(([name]) => name in change)));
        throw error;
      }
    },
    saveKey: ({ key }) => preferences.saveKey(key),
    testReviewer: () => testReviewer(center),
    refreshPayer: async () => void (await preferences.refreshPayer()),
    connect: async () => (await plugin()).connect(preferences.settings.claudePath),
    disconnect: async () => (await plugin()).disconnect(preferences.settings.claudePath),
    readPluginState: async () => (await plugin()).pluginState(preferences.settings.claudePath),
    installCommand,
    setDemo: ({ running }) => center.setDemo(running),

    openMission: async () => (await missionFiles()).open(),
    checkMission: async (draft) => (await missionFiles()).check(draft),
    saveMission: async (draft) => (await missionFiles()).save(draft),
    launchMission: async (draft) =>
      (await center.missions()).launch(await (await missionFiles()).sound(draft), draft.backend),
    pickFolder: async () =>
      (await dialog.showOpenDialog({ properties: ['openDirectory', 'createDirectory'] })).filePaths[0] ?? null,
    pauseMission: async ({ runId }) => (await center.missions()).pause(runId),
    resumeMission: async ({ runId }) => (await center.missions()).resume(runId),
    mergeMission: async ({ runId }) => (await center.missions()).merge(runId),
    archiveMission: async ({ runId }) => (await center.missions()).archive(runId),
    copyPrompt: async ({ agentId }) => clipboard.writeText(await (await center.missions()).promptFor(agentId)),
    readActivityLog: async ({ agentId }) => (await center.missions()).activityLog(agentId),
    describeContinuation: async ({ agentId }) => (await center.missions()).describeContinuation(agentId),
    continueAgent: async ({ agentId, workspace, backend }) =>
      (await center.missions()).continueAgent(agentId, workspace, backend),

    openLink: ({ url }) => openLink(url),
    openLogs,
    quit: () => app.quit(),
  };
}
