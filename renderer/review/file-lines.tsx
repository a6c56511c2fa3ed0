// The lines of one file, unified or side by side.
import { Fragment, memo, useEffect, useMemo, useRef, type MouseEvent } from 'react';
import { numberOf, type Hunk, type Line, type Side } from '../../shared/diff/lines';
import type { Point } from '../../shared/diff/views';
import { plural } from '../../shared/text';
import { CommentBox, type Placed } from './comment-box';
import { LineText, spelledOut } from './line-text';
import { MORE_LINES, startComment } from './moves';
import { Near } from './near';
import { PointText } from './points';
import { blocksOf, gapBefore, LINE_HEIGHT, type Block, type Span } from './rows';
import { useSession, useSessionState, type Loaded } from './session';
import { useColours } from './use-colour';

const SIGNS = { added: '+', removed: '-', same: ' ' };

/** What stands under lines. */
export type Remarks = Map<Line | null, { comments: Placed[]; points: Point[] }>;

interface Layout {
  file: number;
  path: string;
  split: boolean;
  markCrlf: boolean;
  remarks: Remarks;
}

/** Brings the element on screen when the cursor has just been sent to it. */
export function useReveal(isCursor: boolean) {
  const session = useSession();
  const element = useRef<HTMLDivElement>(null);
  const reveal = useSessionState(({ cursor }) => (isCursor ? cursor.reveal : null));
  useEffect(() => {
    if (!reveal) return;
    // A line may be taller than the screen.
    (element.current?.querySelector('.match') ?? element.current)?.scrollIntoView({ block: reveal });
    session.set({ cursor: { ...session.state.cursor, reveal: null } });
  }, [reveal, session]);
  return element;
}

const inMargin = (event: MouseEvent): boolean => !(event.target as Element).closest('code');

interface CellProps extends Pick<Layout, 'file' | 'markCrlf'> {
  line: Line;
  /** Null in the unified view, which shows both numbers. */
  side: Side | null;
  spans: Span[] | undefined;
}

const Cell = memo(function Cell({ file, line, side, spans, markCrlf }: CellProps) {
  const session = useSession();
  const isCursor = useSessionState(({ cursor }) => cursor.line === line);
  const isChosen = useSessionState(({ cursor }) => cursor.range.length > 1 && cursor.range.includes(line));
  const query = useSessionState((state) => state.query);
  const element = useReveal(isCursor);
  function onMouseDown(event: MouseEvent): void {
    if (event.button !== 0 || (!inMargin(event) && event.shiftKey)) return;
    if (event.shiftKey) getSelection()?.removeAllRanges();
    session.moveTo(file, line, null, event.shiftKey);
  }
  return (
    <div
      ref={element}
      className={`line ${line.kind}${isCursor ? ' cursor' : ''}${isChosen ? ' chosen' : ''}`}
      onMouseDown={onMouseDown}
      // Dragging down the margin selects lines, and letting go there comments on them.
      onMouseEnter={(event) =>
        event.buttons === 1 &&
        inMargin(event) &&
        session.state.cursor.file === file &&
        session.moveTo(file, line, null, true)
      }
      onMouseUp={(event) =>
        event.button === 0 && inMargin(event) && session.state.cursor.line === line && startComment(session)
      }
    >
      {side !== 'new' && <span className="number" data-number={line.kind === 'added' ? '' : line.old} />}
      {side !== 'old' && <span className="number" data-number={line.kind === 'removed' ? '' : line.new} />}
      <span className="sign">{SIGNS[line.kind]}</span>
      <LineText line={line} spans={spans} query={query} markCrlf={markCrlf} />
    </div>
  );
});

export function RemarksOn({ remarks, line }: { remarks: Remarks; line: Line | null }) {
  const { points = [], comments = [] } = remarks.get(line) ?? {};
  return (
    <>
      {points.map((point, at) => (
        <p key={at} className="line-point">
          <PointText point={point} />
        </p>
      ))}
      {comments.map((placed) => (
        <CommentBox key={placed.comment.id} {...placed} />
      ))}
    </>
  );
}

function Rows({ block, file, path, split, markCrlf, remarks }: Layout & { block: Block }) {
  const colours = useColours(path, block.run);
  const cell = (line: Line | null, side: Side | null) =>
    line ? (
      <Cell file={file} line={line} side={side} spans={colours?.get(line)} markCrlf={markCrlf} />
    ) : (
      <div className="line absent" />
    );
  return block.rows.map(([old, now]) => {
    const lines = [...new Set([old, now])].filter((line) => line !== null);
    return (
      <Fragment key={lines.map((line) => line.kind + numberOf(line)).join()}>
        {split ? (
          <div className="pair">
            {cell(old, 'old')}
            {cell(now, 'new')}
          </div>
        ) : (
          cell(now, null)
        )}
        {lines.map((line) => remarks.has(line) && <RemarksOn key={line.kind} remarks={remarks} line={line} />)}
      </Fragment>
    );
  });
}

function Blocks({ hunk, ...layout }: Layout & { hunk: Hunk }) {
  const blocks = useMemo(() => blocksOf(hunk.lines, layout.split), [hunk, layout.split]);
  const cursorLine = useSessionState(({ cursor }) => (cursor.file === layout.file ? cursor.line : null));
  const editing = useSessionState((state) => state.editing);
  const isBusy = (line: Line): boolean =>
    line === cursorLine ||
    Boolean(editing && layout.remarks.get(line)?.comments.some(({ comment }) => comment.id === editing));
  return blocks.map((block, at) => (
    <Near key={at} estimate={block.rows.length * LINE_HEIGHT} keep={blocks.length === 1 || block.lines.some(isBusy)}>
      {() => <Rows block={block} {...layout} />}
    </Near>
  ));
}

function Gap({ file, count, next }: { file: number; count: number | null; next: Hunk | undefined }) {
  const session = useSession();
  const { hasFiles } = session.index;
  if (count === 0 || (!next && !hasFiles)) return null;
  const widen = (most: number) => () => void session.widen(file, next?.lines[0], most);
  return (
    <div className="gap">
      {hasFiles && (count === null || count > MORE_LINES) && (
        <button className="bare" tabIndex={-1} onClick={widen(MORE_LINES)}>
          Show more
        </button>
      )}
      {hasFiles && (
        <button className="bare" tabIndex={-1} onClick={widen(Infinity)}>
          {count === null ? 'Show the rest' : `Show ${plural(count, 'unchanged line')}`}
        </button>
      )}
      {!hasFiles && count !== null && <span>{plural(count, 'unchanged line')}</span>}
      <code>{spelledOut(next?.heading.trim() ?? '')}</code>
    </div>
  );
}

export function FileLines({
  loaded: { hunks, lines, whole },
  ...layout
}: Omit<Layout, 'markCrlf'> & { loaded: Loaded }) {
  const markCrlf = useMemo(() => lines.some(({ ending }) => !ending), [lines]);
  const cursorLine = useSessionState(({ cursor }) => (cursor.file === layout.file ? cursor.line : null));
  return (
    <>
      {hunks.map((hunk, at) => (
        <Near
          key={hunk.lines.find(({ kind }) => kind !== 'same')?.new ?? -at}
          estimate={(hunk.lines.length + 1) * LINE_HEIGHT}
          keep={cursorLine !== null && hunk.lines.includes(cursorLine)}
        >
          {() => (
            <>
              <Gap file={layout.file} count={gapBefore(hunks, at, whole)} next={hunk} />
              <Blocks hunk={hunk} markCrlf={markCrlf} {...layout} />
            </>
          )}
        </Near>
      ))}
      <Gap file={layout.file} count={gapBefore(hunks, hunks.length, whole)} next={undefined} />
    </>
  );
}
