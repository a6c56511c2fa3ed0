// Turns a key into one of the commands.
import { agentCommands, windowCommands } from './commands';
import { get, goTo, set, setDraft, TASK_DRAFT } from './store';

const IS_MAC = navigator.userAgent.includes('Mac');

/** As the operator's keyboard has it. */
export const keyWords = (key: string): string =>
  key
    .split('+')
    .map((part) => (part === 'mod' ? (IS_MAC ? '⌘' : 'Ctrl') : part.charAt(0).toUpperCase() + part.slice(1)))
    .join('+');

/** Those that are no command, or that are one only at a gate or a request. */
export const OTHER_KEYS = [
  ['mod+enter', 'Proceed, or allow once, for what is in the pane'],
  ['mod+b', 'Send back or redo with your note, or deny'],
  ['mod+shift+enter', 'Allow from now on, by a rule'],
  ['mod+e', 'Review by agent'],
  ['mod+shift+e', 'Research more'],
  ['c', 'In the output or the code: comment'],
  ['esc', 'Back to the card'],
] as const;

/** A key goes by its letter. Where a layout has no Latin letter, digit or slash there, it goes by its place. */
function nameOf({ key, code, shiftKey }: KeyboardEvent): string {
  if (/^([a-z]+|[/?])$/i.test(key)) return key.toLowerCase();
  if (code === 'Slash') return shiftKey ? '?' : '/';
  const [, letter, digit] = /^Key(.)$|^Digit(.)$/.exec(code) ?? [];
  return (/^[ -~]$/.test(key) ? null : letter?.toLowerCase()) ?? digit ?? key;
}

function backToCard(): void {
  const { selectedId, view } = get();
  // Whatever becomes of the card, the next keys must not go into a note.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  set({ paneOnly: false, toast: null });
  if (selectedId && view === 'agents') goTo(selectedId, false);
}

/** The first time, the New task dialog takes a moment to load. What is typed meanwhile is the task's. */
function typeAhead(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if ([...event.key].length === 1) setDraft(TASK_DRAFT, `${get().drafts[TASK_DRAFT] ?? ''}${event.key}`);
}

function actionFor(event: KeyboardEvent, target: HTMLElement): (() => void) | undefined {
  // On macOS, Ctrl with a letter moves the caret.
  const [mod, other] = IS_MAC ? [event.metaKey, event.ctrlKey] : [event.ctrlKey, event.metaKey];
  if (other || event.altKey || (mod && event.repeat)) return undefined;
  if (event.key === 'Escape') return backToCard;
  const typing = target.matches('input:not([type=radio], [type=checkbox]), textarea, select');
  if (typing && !mod) return undefined;
  const key = mod ? `mod+${event.shiftKey ? 'shift+' : ''}${nameOf(event)}` : nameOf(event);
  // A chord in any other box is meant for that box.
  const answering = !typing || target.id === 'note' ? agentCommands() : [];
  return [...answering, ...windowCommands()].find((command) => command.key === key)?.run;
}

export function onKeyDown(event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  // A held Enter would press whichever button came under it next. With Ctrl, it is meant for the pane.
  if (event.key === 'Enter' && (event.repeat || event.ctrlKey || event.metaKey) && target.matches('button'))
    event.preventDefault();
  if (get().dialog?.kind === 'task' && !document.querySelector('.task-text')) return typeAhead(event);
  const action = get().dialog || event.isComposing ? undefined : actionFor(event, target);
  if (!action) return;
  event.preventDefault();
  action();
}

let lastClicked: Element | null = null;

/** The second half of a double click never presses a button that the first half brought under the pointer. */
export function onClickCapture(event: MouseEvent): void {
  const button = (event.target as Element).closest('button');
  if (event.detail <= 1) lastClicked = button;
  if (event.detail <= 1 || !button || button === lastClicked) return;
  event.preventDefault();
  event.stopPropagation();
}
