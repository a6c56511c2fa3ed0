// Markdown drops some of its source when it is drawn. The operator approves all of it, so this remark plugin keeps it in sight.
import type { Nodes, Paragraph, Root, RootContent, Table } from 'mdast';
import { SKIP, visit } from 'unist-util-visit';

/** Short rows are padded, so a few kilobytes can ask for half a million cells. */
const MOST_CELLS = 5000;

const text = (value: string) => ({ type: 'text', value }) as const;
const paragraph = (value: string): Paragraph => ({ type: 'paragraph', children: [text(value)] });

/** A `|` inside a cell starts another, and those past the header's last would be left out. */
function joinExtraCells({ children: rows }: Table): void {
  const columns = rows[0]?.children.length ?? 0;
  for (const { children: cells } of rows) {
    const extra = cells.splice(columns).flatMap(({ children }) => [text(' | '), ...children]);
    cells.at(-1)?.children.push(...extra);
  }
}

/** What to draw in a node's place, if not the node alone. Footnotes stay where they stand: their use may be in another piece. */
function standIns(node: Nodes, source: () => string): RootContent[] | undefined {
  switch (node.type) {
    case 'definition':
      return [node, paragraph(source())];
    case 'footnoteReference':
      return [text(source())];
    case 'footnoteDefinition':
      return [{ type: 'blockquote', children: [paragraph(`[^${node.label}]:`), ...node.children] }];
    case 'link':
    case 'image':
      return node.title ? [{ ...node, title: null }, text(` (${node.title})`)] : undefined;
    case 'code':
      return node.meta ? [paragraph(node.meta), { ...node, meta: null }] : undefined;
    case 'table': {
      const cells = node.children.length * (node.children[0]?.children.length ?? 0);
      return cells > MOST_CELLS ? [{ type: 'code', value: source() }] : void joinExtraCells(node);
    }
    default:
      return undefined;
  }
}

export const nothingHidden = () => (tree: Root, file: { value: unknown }) =>
  visit(tree, (node, at = 0, parent) => {
    const nodes = standIns(node, () =>
      String(file.value).slice(node.position?.start.offset, node.position?.end.offset),
    );
    if (!nodes) return undefined;
    (parent?.children as RootContent[] | undefined)?.splice(at, 1, ...nodes);
    // What took its place is looked at in turn, unless that is the node itself.
    return [SKIP, nodes[0] === node ? at + 1 : at];
  });
