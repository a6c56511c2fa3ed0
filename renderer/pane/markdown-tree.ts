// Turns one piece of Markdown into the tree that is drawn.
import type { Element, ElementContent, Root } from 'hast';
import type { Text } from 'mdast';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import remarkRehype from 'remark-rehype';
import { unified } from 'unified';
import { SKIP, visit } from 'unist-util-visit';
import { nothingHidden, UNREAD_SYNTAX } from './nothing-hidden';
import { madeVisibleInProse, splitAtMarks } from './visible';

/** Past these, drawing the tree would itself stall the window. */
const MOST_ELEMENTS = 2000;
const ELEMENTS_OF_IMAGE = 15;
const MOST_DEPTH = 24;

const processor = unified()
  .data('micromarkExtensions', [{ disable: { null: UNREAD_SYNTAX } }])
  .use(remarkParse)
  .use(remarkGfm, { singleTilde: false })
  // The usual handler trims each line.
  .use(remarkRehype, { handlers: { text: (_state, { value }: Text) => ({ type: 'text', value }) } });

function withMarks(value: string): ElementContent[] {
  return splitAtMarks(value).map((part, at): ElementContent => {
    const text = { type: 'text', value: part } as const;
    return at % 2 ? { type: 'element', tagName: 'mark', properties: {}, children: [text] } : text;
  });
}

/** Also drops positions, which are most of a tree's size. */
function weigh(node: Root | ElementContent, depth = 0): number {
  delete node.position;
  if (!('children' in node)) return 0;
  if (depth > MOST_DEPTH) return Infinity;
  const own = node.type === 'element' && node.tagName === 'img' ? ELEMENTS_OF_IMAGE : 1;
  return (node.children as ElementContent[]).reduce((sum, child) => sum + weigh(child, depth + 1), own);
}

async function colour(code: Element, room: number): Promise<number> {
  const language = /^language-(.+)/.exec(String(code.properties.className ?? ''))?.[1];
  const [text] = code.children;
  if (!language || text?.type !== 'text') return 0;
  if (language === 'mermaid') code.properties.dataDiagram = text.value;
  const coloured = code.children.length === 1 && (await import('./highlight')).highlight(language, text.value);
  const weight = coloured ? weigh(coloured) : Infinity;
  if (!coloured || weight > room) return 0;
  code.children = coloured.children as ElementContent[];
  return weight;
}

/** Throws if the piece is better shown as plain text. */
export async function markdownTree(piece: string): Promise<Root> {
  const source = madeVisibleInProse(piece.replaceAll('\r\n', '\n'));
  const parsed = processor.parse(source);
  nothingHidden(parsed, source);
  const tree = processor.runSync(parsed);
  const blocks: Element[] = [];
  visit(tree, (node, at = 0, parent) => {
    if (node.type === 'element' && node.tagName === 'code' && node.properties.className) blocks.push(node);
    if (node.type !== 'text' || !node.value.includes('‹U+')) return undefined;
    const parts = withMarks(node.value);
    parent?.children.splice(at, 1, ...parts);
    return [SKIP, at + parts.length];
  });
  let room = MOST_ELEMENTS - weigh(tree);
  if (room < 0) throw new Error('it is too intricate');
  for (const block of blocks) room -= await colour(block, room);
  return tree;
}
