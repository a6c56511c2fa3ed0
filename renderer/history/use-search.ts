import { useEffect, useRef, useState } from 'react';
import type { HistoryEntry, Kind } from '../../shared/history';
import { messageOf } from '../../shared/text';
import { call } from '../bridge';

const SCREENFUL = 40;
/** What rules allowed is folded away, so it hardly fills the screen. */
const FOLDED_SHARE = 0.04;

export interface Search {
  query: string;
  deep: boolean;
  kind?: Kind;
}

interface Found {
  entries: HistoryEntry[];
  damagedLines: number;
  newerLines: number;
  state: 'searching' | 'more' | 'all';
  error?: string;
}

export const entryKey = ({ id, hash }: HistoryEntry): string => `${id}:${hash}`;

export const folds = ({ query, kind }: Omit<Search, 'deep'>): boolean => !query.trim() && !kind;

/** Reads pages until there is a screenful. `version` starts again from the newest entry. */
export function useSearch({ query, deep, kind }: Search, version: unknown): Found & { loadMore(): void } {
  const [found, setFound] = useState<Found>({ entries: [], damagedLines: 0, newerLines: 0, state: 'searching' });
  const more = useRef(() => {});
  const depth = useRef({ of: '', filled: 0 });
  useEffect(() => {
    let wanted = true;
    let cursor: number | null = null;
    let filled = 0;
    const asked = JSON.stringify([query, deep, kind]);
    const skipped = { damagedLines: 0, newerLines: 0 };
    const entries = new Map<string, HistoryEntry>();
    async function read(): Promise<void> {
      const enough = Math.max(filled + SCREENFUL, depth.current.of === asked ? depth.current.filled : 0);
      for (let state: Found['state'] = 'searching'; state === 'searching';) {
        const page = await call('searchHistory', { query, deep, kind, cursor });
        if (!wanted) return;
        // Newest first, so the first entry for a gate is its latest state.
        for (const entry of page.entries) {
          if (entries.has(entryKey(entry))) continue;
          entries.set(entryKey(entry), entry);
          filled += entry.action === 'rule' && folds({ query, kind }) ? FOLDED_SHARE : 1;
        }
        cursor = page.cursor;
        skipped.damagedLines += page.damagedLines;
        skipped.newerLines += page.newerLines;
        state = cursor === null ? 'all' : filled >= enough ? 'more' : 'searching';
        // A list that is read again must not shrink under the reader meanwhile.
        if (state === 'searching' && depth.current.of === asked && filled < depth.current.filled) continue;
        depth.current = { of: asked, filled };
        setFound({ entries: [...entries.values()], ...skipped, state });
      }
    }
    more.current = () =>
      void read().catch((error: unknown) =>
        setFound({ entries: [], ...skipped, state: 'all', error: messageOf(error) }),
      );
    more.current();
    return () => void (wanted = false);
  }, [query, deep, kind, version]);
  return { ...found, loadMore: () => more.current() };
}
