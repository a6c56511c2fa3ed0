// A reviewer's notes as comments that the operator can accept.
import type { Comment } from '../../shared/diff/comments';
import type { PlacedNote } from '../../shared/verdict';

/** The id comes from the note, so that an accepted one is known again after an edit or a restart. */
const asComment = ({ file, side, line, quote, text }: PlacedNote): Comment => ({
  id: JSON.stringify([file, side, line, text]),
  by: 'reviewer',
  at: { file, side, line, endLine: null },
  quote,
  text,
});

/** Those that are not on show already, as a draft or as sent. */
export function offeredNotes(placed: PlacedNote[], drafts: Comment[], sent: Comment[]): Comment[] {
  const notes = new Map(placed.map(asComment).map((note) => [note.id, note]));
  for (const { id } of drafts) notes.delete(id);
  for (const { at, quote, text } of sent) if (at) notes.delete(asComment({ ...at, quote, text }).id);
  return [...notes.values()];
}
