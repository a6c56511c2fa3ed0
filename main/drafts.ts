// What the operator has typed and not yet sent. The page's own storage is written too late to outlive a kill.
import { app } from 'electron';
import path from 'node:path';
import { DRAFTS_FORMAT } from '../shared/drafts';
import { messageOf } from '../shared/text';
import { peekPrivate, writePrivate } from '../state/private-file';
import { newId } from '../state/write';
import { log } from '../system/log';

const PAUSE_MS = 100;
const MOST_TEXTS = 500;
const MOST_FILES = 20;

const file = path.join(app.getPath('userData'), 'drafts.json');
const stored = peekPrivate(file, DRAFTS_FORMAT);
/** The last one edited comes last. */
const texts = new Map(stored?.texts);
const files = new Map(stored?.files);
let unsaved = false;
let pause: NodeJS.Timeout | undefined;

function write(): void {
  if (!unsaved) return;
  unsaved = false;
  try {
    const kept = { texts: [...texts].slice(-MOST_TEXTS), files: [...files].slice(-MOST_FILES) };
    writePrivate(file, DRAFTS_FORMAT, kept, { flush: false });
  } catch (error) {
    log(messageOf(error));
  }
}
app.on('will-quit', write);

/** A change is written at once, and those that follow it closely are written together. */
function writeSoon(): void {
  if (pause || !unsaved) return;
  write();
  pause = setTimeout(() => {
    pause = undefined;
    writeSoon();
  }, PAUSE_MS);
}

export const readDrafts = (): Record<string, string> => Object.fromEntries(texts);

export function saveDraft(key: string, text: string): void {
  texts.delete(key);
  if (text) texts.set(key, text);
  unsaved = true;
  writeSoon();
}

/** The id by which the window knows a file that the operator picked. It lasts as long as a draft may name it. */
export function rememberFile(picked: string): string {
  const fileId = newId();
  files.set(fileId, picked);
  unsaved = true;
  writeSoon();
  return fileId;
}

export const pickedFile = (fileId: string | null): string | undefined => files.get(fileId ?? '');
