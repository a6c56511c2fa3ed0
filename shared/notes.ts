// What the operator has told an agent. It is kept in the agent's record, so a later worker can be told too.
import * as z from 'zod/mini';

/** A session sets longer text from a hook aside in a file, where its model may never look. */
export const MESSAGE_CHARS = 8000;
const NOTES_KEPT = 200;

export const noteSchema = z.object({
  id: z.string(),
  /** A message, or the note that went with a decision or a reopening. */
  kind: z.enum(['message', 'reopen', 'advance', 'redo', 'stop']),
  stage: z.int(),
  text: z.string(),
  at: z.number(),
  /** It is in the agent's conversation. */
  heard: z.boolean(),
});
export type Note = z.infer<typeof noteSchema>;

interface Noted {
  notes: Note[];
}

export const isMessage = ({ kind }: Note): boolean => kind === 'message' || kind === 'reopen';
export const unheard = ({ notes }: Noted): Note[] => notes.filter(({ heard }) => !heard);
/** What an agent is woken for. It changes when one is heard, as they may take several tellings. */
export const idsOf = (notes: Note[]): string => notes.map(({ id }) => id).join();

export function withNote<T extends Noted>(record: T, note: Note): T {
  if (!note.text) return record;
  const oldest = record.notes.length >= NOTES_KEPT ? record.notes.findIndex(({ heard }) => heard) : null;
  if (oldest === -1) throw new Error(`${NOTES_KEPT} messages are waiting for it already. Take some back first.`);
  return { ...record, notes: [...record.notes.filter((_, at) => at !== oldest), note] };
}

/** The oldest unheard notes that fit in one telling, and the record once they are told. */
export function nextToHear<T extends Noted>(record: T): { told: Note[]; record: T } {
  let room = MESSAGE_CHARS;
  const told = unheard(record).filter(({ text }, at) => (room -= text.length + 200) >= 0 || at === 0);
  const notes = record.notes.map((note) => (told.includes(note) ? { ...note, heard: true } : note));
  return { told, record: told.length ? { ...record, notes } : record };
}

const OPENINGS: Record<Note['kind'], string> = {
  message: 'A message from your operator',
  reopen: 'Your operator reopened your finished work. Do what this says, then call gate again with the full output',
  advance: "Your operator's note with an approval",
  redo: 'Why your work was sent back',
  stop: "Your operator's note on stopping you",
};

export const noteInWords = ({ id, kind, stage, text }: Note): string =>
  `${OPENINGS[kind]} (stage ${stage}, note ${id}):\n${text}`;

/** Begins a turn, in which the hooks then give the message. */
export const WAKING = 'Your operator has sent word through AgenticOS. Go on with your supervised work.';

export const tellingOf = (notes: Note[]): string =>
  notes.length ? [...notes.map(noteInWords), 'A message approves no gate.'].join('\n\n') : '';
