// A copy of the main process's state, and the view's own.
import { create } from 'zustand';
import { needsYou } from '../shared/attention';
import type { Card } from '../shared/card';
import type { AppState, Push, View } from '../shared/ipc';
import type { Domain } from '../shared/row';
import { unsettle } from './arming';

export type StatusFilter = 'all' | 'needs-you' | 'working' | 'failed' | 'done';

export type Dialog =
  | { kind: 'keys' }
  | { kind: 'ask'; job: 'review' | 'research'; card: Card }
  | { kind: 'payer'; onChosen(): void }
  | { kind: 'continue' | 'cap'; agentId: string }
  | { kind: 'grant'; card: Card; requestId: string }
  | { kind: 'confirm'; title: string; text: string; label: string; onConfirm(): void };

interface Store {
  app: AppState | null;
  cards: ReadonlyMap<string, Card>;
  view: View;
  selectedId: string | null;
  /** Asks the list to bring the selected card into view and focus. Changes with each request. */
  reveal: number;
  /** In a narrow window, the pane stands in for the list. */
  paneOnly: boolean;
  /** The gate and output that the pane has on screen. */
  shown: string | null;
  search: string;
  status: StatusFilter;
  domain: Domain | null;
  drafts: Record<string, string>;
  dialog: Dialog | null;
  toast: { text: string; failed: boolean } | null;
}

export const NO_FILTER = { search: '', status: 'all', domain: null } as const;

export const useStore = create<Store>(() => ({
  app: null,
  cards: new Map(),
  view: 'agents',
  selectedId: null,
  reveal: 0,
  paneOnly: false,
  shown: null,
  ...NO_FILTER,
  drafts: {},
  dialog: null,
  toast: null,
}));

export const { setState: set, getState: get } = useStore;

// A refusal belongs to the view that it was given in.
useStore.subscribe(({ view, toast }, before) => view !== before.view && toast?.failed && set({ toast: null }));

/** Nothing renders before the first push, so the app's state is always there. */
export const useApp = <T>(select: (app: AppState) => T): T => useStore(({ app }) => select(app as AppState));

export const setDraft = (key: string, text: string): void =>
  set(({ drafts }) => ({ drafts: { ...drafts, [key]: text } }));
export const noteKey = (agentId: string): string => `note:${agentId}`;

export function goTo(agentId: string, clearFilters = true): void {
  set(({ reveal }) => ({ view: 'agents', selectedId: agentId, reveal: reveal + 1, ...(clearFilters && NO_FILTER) }));
}

/** What a card's buttons would act on. */
export const offerOf = ({ gate, requests }: Card): string =>
  [gate?.id, gate?.hash, gate?.answers[0], requests[0]?.id].join();

export function applyPush({ replace, cards: changed = [], removed = [], app, show }: Push): void {
  const before = get();
  let { cards, selectedId } = before;
  if (replace || changed.length || removed.length) {
    const next = new Map(replace ? [] : cards);
    for (const id of removed) next.delete(id);
    for (const card of changed) {
      const old = cards.get(card.id);
      if (before.app && (!old || offerOf(old) !== offerOf(card))) unsettle(card.id);
      next.set(card.id, card);
    }
    cards = next;
    // An empty pane takes the first agent that needs reading. Focus stays where it is.
    if (!selectedId || !cards.has(selectedId)) selectedId = changed.find(needsYou)?.id ?? null;
  }
  set({ cards, selectedId, app: app ?? before.app });
  if (show?.agentId) goTo(show.agentId);
  else if (show) set({ view: show.view });
}
