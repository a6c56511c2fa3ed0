// An open diff: its bar, file tree and code.
import { useEffect, useId, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { commentsIn } from '../../shared/diff/comments';
import { plural } from '../../shared/text';
import type { PlacedNote } from '../../shared/verdict';
import { setDraft, useStore } from '../store';
import { focusCode } from './comment-box';
import { useComments } from './comments';
import { Counts } from './counts';
import { FileList } from './file-list';
import { FileTree } from './file-tree';
import { actionFor, DIFF_KEYS } from './keys';
import { CommentList, Overview } from './overview';
import { offeredNotes } from './reviewer-notes';
import { Search } from './search';
import { useSession, useSessionState } from './session';

const SPLIT_KEY = 'diff:split';
/** Below this width the tree takes the code's place, and there is no room for two sides. */
const NARROW = 640;
const STRAY_MS = 2000;

function Totals() {
  const session = useSession();
  const { files } = session.index;
  const marks = useSessionState(({ viewed }) => viewed);
  const viewed = marks.size ? files.filter((_, file) => session.isViewed(file)).length : 0;
  const total = (count: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[count], 0);
  return (
    <span className="diff-totals">
      {viewed ? `${viewed} of ${plural(files.length, 'file')} viewed` : plural(files.length, 'file')}{' '}
      <Counts added={total('added')} removed={total('removed')} />
    </span>
  );
}

function KeyList() {
  const id = useId();
  return (
    <>
      <button className="bare" popoverTarget={id}>
        Keys
      </button>
      <dl id={id} className="diff-keys box" popover="auto">
        {DIFF_KEYS.map(([key, what]) => (
          <div key={key}>
            <dt>
              <kbd>{key}</kbd>
            </dt>
            <dd>{what}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}

interface Props {
  sentNote: string;
  placed: PlacedNote[] | undefined;
  /** Goes in the bar: which changes are shown. */
  choice: ReactNode;
  empty: string;
  onReload(): void;
}

export function Viewer({ sentNote, placed, choice, empty, onReload }: Props) {
  const session = useSession();
  const { files, diffId } = session.index;
  const root = useRef<HTMLDivElement>(null);
  const field = useRef<HTMLInputElement>(null);
  const turn = useRef<Promise<unknown>>(Promise.resolve());
  const failure = useSessionState((state) => state.failure);
  const [narrow, setNarrow] = useState(false);
  const [treeChoice, setTree] = useState<boolean | null>(null);
  const [showComments, setShowComments] = useState(false);
  const wantsSplit = useStore(({ drafts }) => Boolean(drafts[SPLIT_KEY]));
  const drafts = useComments(session.agentId);
  const sent = useMemo(() => commentsIn(sentNote), [sentNote]);
  const comments = useMemo(() => {
    const own = session.atGate ? drafts : [];
    return { drafts: own, sent, offered: offeredNotes(placed ?? [], own, sent) };
  }, [session, drafts, sent, placed]);
  const count = comments.drafts.length + sent.length + comments.offered.length;
  const tree = treeChoice ?? (!narrow && files.length > 1);

  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => setNarrow((entry?.contentRect.width ?? NARROW) < NARROW));
    if (root.current) observer.observe(root.current);
    return () => observer.disconnect();
  }, []);

  const switches = {
    search: () => field.current?.select(),
    split: () => setDraft(SPLIT_KEY, wantsSplit ? '' : 'on'),
    tree: () => setTree(!tree),
  };
  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    const target = event.target as HTMLElement;
    const isChord = event.ctrlKey || event.metaKey;
    // Ctrl+Enter ends a comment, and pressing it twice must not answer the gate.
    const isStray = target.matches('input[type=search]') || event.timeStamp - session.commentEndedAt < STRAY_MS;
    if (isChord && event.key === 'Enter' && isStray) event.stopPropagation();
    if (event.altKey || !files.length || (!isChord && target.matches('textarea, [type=search]'))) return;
    const action = isChord
      ? event.code === 'KeyF' && switches.search
      : actionFor(session, switches, event.nativeEvent, target.closest('.diff-files') !== null);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    // What has the focus may be about to scroll away, and be drawn no more.
    focusCode(target);
    // In turn, since a move may have to wait for its file.
    turn.current = turn.current.then(action);
  }
  function onChosen(from: Element): void {
    if (narrow) setTree(null);
    focusCode(from);
  }

  return (
    <div
      ref={root}
      className={`code-review${narrow ? ' narrow' : ''}${session.atGate ? ' at-gate' : ''}`}
      onKeyDown={onKeyDown}
    >
      <div className="diff-bar">
        {files.length > 0 && (
          <button className="bare" aria-pressed={tree} onClick={switches.tree}>
            Files
          </button>
        )}
        <Totals />
        {choice}
        <span className="diff-tools">
          {count > 0 && (
            <button className="bare" aria-expanded={showComments} onClick={() => setShowComments(!showComments)}>
              {plural(count, 'comment')}
            </button>
          )}
          {files.length > 0 && <Search key={diffId} field={field} />}
          {files.length > 0 && !narrow && (
            <button className="bare" aria-pressed={wantsSplit} onClick={switches.split}>
              Split
            </button>
          )}
          {files.length > 0 && <KeyList />}
        </span>
      </div>
      {failure && (
        <p className="diff-note bad" role="alert">
          {failure} <button onClick={onReload}>Open it again</button>
        </p>
      )}
      {showComments && count > 0 && <CommentList comments={comments} />}
      {files.length ? (
        <div key={diffId} className="diff-body">
          {tree && <FileTree comments={comments} onChosen={onChosen} />}
          <FileList split={wantsSplit && !narrow} comments={comments} />
        </div>
      ) : (
        <>
          <Overview />
          <p className="nothing">{empty}</p>
        </>
      )}
    </div>
  );
}
