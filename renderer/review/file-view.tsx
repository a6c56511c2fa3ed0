// One file of a diff, under a heading that stays in sight.
import { memo, useEffect, useMemo } from 'react';
import { anchorOf, type Comment } from '../../shared/diff/comments';
import { numberOf, sideOf, type Line } from '../../shared/diff/lines';
import { imageTypeOf, type DiffIndex, type FileSummary } from '../../shared/diff/views';
import { Counts } from './counts';
import { FileLines, RemarksOn, useReveal, type Remarks } from './file-lines';
import { Images } from './images';
import { spelledOut } from './line-text';
import { openInEditor, startComment } from './moves';
import { HEAD_HEIGHT, LINE_HEIGHT } from './rows';
import { useSession, useSessionState } from './session';

export interface Comments {
  drafts: Comment[];
  sent: Comment[];
  /** The reviewer's notes that have not been accepted. */
  offered: Comment[];
}

const STATUS_WORDS = { added: 'new file', deleted: 'deleted', renamed: 'renamed', changed: null };

export const heightOf = ({ lines }: FileSummary, folded: boolean): number =>
  HEAD_HEIGHT + (folded ? 0 : Math.max(2, lines) * LINE_HEIGHT);

function remarksOf(
  { points, of }: DiffIndex,
  { path, oldPath }: FileSummary,
  lines: Line[],
  { drafts, sent, offered }: Comments,
): Remarks {
  const remarks: Remarks = new Map();
  const under = (line: Line | null) => remarks.get(line) ?? remarks.set(line, { comments: [], points: [] }).get(line);
  for (const point of points.filter(({ file }) => file === path)) {
    // Since a send back, the old side is another version than the one that the point speaks of.
    const isHere = (line: Line) =>
      sideOf(line) === point.side && numberOf(line) === point.line && (of !== 'since' || point.side === 'new');
    under(lines.find(isHere) ?? null)?.points.push(point);
  }
  for (const comment of [...sent, ...offered, ...drafts].filter(
    ({ at }) => at && (at.file === path || at.file === oldPath),
  )) {
    const { line = null, exact = true } = anchorOf(comment, lines) ?? {};
    under(line)?.comments.push({ comment, exact, sent: sent.includes(comment), offered: offered.includes(comment) });
  }
  return remarks;
}

function Heading({ file, summary, folded }: { file: number; summary: FileSummary; folded: boolean }) {
  const session = useSession();
  const isViewed = useSessionState((state) => session.isViewed(file, state));
  const isCurrent = useSessionState(({ cursor }) => cursor.file === file);
  const isCursor = useSessionState(({ cursor }) => cursor.file === file && !cursor.line);
  const { path, oldPath, status, mode } = summary;
  // Tab leads through the cursor's file alone, and so out of a diff of any length.
  const tabIndex = isCurrent ? 0 : -1;
  function comment(): void {
    session.moveTo(file, null, 'nearest');
    startComment(session);
  }
  return (
    <div className={`file-head${isCursor ? ' cursor' : ''}`}>
      <button
        className="bare file-name"
        tabIndex={tabIndex}
        aria-expanded={!folded}
        onClick={() => session.fold(file, !folded)}
      >
        <span className="chevron" aria-hidden />
        <span>
          {oldPath && <span className="muted">{spelledOut(oldPath)} → </span>}
          {spelledOut(path)}
        </span>
      </button>
      {[STATUS_WORDS[status], mode, summary.folded].map(
        (word) =>
          word && (
            <span key={word} className="tag">
              {word}
            </span>
          ),
      )}
      <Counts {...summary} />
      <span className="file-tools">
        {session.atGate && (
          <button
            className="bare"
            tabIndex={tabIndex}
            aria-label="Comment on this file"
            title="Comment on this file"
            onClick={comment}
          >
            Comment
          </button>
        )}
        {session.index.hasFiles && status !== 'deleted' && (
          <button
            className="bare"
            tabIndex={tabIndex}
            aria-label="Open in editor"
            title="Open in editor (I)"
            onClick={() => openInEditor(session, file)}
          >
            Open
          </button>
        )}
        <label>
          <input
            type="checkbox"
            tabIndex={tabIndex}
            checked={isViewed}
            onChange={({ target }) => session.setViewed(file, target.checked)}
          />{' '}
          Viewed
        </label>
      </span>
    </div>
  );
}

function WithoutLines({ file, summary: { path, binary, status } }: { file: number; summary: FileSummary }) {
  const { hasFiles } = useSession().index;
  const type = binary && hasFiles && imageTypeOf(path);
  if (type) return <Images file={file} status={status} type={type} />;
  const isEmpty = status === 'added' || status === 'deleted';
  return (
    <p className="no-lines">
      {binary
        ? 'A binary file, which cannot be shown as text.'
        : isEmpty
          ? 'An empty file.'
          : 'Its content is the same.'}
    </p>
  );
}

interface Props {
  file: number;
  summary: FileSummary;
  split: boolean;
  comments: Comments;
}

export const FileView = memo(function FileView({ file, summary, split, comments }: Props) {
  const session = useSession();
  const folded = useSessionState((state) => session.isFolded(file, state));
  const loaded = useSessionState((state) => state.loaded[file]);
  const top = useReveal(useSessionState(({ cursor }) => cursor.file === file && !cursor.line));
  const { path, status, lines } = summary;
  useEffect(() => {
    if (!folded && lines) void session.load(file);
  }, [session, file, folded, lines]);
  const remarks = useMemo(
    () => remarksOf(session.index, summary, (!folded && loaded?.lines) || [], comments),
    [session, summary, folded, loaded, comments],
  );
  // A new or deleted file has only one side.
  const layout = { file, path, remarks, split: split && status !== 'added' && status !== 'deleted' };
  return (
    <div className="diff-file" role="group" aria-label={spelledOut(path)} data-file={file}>
      <div ref={top} className="file-top" />
      <Heading file={file} summary={summary} folded={folded} />
      {(folded || loaded || !lines) && <RemarksOn remarks={remarks} line={null} />}
      {!folded && !lines && <WithoutLines file={file} summary={summary} />}
      {!folded &&
        lines > 0 &&
        (loaded ? (
          <FileLines loaded={loaded} {...layout} />
        ) : (
          <div className="undrawn" style={{ height: lines * LINE_HEIGHT }} />
        ))}
    </div>
  );
});
