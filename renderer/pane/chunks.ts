// Cuts a long text into pieces that can be drawn one at a time, so that its size never freezes the window.
import { fenceAfter } from '../../shared/stage-output';

const TARGET_CHARS = 4000;
const MOST_CHARS = 12_000;
const SLICE_CHARS = 2000;
const MOST_LINES = 600;
const TABLE_RULE = /^[\s|:]*-[\s|:-]*$/;

export interface Chunk {
  text: string;
  /** Part of one line that is too long to parse as Markdown. */
  plain?: boolean;
  /** Part of a code block that is cut in two, so no diagram can be drawn from it. */
  cut?: boolean;
}

/** Letters that need shaping or another font take several times as long to lay out. */
const weightOf = (line: string): number => line.length + 3 * line.replace(/[ -~]+/g, '').length;

export function* slices(text: string): Generator<string> {
  for (let at = 0; at < text.length;) {
    const ahead = text.slice(at, at + SLICE_CHARS);
    const size = Math.floor((SLICE_CHARS * ahead.length) / weightOf(ahead));
    const most = ahead.slice(0, size);
    // A cut after a space looks like any other wrapped line.
    const gap = most.lastIndexOf('\n') + 1 || most.lastIndexOf(' ') + 1;
    let end = at + size >= text.length ? text.length : at + (gap || size);
    if (/[\uDC00-\uDFFF]/.test(text[end] ?? '')) end++;
    yield text.slice(at, end);
    at = end;
  }
}

/** Cuts between blocks where it can. Inside a long code block or table, the next piece reopens it. */
export function* markdownChunks(text: string): Generator<Chunk> {
  let lines: string[] = [];
  let size = 0;
  let fence: string | null = null;
  let reopen: string[] = [];
  let cut = false;
  const take = (): Chunk => {
    const chunk = { text: lines.join('\n'), cut: cut || fence !== null };
    cut = fence !== null;
    [lines, size] = [[...reopen], 0];
    return chunk;
  };
  for (const [, line = ''] of text.matchAll(/([^\n]*)\n?/g)) {
    if (line.length > MOST_CHARS || weightOf(line) > MOST_CHARS) {
      yield take();
      for (const slice of slices(line)) yield { text: slice, plain: true };
      continue;
    }
    const betweenBlocks = !fence && lines.at(-1) === '' && /^\S/.test(line);
    const canCut = (betweenBlocks || fence || reopen.length) && !(fence && reopen[0]?.endsWith('mermaid'));
    if (size > (canCut ? TARGET_CHARS : MOST_CHARS) || lines.length > MOST_LINES) yield take();
    const next = fenceAfter(fence, line);
    if (next && !fence) reopen = [line.length < 200 ? line : next];
    else if (!next && (fence || !line.trim())) reopen = [];
    else if (!next && !reopen.length && line.includes('|') && line.length < 1000 && TABLE_RULE.test(line))
      reopen = [lines.at(-1) ?? '', line];
    fence = next;
    lines.push(line);
    size += weightOf(line) + 1;
  }
  yield take();
}
