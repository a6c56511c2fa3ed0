import { longestWaitingFirst } from '../shared/attention';
import type { Card } from '../shared/card';
import type { View } from '../shared/ipc';
import { answer, ask, openAsk } from './actions';
import { visibleIds } from './agents/filters';
import { arrange } from './agents/layout';
import { isArmed } from './arming';
import { get, goTo, openNewTask, set, setDraft, TASK_DRAFT } from './store';

const MOD = navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl';
const VIEWS: View[] = ['agents', 'missions', 'history', 'settings'];

export const NEW_TASK_KEY = `${MOD}+N`;

export const KEYS = [
  [NEW_TASK_KEY, 'New task'],
  ['W', 'Go to the agent that has waited longest'],
  ['J, K', 'Next and previous card'],
  ['O', 'Read the output; arrow keys then scroll it'],
  ['C', 'In the output: select a passage to comment on'],
  ['N', 'Write a note'],
  [`${MOD}+Enter`, 'Proceed, for the output in the reading pane'],
  [`${MOD}+B`, 'Send back, with the note'],
  [`${MOD}+E`, 'Review by agent'],
  [`${MOD}+Shift+E`, 'Research more'],
  ['Tab', 'Reach every other button'],
  ['Esc', 'Back to the card'],
  ['/', 'Search'],
  ['1 to 4', 'Agents, Missions, History, Settings'],
  ['?', 'This list'],
];

export const shownKey = ({ id, gate }: Card): string => [id, gate?.id, gate?.hash].join();

function focus(elementId: string, paneOnly = false): void {
  if (paneOnly) set({ view: 'agents', paneOnly });
  // After React has drawn what the line above asked for.
  queueMicrotask(() => document.getElementById(elementId)?.focus());
}

function move(by: number): void {
  const ids = arrange(visibleIds(get()), get().cards, 1).map(({ id }) => id);
  const next = ids[Math.max(0, ids.indexOf(get().selectedId ?? '') + by)];
  if (next) goTo(next, false);
}

/** On a layout with no Latin letters, the key's place says which letter it is. */
const nameOf = ({ key, code }: KeyboardEvent): string =>
  (/^[ -~]+$/.test(key) ? key : (/^Key(.)$/.exec(code)?.[1] ?? key)).toLowerCase();

/** Deciding takes a chord, and only for the output that is on screen. */
function chordFor(key: string, shiftKey: boolean): (() => void) | undefined {
  if (key === 'n' && !shiftKey) return openNewTask;
  const { cards, selectedId, shown, view } = get();
  const card = cards.get(selectedId ?? '');
  const [first] = card?.gate?.answers ?? [];
  if (!card || !first || view !== 'agents' || shown !== shownKey(card) || !isArmed(card.id)) return undefined;
  if (!document.getElementById('output')?.checkVisibility()) return undefined;
  const chords: Record<string, () => void> = {
    enter: () => answer(card, first),
    b: () => answer(card, first === 'redo' ? 'redo' : 'send-back'),
    e: () => (shiftKey ? openAsk(card, 'research') : ask(card, 'review')),
  };
  return chords[key];
}

function plainKeyFor(key: string): (() => void) | undefined {
  const view = VIEWS[Number(key) - 1];
  if (view) return () => set({ view });
  const keys: Record<string, () => void> = {
    w() {
      const [card] = longestWaitingFirst(get().cards.values());
      if (card) goTo(card.id);
    },
    j: () => move(1),
    k: () => move(-1),
    o: () => focus('output', true),
    n: () => focus('note', true),
    '/': () => focus('search'),
    '?': () => set({ dialog: { kind: 'keys' } }),
  };
  return keys[key];
}

function backToCard(): void {
  const { selectedId, view } = get();
  set({ paneOnly: false, toast: null });
  if (selectedId && view === 'agents') goTo(selectedId, false);
  else if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

/** The first time, the New task dialog takes a moment to load. What is typed meanwhile is the task's. */
function typeAhead(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if ([...event.key].length === 1) setDraft(TASK_DRAFT, `${get().drafts[TASK_DRAFT] ?? ''}${event.key}`);
}

export function onKeyDown(event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  // A held Enter would press whichever button came under it next.
  if (event.repeat && event.key === 'Enter' && target.matches('button')) event.preventDefault();
  if (get().dialog?.kind === 'task' && !document.querySelector('.task-text')) return typeAhead(event);
  if (get().dialog || event.isComposing || event.altKey) return;
  const typing = target.matches('input, textarea, select');
  let action: (() => void) | undefined;
  if (event.ctrlKey || event.metaKey) action = event.repeat ? undefined : chordFor(nameOf(event), event.shiftKey);
  else if (event.key === 'Escape') action = backToCard;
  else if (!typing) action = plainKeyFor(nameOf(event));
  if (!action) return;
  event.preventDefault();
  action();
}
