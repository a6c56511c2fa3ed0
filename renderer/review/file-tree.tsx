// The files by folder, with their counts and marks.
import { useEffect, useMemo, useRef, useState, type KeyboardEvent } from 'react';
import { nameOf } from '../../shared/diff/file-kinds';
import type { FileSummary } from '../../shared/diff/views';
import { Counts } from './counts';
import type { Comments } from './file-view';
import { spelledOut } from './line-text';
import { Near } from './near';
import { isGrave } from './points';
import { inGroups } from './rows';
import { useSession, useSessionState } from './session';

const ROW_HEIGHT = 24;
const LETTERS = { added: 'A', deleted: 'D', renamed: 'R', changed: 'M' };

type Row = { folder: string } | { file: number; summary: FileSummary };

function rowsOf(files: FileSummary[], closed: ReadonlySet<string>, filter: string): Row[] {
  const rows: Row[] = [];
  let last = '';
  for (const [file, summary] of files.entries()) {
    if (filter && !summary.path.toLowerCase().includes(filter)) continue;
    const folder = summary.path.slice(0, summary.path.lastIndexOf('/') + 1);
    if (folder !== last) rows.push({ folder: (last = folder) });
    if (!closed.has(folder)) rows.push({ file, summary });
  }
  return rows;
}

interface Props {
  comments: Comments;
  onChosen(from: Element): void;
}

function FileRow({ file, summary, comments, onChosen }: Props & { file: number; summary: FileSummary }) {
  const session = useSession();
  const isViewed = useSessionState((state) => session.isViewed(file, state));
  const isCurrent = useSessionState(({ cursor }) => cursor.file === file);
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (isCurrent) button.current?.scrollIntoView({ block: 'nearest', container: 'nearest' } as ScrollIntoViewOptions);
  }, [isCurrent]);
  const { path, status } = summary;
  const point = session.index.points.find((each) => each.file === path);
  const count = [...comments.drafts, ...comments.sent, ...comments.offered].filter(
    ({ at }) => at?.file === path,
  ).length;
  return (
    <button
      ref={button}
      className={`tree-file${path.includes('/') ? ' nested' : ''}${isViewed ? ' viewed' : ''}`}
      title={spelledOut(path)}
      tabIndex={isCurrent ? 0 : -1}
      aria-current={isCurrent || undefined}
      onClick={({ currentTarget }) => {
        session.moveTo(file, null, 'start');
        onChosen(currentTarget);
      }}
    >
      <span
        className={`letter is-${isViewed ? 'viewed' : status}`}
        role="img"
        aria-label={isViewed ? 'viewed' : status}
      >
        {isViewed ? '✓' : LETTERS[status]}
      </span>
      <span className="name">{spelledOut(nameOf(path))}</span>
      {point && (
        <span className={isGrave(point) ? 'bad' : 'warning'} role="img" aria-label="deserves a look">
          {isGrave(point) ? '▲' : '●'}
        </span>
      )}
      {count > 0 && (
        <span className="bubble" title="Comments">
          {count}
        </span>
      )}
      <Counts {...summary} />
    </button>
  );
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.code];
  if (!by) return;
  event.preventDefault();
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('input, button')];
  stops[stops.indexOf(event.target as HTMLElement) + by]?.focus();
}

export function FileTree(props: Props) {
  const { files } = useSession().index;
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const [filter, setFilter] = useState('');
  const groups = useMemo(
    () => inGroups(rowsOf(files, closed, filter.trim().toLowerCase()), 25),
    [files, closed, filter],
  );
  const current = useSessionState(({ cursor }) => cursor.file);
  const toggle = (folder: string): void =>
    setClosed(new Set(closed.has(folder) ? [...closed].filter((each) => each !== folder) : [...closed, folder]));
  const draw = (row: Row) =>
    'file' in row ? (
      <FileRow key={row.file} {...row} {...props} />
    ) : (
      <button
        key={row.folder}
        className="tree-folder"
        tabIndex={-1}
        title={spelledOut(row.folder)}
        aria-expanded={!closed.has(row.folder)}
        onClick={() => toggle(row.folder)}
      >
        <span className="chevron" aria-hidden />
        <span className="name">{spelledOut(row.folder)}</span>
      </button>
    );
  return (
    <div className="diff-tree" role="group" aria-label="Files" onKeyDown={moveFocus}>
      <input
        type="search"
        aria-label="Filter files"
        placeholder="Filter files"
        value={filter}
        onChange={({ target }) => setFilter(target.value)}
      />
      <div data-scrolls>
        {groups.map((rows, at) => (
          <Near
            key={at}
            estimate={rows.length * ROW_HEIGHT}
            keep={rows.some((row) => 'file' in row && row.file === current)}
          >
            {() => rows.map(draw)}
          </Near>
        ))}
        {!groups.length && <p className="no-lines">No file has that name.</p>}
      </div>
    </div>
  );
}
