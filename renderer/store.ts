// A copy of the main process's state, and the view's own.
import { create } from 'zustand';
import { longestWaitingFirst } from '../shared/attention';
import type { Card } from '../shared/card';
import type { AppState, Push, View } from '../shared/ipc';
import { idsIn, matcherOf, rowsOf } from './agents/rows';
import { unsettle } from './arming';

export type Dialog =
  | { kind: 'keys' | 'palette' }
  | { kind: 'task' }
  | { kind: 'merge'; missionId: string }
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
  /** The task whose card is selected as soon as it has one. Until then it has the pane. */
  startingTask: string | null;
  /** Asks the list to bring the selected card into view and focus. Changes with each request. */
  reveal: number;
  /** In a narrow window, the pane stands in for the list. */
  paneOnly: boolean;
  /** The gate and output that the pane has on screen. */
  shown: string | null;
  /** The gates that it has had on screen. */
  seen: ReadonlySet<string>;
  /** The pane has the whole width. */
  wide: boolean;
  search: string;
  onlyNeedsYou: boolean;
  showDone: boolean | null;
  /** Counts the times that finished agents were cleared together. */
  cleared: number;
  /** Kept on disk: see drafts.ts. */
  drafts: Record<string, string>;
  dialog: Dialog | null;
  toast: { text: string; failed: boolean } | null;
}

export const NO_FILTER = { search: '', onlyNeedsYou: false } as const;

export const useStore = create<Store>(() => ({
  app: null,
  cards: new Map(),
  view: 'agents',
  selectedId: null,
  startingTask: null,
  reveal: 0,
  paneOnly: false,
  shown: null,
  seen: new Set(),
  wide: false,
  showDone: null,
  cleared: 0,
  ...NO_FILTER,
  drafts: {},
  dialog: null,
  toast: null,
}));

export const { setState: set, getState: get } = useStore;

// A refusal belongs to the view that it was given in.
useStore.subscribe(({ view, toast }, before) => view !== before.view && toast?.failed && set({ toast: null }));

// The pane shows only a card that the list does. One that takes its place unasked is not answered at once.
useStore.subscribe((store, before) => {
  const { cards, search, onlyNeedsYou, selectedId } = store;
  const filtered = search !== before.search || onlyNeedsYou !== before.onlyNeedsYou;
  const card = cards.get(selectedId ?? '');
  if (card ? matcherOf(store)(card) : !filtered) return;
  const next = filtered ? (idsIn(rowsOf(store))[0] ?? null) : null;
  if (next) unsettle(next);
  if (next !== selectedId) set({ selectedId: next });
});
// The keys that closed a dialog may be pressed once too often.
useStore.subscribe(({ dialog, selectedId }, before) => before.dialog && !dialog && selectedId && unsettle(selectedId));
// Choosing another card ends the wait for a new one.
useStore.subscribe(({ selectedId, startingTask }) => selectedId && startingTask && set({ startingTask: null }));

/** Nothing renders before the first push, so the app's state is always there. */
export const useApp = <T>(select: (app: AppState) => T): T => useStore(({ app }) => select(app as AppState));

export const setDraft = (key: string, text: string): void =>
  set(({ drafts }) => ({ drafts: { ...drafts, [key]: text } }));
export const TASK_DRAFT = 'task';

/** A draft outlives its agent, and must not go out with the Proceed of other work under the same id. */
export function noteKey(agentId: string): string {
  const { missionId, task = '' } = get().cards.get(agentId) ?? {};
  return `note:${agentId}:${missionId ?? task.slice(0, 200)}`;
}

export const openNewTask = (): void => set({ dialog: { kind: 'task' } });

export function goTo(agentId: string, clearFilters = true): void {
  set(({ reveal }) => ({
    view: 'agents',
    selectedId: agentId,
    reveal: reveal + 1,
    paneOnly: false,
    ...(clearFilters && NO_FILTER),
  }));
}

const cardOfTask = (missionId: string | null): Card | undefined =>
  missionId
    ? get()
        .cards.values()
        .find((card) => card.missionId === missionId)
    : undefined;

export function followTask(missionId: string): void {
  const card = cardOfTask(missionId);
  if (card) goTo(card.id);
  else set({ view: 'agents', selectedId: null, startingTask: missionId, ...NO_FILTER });
}

/** A task from the terminal is shown too, unless the operator is at work in the window. */
function followNewTasks(before: AppState | null): void {
  const { app, startingTask, selectedId, view, dialog } = get();
  const known = (id: string): boolean => Boolean(before?.missions.some((each) => each.id === id));
  const fresh =
    app !== before &&
    app?.missions.findLast(({ id, isTask, state }) => isTask && state === 'running' && !known(id) && !cardOfTask(id));
  const idle = !dialog && view === 'agents' && (!selectedId || !document.hasFocus());
  if (fresh && idle) return followTask(fresh.id);
  const card = cardOfTask(startingTask);
  if (card && idle && !document.activeElement?.matches('input, textarea')) goTo(card.id);
  else if (card) set({ selectedId: card.id });
  else if (startingTask && known(startingTask) && !app?.missions.some(({ id }) => id === startingTask))
    set({ startingTask: null });
}

/** What a card's buttons would act on. */
export const offerOf = ({ gate, requests }: Card): string =>
  [gate?.id, gate?.hash, gate?.answers[0], requests[0]?.id].join();

export const shownKey = ({ id, gate }: Card): string => [id, gate?.id, gate?.hash].join();

export function applyPush({ replace, cards: changed = [], removed = [], app, show }: Push): void {
  const before = get();
  let { cards, selectedId } = before;
  if (replace || changed.length || removed.length) {
    const next = new Map(replace ? [] : cards);
    for (const id of removed) next.delete(id);
    for (const card of changed) {
      const old = cards.get(card.id);
      if (before.app && (!old || offerOf(old) !== offerOf(card))) unsettle(card.id);
      if (!old && !card.demo && before.app?.demo && !matcherOf(before)(card)) set(NO_FILTER);
      next.set(card.id, card);
    }
    cards = next;
    // An empty pane takes the first agent that needs reading. Focus stays where it is.
    if (!before.startingTask && (!selectedId || !cards.has(selectedId)))
      selectedId = longestWaitingFirst(changed.filter(matcherOf(before)))[0]?.id ?? null;
  }
  // A filter that was chosen for other agents must not hide the first of the next.
  const afresh = !cards.size || (app !== undefined && app.demo !== before.app?.demo);
  set({ cards, selectedId, app: app ?? before.app, ...(afresh && NO_FILTER) });
  followNewTasks(before.app);
  if (show?.newTask) openNewTask();
  else if (show?.agentId) goTo(show.agentId);
  else if (show) set({ view: show.view });
}
