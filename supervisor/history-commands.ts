// Searching and exporting history.
import type { StageContent } from '../shared/card';
import type { Request } from '../shared/ipc';
import { noLongerStored } from '../shared/storage';
import { timelineOf } from '../shared/timeline';
import type { History } from '../state/history';
import type { Basics } from './basics';
import { stageContentOf } from './pane-content';

export function historyCommands({ clock }: Basics, history: () => History) {
  return {
    searchHistory: ({ query, cursor, deep, kind }: Request<'searchHistory'>) =>
      history().search(query, cursor, deep, kind),
    readTimeline: async ({ since }: Request<'readTimeline'>) =>
      timelineOf(await history().phases(), since, clock.now()),
    readHistoryContent({ hash }: Request<'readHistoryContent'>): StageContent {
      const content = history().content(hash);
      return content ? stageContentOf(content) : { problem: noLongerStored('The copy of this content') };
    },
    /** Returns how many entries were written. */
    exportHistory: async ({ file, ...request }: Request<'exportHistory'> & { file: string }): Promise<number> =>
      (await import('../state/history-export')).exportHistory(history(), file, request),
  };
}
