// What the viewer's keys and buttons do.
import { anchorOf, commentOn, type Comment } from '../../shared/diff/comments';
import type { Line } from '../../shared/diff/lines';
import { act } from '../actions';
import { putComment } from './comments';
import type { Session } from './session';

export const MORE_LINES = 20;
type Direction = 1 | -1;

export function stepFile(session: Session, by: Direction): void {
  const { file, line } = session.state.cursor;
  const next = by < 0 && line ? file : file + by;
  if (session.index.files[next]) session.moveTo(next, null, 'start');
}

const shownLines = (session: Session, file: number): Promise<Line[]> =>
  session.isFolded(file) ? Promise.resolve([]) : session.load(file);

export async function stepLine(session: Session, by: Direction, extend: boolean): Promise<void> {
  const { file, line } = session.state.cursor;
  const lines = await shownLines(session, file);
  const at = (line ? lines.indexOf(line) : -1) + by;
  if (lines[at]) return session.moveTo(file, lines[at], 'nearest', extend);
  if (extend) return;
  if (at === -1) return session.moveTo(file, null, 'nearest');
  if (!session.index.files[file + by]) return;
  session.moveTo(file + by, (by < 0 && (await shownLines(session, file - 1)).at(-1)) || null, 'nearest');
}

/** A file with no lines to show, such as an image or a folded one, is a stop too, unless it has been viewed. */
export async function stepChange(session: Session, by: Direction): Promise<void> {
  const { cursor } = session.state;
  for (let file = cursor.file; session.index.files[file]; file += by) {
    const lines = await shownLines(session, file);
    const isHere = file === cursor.file;
    const from = isHere ? (cursor.line ? lines.indexOf(cursor.line) : -1) : by > 0 ? -1 : lines.length;
    const starts = lines.filter(
      ({ kind }, at) => kind !== 'same' && (lines[at - 1]?.kind ?? 'same') === 'same' && (at - from) * by > 0,
    );
    const line = starts.at(by > 0 ? 0 : -1);
    if (line) return session.moveTo(file, line, 'center');
    if (!isHere && !lines.length && !session.isViewed(file)) return session.moveTo(file, null, 'center');
  }
}

/** Marking a file goes on to the next that is still to be read. */
export function toggleViewed(session: Session): void {
  const { file } = session.state.cursor;
  session.setViewed(file, !session.isViewed(file));
  if (!session.isViewed(file)) return;
  const left = [...session.index.files.keys()].filter((each) => !session.isViewed(each));
  const next = left.find((each) => each > file) ?? left[0];
  if (next !== undefined) session.moveTo(next, null, 'start');
}

export function startComment(session: Session): void {
  const { file, range } = session.state.cursor;
  const path = session.index.files[file]?.path;
  if (!session.atGate || path === undefined) return;
  const comment: Comment = { id: crypto.randomUUID(), by: 'operator', ...commentOn(path, range), text: '' };
  putComment(session.agentId, comment);
  session.set({ editing: comment.id });
}

export async function goToComment(session: Session, comment: Comment): Promise<void> {
  const file = session.index.files.findIndex(({ path }) => path === comment.at?.file);
  if (file >= 0) session.moveTo(file, anchorOf(comment, await session.load(file))?.line ?? null, 'center');
}

/** Shows more above and below the cursor's hunk. */
export async function showMore(session: Session): Promise<void> {
  const { file, line } = session.state.cursor;
  const { status, mode } = session.index.files[file] ?? {};
  const near = line ?? (await shownLines(session, file))[0];
  if (!near || !session.index.hasFiles || status === 'added' || status === 'deleted' || mode === 'submodule') return;
  const hunks = session.state.loaded[file]?.hunks ?? [];
  await session.widen(file, hunks[hunks.findIndex(({ lines }) => lines.includes(near)) + 1]?.lines[0], MORE_LINES);
  await session.widen(file, near, MORE_LINES);
  session.moveTo(file, line, 'nearest');
}

export function openInEditor(session: Session, file: number): void {
  const { cursor, loaded } = session.state;
  const line = (cursor.file === file && cursor.line) || loaded[file]?.lines.find(({ kind }) => kind !== 'same');
  if (session.index.hasFiles) void act('openInEditor', { ...session.refTo(file), line: Math.max(1, line?.new ?? 1) });
}
