// What stands above the code: how to read it, what deserves a look, and all comments.
import type { ReactNode } from 'react';
import { linesWords } from '../../shared/diff/comments';
import type { Point } from '../../shared/diff/views';
import { plural } from '../../shared/text';
import { focusCode } from './comment-box';
import { removeComments } from './comments';
import type { Comments } from './file-view';
import { spelledOut } from './line-text';
import { goToComment } from './moves';
import { PointText } from './points';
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
      className="quiet place"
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

function CommentRows({ comments: { drafts, sent } }: { comments: Comments }) {
  const session = useSession();
  return [...drafts, ...sent].map((comment) => (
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
      ) : (
        <button className="quiet" onClick={() => removeComments(session.agentId, [comment])}>
          Delete
        </button>
      )}
    </li>
  ));
}

export function Overview({ comments, showComments }: { comments: Comments; showComments: boolean }) {
  const { notes, points } = useSession().index;
  const grave = points.filter(({ undermines, kind }) => undermines || kind === 'secret').length;
  return (
    <>
      {notes.map((note) => (
        <p key={note} className="diff-note">
          {spelledOut(note)}
        </p>
      ))}
      {points.length > 0 && (
        <details className="diff-list" open={grave > 0}>
          <summary className={grave ? 'bad' : 'warning'}>{plural(points.length, 'thing')} to look at</summary>
          <ul tabIndex={0} aria-label="Things to look at">
            <Points points={points} />
          </ul>
        </details>
      )}
      {showComments && (
        <div className="diff-list">
          <ul tabIndex={0} aria-label="Comments">
            <CommentRows comments={comments} />
          </ul>
        </div>
      )}
    </>
  );
}
