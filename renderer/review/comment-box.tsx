import { useEffect, useRef, type KeyboardEvent } from 'react';
import { linesWords, type Comment } from '../../shared/diff/comments';
import { putComment, removeComments } from './comments';
import { spelledOut } from './line-text';
import { useSession, useSessionState } from './session';

const COMMENT_CHARS = 4000;

export interface Placed {
  comment: Comment;
  /** It went with the last send back. */
  sent: boolean;
  /** It is the reviewer's, and has not been accepted. */
  offered: boolean;
  /** Its line still reads as it did. */
  exact: boolean;
}

export const focusCode = (from: Element): void =>
  from.closest('.code-review')?.querySelector<HTMLElement>('.diff-files')?.focus({ preventScroll: true });

/** Every key is saved as it is typed, so there is nothing to confirm and nothing to lose. */
function Editor({ comment }: { comment: Comment }) {
  const session = useSession();
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    field.current?.focus();
    field.current?.setSelectionRange(COMMENT_CHARS, COMMENT_CHARS);
  }, []);
  function close(): void {
    if (session.state.editing === comment.id) session.set({ editing: null });
    if (!comment.text.trim()) removeComments(session.agentId, [comment]);
  }
  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    // No chord that is typed here may answer the gate.
    event.stopPropagation();
    const isDone = event.key === 'Escape' || (event.key === 'Enter' && (event.ctrlKey || event.metaKey));
    if (!isDone || event.nativeEvent.isComposing) return;
    event.preventDefault();
    session.noteCommentEnded(event.timeStamp);
    focusCode(event.currentTarget);
  }
  return (
    <textarea
      ref={field}
      dir="auto"
      aria-label="Comment"
      placeholder="What should change here?"
      maxLength={COMMENT_CHARS}
      value={comment.text}
      onChange={({ target }) => putComment(session.agentId, { ...comment, text: target.value })}
      onKeyDown={onKeyDown}
      // Going to another window is not leaving the comment.
      onBlur={({ target }) => document.activeElement !== target && close()}
    />
  );
}

export function AcceptButton({ note }: { note: Comment }) {
  const { atGate, agentId } = useSession();
  if (!atGate) return null;
  return (
    <button
      className="bare"
      title="Send it with your decision, as a comment that you can edit"
      onClick={({ currentTarget }) => {
        focusCode(currentTarget);
        putComment(agentId, note);
      }}
    >
      Accept
    </button>
  );
}

export function CommentBox({ comment, sent, offered, exact }: Placed) {
  const session = useSession();
  const isOpen = useSessionState(({ editing }) => editing === comment.id);
  const { at, by, quote, text } = comment;
  const isDraft = !sent && !offered;
  const whose = by === 'reviewer' ? "Reviewer's note" : 'Your comment';
  return (
    <div className={`line-comment${sent || offered ? ' sent' : ''}`} role="group" aria-label={whose}>
      <div className="comment-head">
        <small>
          <strong>{whose}</strong>
          {at && ` on ${linesWords(at)}`}
          {!offered && (sent ? ' · sent' : ' · goes with your decision')}
          {!exact && (by === 'reviewer' && !sent ? ' · not among the lines shown' : ' · that code has changed')}
        </small>
        {isOpen && (
          <button
            className="bare"
            onMouseDown={(event) => event.preventDefault()}
            onClick={({ currentTarget }) => focusCode(currentTarget)}
          >
            Done
          </button>
        )}
        {offered && <AcceptButton note={comment} />}
        {isDraft && !isOpen && (
          <button className="bare" onClick={() => session.set({ editing: comment.id })}>
            Edit
          </button>
        )}
        {isDraft && (
          <button
            className="bare"
            onMouseDown={(event) => event.preventDefault()}
            onClick={({ currentTarget }) => {
              focusCode(currentTarget);
              removeComments(session.agentId, [comment]);
            }}
          >
            Delete
          </button>
        )}
      </div>
      {!exact && quote && <pre>{quote.split('\n').map(spelledOut).join('\n')}</pre>}
      {isOpen ? (
        <Editor comment={comment} />
      ) : (
        <p className="lines" dir="auto">
          {text}
        </p>
      )}
    </div>
  );
}
