// All that is typed and not yet sent is a draft: a text in the store, which the main process keeps on disk.
import { useMemo } from 'react';
import { call } from './bridge';
import { get, set, setDraft, useStore } from './store';

/** Call once. */
export async function keepDrafts(): Promise<void> {
  const saved = await call('readDrafts');
  const typedMeanwhile = get().drafts;
  set({ drafts: saved });
  useStore.subscribe(({ drafts }, before) => {
    if (drafts === before.drafts) return;
    for (const key of Object.keys({ ...before.drafts, ...drafts }))
      if (drafts[key] !== before.drafts[key]) void call('saveDraft', { key, text: drafts[key] ?? '' });
  });
  set({ drafts: { ...saved, ...typedMeanwhile } });
}

/** A whole form as one draft. If its shape changes, so must its key. */
export function formDraft<T>(key: string) {
  const parse = (text: string | undefined): T | null => (text ? (JSON.parse(text) as T) : null);
  return {
    read: (): T | null => parse(get().drafts[key]),
    write: (value: T | null): void => setDraft(key, value ? JSON.stringify(value) : ''),
    useValue(): T | null {
      const text = useStore(({ drafts }) => drafts[key]);
      return useMemo(() => parse(text), [text]);
    },
  };
}
