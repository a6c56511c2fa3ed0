// Markdown drops some of its source when it is drawn, and takes for markup what was meant as text. The operator approves
// all of it, so this keeps it in sight.
import type { Emphasis, List, Nodes, Paragraph, Root, RootContent, Strong, Delete, Table, Text } from 'mdast';
import { SKIP, visit } from 'unist-util-visit';

/** Each of these would swallow characters: a path's backslashes, `&amp;`, `<T>`, `a[1]`, the dashes over a signature. */
export const UNREAD_SYNTAX = [
  'autolink',
  'characterEscape',
  'characterReference',
  'definition',
  'gfmFootnoteDefinition',
  'hardBreakEscape',
  'htmlFlow',
  'htmlText',
  'setextUnderline',
];

/** Short rows are padded, so a few kilobytes can ask for half a million cells. */
const MOST_CELLS = 5000;

const text = (value: string): Text => ({ type: 'text', value });
const paragraph = (value: string): Paragraph => ({ type: 'paragraph', children: [text(value)] });
const aside = (value: string): Emphasis => ({ type: 'emphasis', data: { hName: 'small' }, children: [text(value)] });
const startOf = (node: Nodes | undefined): number => node?.position?.start.offset ?? 0;
const endOf = (node: Nodes | undefined): number => node?.position?.end.offset ?? 0;

/** A `|` inside a cell starts another, and those past the header's last would be left out. */
function joinExtraCells({ children: rows }: Table): void {
  const columns = rows[0]?.children.length ?? 0;
  for (const { children: cells } of rows) {
    const extra = cells.splice(columns).flatMap(({ children }) => [text(' | '), ...children]);
    cells.at(-1)?.children.push(...extra);
  }
}

/** Each item keeps the number or sign that it was written with. */
function keepMarkers(list: List, source: string): void {
  list.spread = true;
  for (const item of list.children) {
    const marker = /\d+[.)]|[-+*]/.exec(source.slice(startOf(item), startOf(item) + 20))?.[0] ?? '';
    const value = list.ordered ? marker.slice(0, -1) : undefined;
    item.data = { hProperties: { dataMarker: marker === '*' ? '•' : marker, value, dir: 'auto' } };
  }
}

/** Stars and tildes are markup only around whole words. Underscores never are: too many names have them. */
function emphasised(node: Emphasis | Strong | Delete, source: string): RootContent[] | undefined {
  const [start, end, width] = [startOf(node), endOf(node), node.type === 'emphasis' ? 1 : 2];
  const marks = source.slice(start, start + width);
  const inside = source.slice(start + width, end - width);
  const isApart =
    !/[\w/\\.=$^~-]/.test(source[start - 1] ?? '') && !/^([\w/\\~]|\.\w)/.test(source.slice(end, end + 2));
  const isWords = /^[^./\\,;)\]}=]/.test(inside) && /[^/\\([{=]$/.test(inside) && /[\p{L}\p{N}\p{So}]/u.test(inside);
  if (marks.startsWith('_') || !isApart || !isWords) return [text(marks), ...node.children, text(marks)];
  // *tmp* may be a glob.
  const mayBeGlob = node.type === 'emphasis' && !/\s/.test(inside);
  return mayBeGlob
    ? [{ ...node, position: undefined, children: [text(marks), ...node.children, text(marks)] }]
    : undefined;
}

/** A paragraph's later lines lose their indent in parsing. */
function keepIndents(node: Paragraph, lines: string[]): void {
  const margin = (node.position?.start.column ?? 1) - 1;
  const newline = (line: number): string => `\n${/^[ \t]*/.exec(lines[line]?.slice(margin) ?? '')?.[0]}`;
  visit(node, (child, at = 0, parent) => {
    let line = child.position?.start.line;
    if (child.type === 'break') parent?.children.splice(at, 1, text(line ? newline(line) : '\n'));
    if (child.type === 'text' && line) child.value = child.value.replaceAll('\n', () => newline((line as number)++));
  });
}

/** What to draw in a node's place, if not the node alone. A node with no position has been dealt with. */
function standIns(node: Nodes, source: string, lines: string[]): RootContent[] | undefined {
  const written = (from = startOf(node)): string => source.slice(from, endOf(node));
  switch (node.type) {
    case 'emphasis':
    case 'strong':
    case 'delete':
      return emphasised(node, source);
    case 'link': {
      const isWeb = /^https?:\/\//i.test(node.url);
      if (!written().startsWith('[')) return isWeb ? undefined : node.children;
      if (!isWeb || !node.children.length) return [text(written())];
      const target = written(source.lastIndexOf('](', source.lastIndexOf(node.url, endOf(node) - node.url.length)) + 1);
      return [{ ...node, title: null, position: undefined }, text(' '), aside(target)];
    }
    case 'image':
      return [{ ...node, title: null, position: undefined, data: { hProperties: { dataWritten: written() } } }];
    case 'heading': {
      const rest = written(node.children.length ? endOf(node.children.at(-1)) : startOf(node)).trimEnd();
      return void (rest && node.children.push(text(rest)));
    }
    case 'blockquote':
      // As in ">= 3", "> 5 s" and Python's ">>>".
      return /^>(\S| \d)/.test(written()) ? [paragraph(written())] : undefined;
    case 'code': {
      const label = [node.lang, node.meta].filter(Boolean).join(' ');
      if (!label || label === 'mermaid') return undefined;
      const caption: Paragraph = { ...paragraph(label), data: { hProperties: { className: ['code-label'] } } };
      return [caption, { ...node, meta: null, position: undefined }];
    }
    case 'list':
      return void keepMarkers(node, source);
    case 'paragraph':
      return void keepIndents(node, lines);
    case 'table': {
      const cells = node.children.length * (node.children[0]?.children.length ?? 0);
      if (cells > MOST_CELLS) return [{ type: 'code', value: written() }];
      // The one escape that is kept, since a table has no other way to hold a bar.
      visit(node, 'text', (cell) => void (cell.value = cell.value.replaceAll('\\|', '|')));
      return void joinExtraCells(node);
    }
    default:
      return undefined;
  }
}

export function nothingHidden(tree: Root, source: string): void {
  const lines = source.split('\n');
  visit(tree, (node, at = 0, parent) => {
    // An address that was found in plain text has no position either.
    const isBareAddress = node.type === 'link' && !/^https?:/i.test(node.url);
    const nodes = node.position ? standIns(node, source, lines) : isBareAddress ? node.children : undefined;
    if (!nodes) return undefined;
    (parent?.children as RootContent[] | undefined)?.splice(at, 1, ...nodes);
    // What took its place is looked at in turn.
    return [SKIP, at];
  });
}
