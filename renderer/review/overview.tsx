// What stands above the code: how to read it, what deserves a look, and all comments.
import type { ReactNode } from 'react';
import { linesWords } from '../../shared/diff/comments';
import type { Point } from '../../shared/diff/views';
import { plural } from '../../shared/text';
import { AcceptButton, focusCode } from './comment-box';
import { removeComments } from './comments';
import type { Comments } from './file-view';
import { spelledOut } from './line-text';
import { goToComment } from './moves';
import { isGrave, PointText } from './points';
import { useSession } from './session';

/** A file that is not in this diff, as since a send back, is named but leads nowhere. */
function Link({ path, go, children }: { path: string; go(file: number): unknown; children?: ReactNode }) {
  const file = useSession().index.files.findIndex((each) => each.path === path);
  const name = (
    <>
      {spelledOut(path)}
      {children}
    </>
  );
  if (file < 0) return <span className="place">{name} (no change here)</span>;
  return (
    <button
      className="bare place"
      onClick={({ currentTarget }) => {
        focusCode(currentTarget);
        go(file);
      }}
    >
      {name}
    </button>
  );
}

function Points({ points }: { points: Point[] }) {
  const session = useSession();
  return points.map((point, at) => (
    <li key={at}>
      <Link path={point.file} go={(file) => session.goTo({ file, side: point.side, line: point.line ?? 0 })}>
        {point.line && `:${point.line}`}
      </Link>{' '}
      <PointText point={point} />
    </li>
  ));
}

function CommentRows({ comments: { drafts, sent, offered } }: { comments: Comments }) {
  const session = useSession();
  // A note keeps its row when it is accepted, so that nothing moves under the pointer.
  const notes = [...offered, ...drafts.filter(({ by }) => by === 'reviewer')].toSorted((a, b) =>
    a.id.localeCompare(b.id, 'en', { numeric: true }),
  );
  return [...new Set([...notes, ...drafts, ...sent])].map((comment) => (
    <li key={comment.id}>
      {comment.at ? (
        <Link path={comment.at.file} go={() => goToComment(session, comment)}>
          , {linesWords(comment.at)}
        </Link>
      ) : (
        <span className="place">The output</span>
      )}{' '}
      <bdi>{comment.text}</bdi>{' '}
      {sent.includes(comment) ? (
        <span className="tag">sent</span>
      ) : offered.includes(comment) ? (
        <>
          <span className="tag">reviewer</span> <AcceptButton note={comment} />
        </>
      ) : (
        <button className="bare" onClick={() => removeComments(session.agentId, [comment])}>
          Delete
        </button>
      )}
    </li>
  ));
}

export const CommentList = ({ comments }: { comments: Comments }) => (
  <ul className="diff-list comment-list" tabIndex={0} aria-label="Comments">
    <CommentRows comments={comments} />
  </ul>
);

/** It scrolls away with the code, where each point stands again at its line. */
export function Overview() {
  const { notes, points } = useSession().index;
  const [grave, others] = [points.filter(isGrave), points.filter((point) => !isGrave(point))];
  return (
    <>
      {notes.map((note) => (
        <p key={note} className="diff-note">
          {spelledOut(note)}
        </p>
      ))}
      {grave.length > 0 && (
        <ul className="diff-list" aria-label="Things to look at">
          <Points points={grave} />
        </ul>
      )}
      {others.length > 0 && (
        <details className="diff-list">
          <summary className="warning">
            {plural(others.length, grave.length ? 'more thing' : 'thing')} worth a look
          </summary>
          <ul>
            <Points points={others} />
          </ul>
        </details>
      )}
    </>
  );
}
