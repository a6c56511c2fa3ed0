// Cuts a long text into pieces that can be drawn one at a time, so that its size never freezes the window.
import { fenceAfter } from '../../shared/stage-output';

const TARGET_CHARS = 4000;
const MOST_CHARS = 12_000;
const TABLE_RULE = /^[\s|:]*-[\s|:-]*$/;

export interface Chunk {
  text: string;
  /** Part of one line that is too long to parse as Markdown. */
  plain?: boolean;
}

export function* slices(text: string, size = MOST_CHARS): Generator<string> {
  for (let at = 0; at < text.length;) {
    const newline = text.slice(at, at + size).lastIndexOf('\n') + 1;
    let end = at + size >= text.length ? text.length : at + (newline || size);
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
  const take = (): Chunk => {
    const chunk = { text: lines.join('\n') };
    [lines, size] = [[...reopen], 0];
    return chunk;
  };
  for (const [, line = ''] of text.matchAll(/([^\n]*)\n?/g)) {
    if (line.length > MOST_CHARS) {
      yield take();
      for (const slice of slices(line)) yield { text: slice, plain: true };
      continue;
    }
    const betweenBlocks = !fence && lines.at(-1) === '' && /^\S/.test(line);
    if (size > (betweenBlocks || fence || reopen.length ? TARGET_CHARS : MOST_CHARS)) yield take();
    const next = fenceAfter(fence, line);
    if (next && !fence) reopen = [line];
    else if (!next && (fence || !line.trim())) reopen = [];
    else if (!next && !reopen.length && line.includes('|') && line.length < 1000 && TABLE_RULE.test(line))
      reopen = [lines.at(-1) ?? '', line];
    fence = next;
    lines.push(line);
    size += line.length + 1;
  }
  yield take();
}
