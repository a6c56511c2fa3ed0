import { useEffect, useRef, useState } from 'react';
import type { HistoryEntry } from '../../shared/history';
import { messageOf } from '../../shared/text';
import { call } from '../bridge';

const SCREENFUL = 40;

interface Found {
  entries: HistoryEntry[];
  damagedLines: number;
  newerLines: number;
  state: 'searching' | 'more' | 'all';
  error?: string;
}

export const entryKey = ({ id, hash }: HistoryEntry): string => `${id}:${hash}`;

/** Reads pages until there is a screenful. `version` starts again from the newest entry. */
export function useSearch(query: string, deep: boolean, version: unknown): Found & { loadMore(): void } {
  const [found, setFound] = useState<Found>({ entries: [], damagedLines: 0, newerLines: 0, state: 'searching' });
  const more = useRef(() => {});
  useEffect(() => {
    let wanted = true;
    let cursor: number | null = null;
    const skipped = { damagedLines: 0, newerLines: 0 };
    const entries = new Map<string, HistoryEntry>();
    async function read(): Promise<void> {
      const enough = entries.size + SCREENFUL;
      for (let state: Found['state'] = 'searching'; state === 'searching';) {
        const page = await call('searchHistory', { query, deep, cursor });
        if (!wanted) return;
        // Newest first, so the first entry for a gate is its latest state.
        for (const entry of page.entries) if (!entries.has(entryKey(entry))) entries.set(entryKey(entry), entry);
        cursor = page.cursor;
        skipped.damagedLines += page.damagedLines;
        skipped.newerLines += page.newerLines;
        state = cursor === null ? 'all' : entries.size >= enough ? 'more' : 'searching';
        setFound({ entries: [...entries.values()], ...skipped, state });
      }
    }
    more.current = () =>
      void read().catch((error: unknown) =>
        setFound({ entries: [], ...skipped, state: 'all', error: messageOf(error) }),
      );
    more.current();
    return () => void (wanted = false);
  }, [query, deep, version]);
  return { ...found, loadMore: () => more.current() };
}
