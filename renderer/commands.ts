// All that a key or the palette can do just now. Whatever acts on an agent acts on the one in the pane.
import { longestWaitingFirst } from '../shared/attention';
import type { Card } from '../shared/card';
import type { View } from '../shared/ipc';
import {
  act,
  answer,
  answerRequest,
  ask,
  clearDone,
  continueAgent,
  dismiss,
  focusPane,
  focusSearch,
  openAsk,
  refOf,
  reply,
  stop,
} from './actions';
import { idsIn, rowsOf } from './agents/rows';
import { isArmed } from './arming';
import { get, goTo, openNewTask, set, shownKey } from './store';

export interface Command {
  name: string;
  /** As keyboard.ts spells keys. */
  key?: string;
  run(): void;
}

const VIEWS: View[] = ['agents', 'missions', 'history', 'settings'];

function move(by: number): void {
  const ids = idsIn(rowsOf(get()));
  const next = ids[Math.max(0, ids.indexOf(get().selectedId ?? '') + by)];
  if (next) goTo(next, false);
}

function stepTab(by: number): void {
  const tabs = [...document.querySelectorAll<HTMLElement>('.pane [role=tab]')];
  tabs.at((tabs.findIndex(({ ariaSelected }) => ariaSelected === 'true') + by) % tabs.length)?.click();
  focusPane();
}

/** The card whose gate or request is on screen this instant. */
function cardInPane(): Card | undefined {
  const { cards, selectedId, shown, view } = get();
  const card = cards.get(selectedId ?? '');
  const visible = view === 'agents' && document.getElementById('output')?.checkVisibility();
  return card && visible && shown === shownKey(card) && isArmed(card.id) ? card : undefined;
}

function requestCommands(
  card: Card,
  { id: requestId, asks, repeatable }: Card['requests'][number],
): (Command | false)[] {
  const give = (allow: boolean) => () => answerRequest(card, requestId, { allow });
  return [
    asks !== 'question' && { name: asks === 'plan' ? 'Approve plan' : 'Allow once', key: 'mod+enter', run: give(true) },
    repeatable && {
      name: 'Allow from now on…',
      key: 'mod+shift+enter',
      run: () => set({ dialog: { kind: 'grant', card, requestId } }),
    },
    {
      name: asks === 'permission' ? 'Deny' : asks === 'plan' ? 'Keep planning' : 'Decline',
      key: 'mod+b',
      run: give(false),
    },
  ];
}

/** No key goes against a verdict or a check, or cuts short a review that was just asked for. */
function gateCommands(card: Card, { answers, job, checks }: NonNullable<Card['gate']>): (Command | false)[] {
  const idle = answers.length > 0 && (!job || job.error !== null);
  const checking = checks.some(({ state }) => state === 'running' || state === 'queued');
  return [
    answers.includes('proceed') && {
      name: 'Proceed',
      key: idle ? 'mod+enter' : undefined,
      run: () => answer(card, 'proceed'),
    },
    answers.includes('redo') && { name: 'Redo stage', key: 'mod+b', run: () => answer(card, 'redo') },
    answers.includes('send-back') && { name: 'Send back', key: 'mod+b', run: () => answer(card, 'send-back') },
    answers.includes('override') && { name: 'Proceed anyway', run: () => answer(card, 'override') },
    idle && { name: 'Review by agent', key: 'mod+e', run: () => ask(card, 'review') },
    idle && { name: 'Focus a review…', run: () => openAsk(card, 'review') },
    idle && { name: 'Research more', key: 'mod+shift+e', run: () => openAsk(card, 'research') },
    answers.length > 0 &&
      checks.length > 0 && {
        name: checking ? 'Cancel checks' : 'Run checks again',
        run: () => void act(checking ? 'cancelChecks' : 'rerunChecks', refOf(card)),
      },
  ];
}

export function agentCommands(): Command[] {
  const card = cardInPane();
  if (!card) return [];
  const { id: agentId, gate, worker } = card;
  const [request] = card.requests;
  const commands = [
    ...(request ? (request.answerable ? requestCommands(card, request) : []) : gate ? gateCommands(card, gate) : []),
    (card.canContinue || card.canReopen) && {
      name: card.canReopen ? 'Reopen…' : 'Continue…',
      run: () => continueAgent(agentId),
    },
    worker === 'running' && !card.canReopen && { name: 'Pause', run: () => void act('pauseAgent', { agentId }) },
    worker === 'paused' && { name: 'Resume', run: () => void act('resumeAgent', { agentId }) },
    (card.canStop || gate?.answers.includes('stop') === true) && { name: 'Stop…', run: () => stop(card) },
    card.canDismiss && { name: 'Dismiss', run: () => dismiss(card) },
  ];
  return commands.filter((each) => each !== false);
}

export function windowCommands(): Command[] {
  const { cards, selectedId, wide } = get();
  const card = cards.get(selectedId ?? '');
  return [
    { name: 'New task', key: 'mod+n', run: openNewTask },
    {
      name: 'Go to the agent that has waited longest',
      key: 'w',
      run: () =>
        longestWaitingFirst(cards.values())
          .slice(0, 1)
          .forEach(({ id }) => goTo(id)),
    },
    { name: 'Next card', key: 'j', run: () => move(1) },
    { name: 'Previous card', key: 'k', run: () => move(-1) },
    { name: 'Go into the pane', key: 'o', run: focusPane },
    { name: 'Next tab of the pane', key: 'l', run: () => stepTab(1) },
    { name: 'Previous tab of the pane', key: 'h', run: () => stepTab(-1) },
    { name: 'Write a note or message', key: 'n', run: () => card && reply(card) },
    { name: wide ? 'Show the list' : 'Give the pane the whole width', key: 'z', run: () => set({ wide: !wide }) },
    { name: 'Search', key: '/', run: focusSearch },
    ...VIEWS.map((view, at) => ({
      name: `Go to ${view.charAt(0).toUpperCase()}${view.slice(1)}`,
      key: String(at + 1),
      run: () => set({ view, paneOnly: false }),
    })),
    { name: 'Find a command or an agent', key: 'mod+k', run: () => set({ dialog: { kind: 'palette' } }) },
    { name: 'List the keys', key: '?', run: () => set({ dialog: { kind: 'keys' } }) },
    { name: 'Clear finished agents…', run: clearDone },
    ...(['dark', 'light', 'system'] as const).map((theme) => ({
      name: `Use the ${theme} theme`,
      run: () => void act('saveSettings', { theme }),
    })),
  ];
}
