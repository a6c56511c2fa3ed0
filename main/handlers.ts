// What each IPC verb does.
import { app, dialog } from 'electron';
import type { Handlers } from '../shared/ipc';
import { plural } from '../shared/text';
import { timelineOf } from '../shared/timeline';
import { installCommand } from '../system/installation/this-copy';
import type { Center } from './center';
import { missionHandlers } from './mission-handlers';
import { openLink, openLogs } from './shell/opening';
import * as desk from './supervisor/desk';
import * as operator from './supervisor/operator';

export interface Shell {
  subscribe(): void;
  /** Throws if the system refuses a setting, before it is saved. */
  applySettings(change: Parameters<Handlers['saveSettings']>[0]): void;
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
      const count = await (await import('../state/history-export')).exportHistory(history(), filePath, request);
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

    ...missionHandlers(center),

    openLink: ({ url }) => openLink(url),
    openLogs,
    quit: () => app.quit(),
  };
}
