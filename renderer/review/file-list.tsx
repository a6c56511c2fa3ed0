// All the files, one under the other. Only those near the screen are read and drawn.
import { useMemo, type UIEvent } from 'react';
import type { FileSummary } from '../../shared/diff/views';
import { numberOf } from '../../shared/diff/lines';
import { clip } from '../../shared/text';
import { FileView, heightOf, type Comments } from './file-view';
import { Near } from './near';
import { Overview } from './overview';
import { HEAD_HEIGHT, inGroups } from './rows';
import { useSession, useSessionState } from './session';

const FILES_IN_GROUP = 25;

interface Props {
  split: boolean;
  comments: Comments;
}

function Slot({ file, summary, ...rest }: Props & { file: number; summary: FileSummary }) {
  const session = useSession();
  const folded = useSessionState((state) => session.isFolded(file, state));
  const isCurrent = useSessionState(({ cursor }) => cursor.file === file);
  return (
    <Near estimate={heightOf(summary, folded)} keep={isCurrent}>
      {() => <FileView file={file} summary={summary} {...rest} />}
    </Near>
  );
}

function Group({ files, ...rest }: Props & { files: [number, FileSummary][] }) {
  const session = useSession();
  const hasCursor = useSessionState(({ cursor }) => files.some(([file]) => file === cursor.file));
  const estimate = files.reduce((sum, [file, summary]) => sum + heightOf(summary, session.isFolded(file)), 0);
  return (
    <Near estimate={estimate} keep={hasCursor}>
      {() => files.map(([file, summary]) => <Slot key={file} file={file} summary={summary} {...rest} />)}
    </Near>
  );
}

/** For a screen reader, which cannot see the cursor. */
function CursorWords() {
  const { files } = useSession().index;
  const { file, line } = useSessionState(({ cursor }) => cursor);
  const words = line
    ? `${line.kind === 'same' ? '' : line.kind} line ${numberOf(line)}: ${clip(line.text, 300)}`
    : `File ${file + 1} of ${files.length}: ${files[file]?.path}`;
  return (
    <p className="unseen" aria-live="polite">
      {words}
    </p>
  );
}

export function FileList(props: Props) {
  const session = useSession();
  const groups = useMemo(() => inGroups([...session.index.files.entries()], FILES_IN_GROUP), [session]);

  /** Once its file is scrolled out of sight, the cursor goes to the top one, so that V never marks a file unseen. */
  function follow({ currentTarget }: UIEvent): void {
    const { cursor, editing } = session.state;
    const { top, bottom } = currentTarget.getBoundingClientRect();
    const inSight = [...currentTarget.querySelectorAll<HTMLElement>('.diff-file')]
      .filter((element) => {
        const box = element.getBoundingClientRect();
        return box.bottom > top + HEAD_HEIGHT / 2 && box.top < bottom;
      })
      .map(({ dataset }) => Number(dataset.file));
    if (inSight[0] !== undefined && !inSight.includes(cursor.file) && !cursor.reveal && !editing)
      session.moveTo(inSight[0], null, null);
  }

  return (
    <>
      <div
        className="diff-files"
        data-scrolls
        role="group"
        aria-label="Changes"
        tabIndex={0}
        onScroll={follow}
        onScrollEnd={follow}
      >
        <Overview />
        {groups.map((files, at) => (
          <Group key={at} files={files} {...props} />
        ))}
      </div>
      <CursorWords />
    </>
  );
}
