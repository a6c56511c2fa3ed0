// The viewer's keys. They go by their place on the keyboard, so they work in every layout.
import { openInEditor, showMore, startComment, stepChange, stepFile, stepLine, toggleViewed } from './moves';
import type { Session } from './session';

export const DIFF_KEYS = [
  ['], [', 'Next and previous file'],
  ['. and ,', 'Next and previous change'],
  ['↓, ↑', 'Next and previous line; with Shift, select lines'],
  ['C', 'Comment on the line, or on the file from its heading'],
  ['V', 'Mark the file as viewed, and go on'],
  ['X', 'Fold or unfold the file'],
  ['E', 'Show more lines around the change'],
  ['F', 'Search; Enter and Shift+Enter then step through the matches'],
  ['S', 'Split or unified'],
  ['T', 'Show or hide the file list'],
  ['I', 'Open the file in your editor'],
] as const;

export interface Switches {
  search(): void;
  split(): void;
  tree(): void;
}

/** `inCode`: the focus is on the code itself, and not on a list that has its own use for arrows. */
export function actionFor(session: Session, switches: Switches, event: KeyboardEvent, inCode: boolean) {
  const { code, shiftKey } = event;
  const fold = (): void => session.fold(session.state.cursor.file, !session.isFolded(session.state.cursor.file));
  if (inCode && (code === 'ArrowDown' || code === 'ArrowUp'))
    return () => stepLine(session, code === 'ArrowDown' ? 1 : -1, shiftKey);
  const moves: Record<string, () => unknown> = {
    BracketRight: () => stepFile(session, 1),
    BracketLeft: () => stepFile(session, -1),
    Period: () => stepChange(session, 1),
    Comma: () => stepChange(session, -1),
  };
  // A held key moves on, but never marks a run of files as viewed.
  const once: Record<string, () => unknown> = {
    KeyC: () => startComment(session),
    KeyV: () => toggleViewed(session),
    KeyX: fold,
    KeyE: () => showMore(session),
    KeyI: () => openInEditor(session, session.state.cursor.file),
    KeyF: switches.search,
    KeyS: switches.split,
    KeyT: switches.tree,
  };
  return shiftKey ? undefined : (moves[code] ?? (event.repeat ? undefined : once[code]));
}
