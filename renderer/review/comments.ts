// The comments that wait to go with the operator's decision. They are a draft, like the note.
import { useMemo } from 'react';
import { noteWith, type Comment } from '../../shared/diff/comments';
import { LIMITS } from '../../shared/limits';
import { plural } from '../../shared/text';
import { get, setDraft, useStore } from '../store';

const commentsKey = (agentId: string): string => `comments:${agentId}`;
export const viewedKey = (agentId: string): string => `viewed:${agentId}`;

/** A draft that cannot be read counts as none. zod would add to every start of the page. */
function parseComments(draft: string | undefined): Comment[] {
  try {
    return (JSON.parse(draft || '[]') as Comment[]).filter(
      ({ text, quote }) => typeof text === 'string' && typeof quote === 'string',
    );
  } catch {
    return [];
  }
}

const stored = (agentId: string): Comment[] => parseComments(get().drafts[commentsKey(agentId)]);
const save = (agentId: string, comments: Comment[]): void =>
  setDraft(commentsKey(agentId), comments.length ? JSON.stringify(comments) : '');

const isWritten = ({ text }: Comment): boolean => text.trim() !== '';

export function useComments(agentId: string): Comment[] {
  const draft = useStore(({ drafts }) => drafts[commentsKey(agentId)]);
  return useMemo(() => parseComments(draft), [draft]);
}

export const useCommentCount = (agentId: string): number => useComments(agentId).filter(isWritten).length;

/** Adds it, or replaces the one with its id. */
export function putComment(agentId: string, comment: Comment): void {
  const comments = stored(agentId);
  const at = comments.findIndex(({ id }) => id === comment.id);
  save(agentId, at < 0 ? [...comments, comment] : comments.with(at, comment));
}

/** The operator's note with the comments that go with it, and what to call once the decision has been taken. */
export function withComments(agentId: string, typed: string): { note: string; onSent(isOver: boolean): void } {
  const comments = stored(agentId).filter(isWritten);
  const note = comments.length ? noteWith(typed, comments) : typed;
  const over = note.length - LIMITS.noteChars;
  if (over > 0)
    throw new Error(`The note and comments are ${plural(over, 'character')} too long. Shorten or delete some.`);
  function onSent(isOver: boolean): void {
    removeComments(agentId, comments);
    // After a send back, the files that come back unchanged are still viewed.
    if (isOver) setDraft(viewedKey(agentId), '');
  }
  return { note, onSent };
}

export const removeComments = (agentId: string, gone: Comment[]): void =>
  save(
    agentId,
    stored(agentId).filter(({ id }) => !gone.some((each) => each.id === id)),
  );
