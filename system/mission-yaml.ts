// Where YAML and a person read a line differently, and the comments that a person wrote.
import { isMap, isNode, isPair, isScalar, isSeq, visit, type Document, type Node, type Scalar } from 'yaml';
import { spelled } from '../shared/as-typed';
import { clip } from '../shared/text';

const PROSE = ['name', 'goal', 'role', 'task', 'label', 'check', 'stages'];
const COMMANDS = ['setup', 'run', 'allow'];
/** As in `#123`, `# 123` and `#fff`. A comment has a space and then words. */
const READS_AS_TEXT = /^#(?:[^\s#]| \d)/;

export interface Doubt {
  offset: number;
  message: string;
}

const lineStart = (text: string, offset: number): number => text.lastIndexOf('\n', offset - 1) + 1;

/** YAML takes the start of `!src/api/**` or `! grep x` for a tag, and drops it. */
function restoreTag(node: Scalar, text: string, [start, end]: number[]): void {
  if (!node.tag?.startsWith('!')) return;
  const at = text.lastIndexOf(node.tag, start);
  if (at < 0 || text.slice(at + node.tag.length, start).trim()) return;
  node.value = start === end ? node.tag : `${text.slice(at, start)}${node.source}`;
  node.tag = undefined;
}

const isUnclosed = (command: string): boolean =>
  /["'(]/.test(command.replace(/\\['"]|"[^"]*"|'[^']*'/g, '').replace(/\([^)]*\)/g, ''));

/** What follows a value on its line, or on the deeper lines that a wrapped sentence would have. */
function restOf(text: string, [start = 0, end = 0]: number[]): { gap: string; rest: string } | null {
  const comment = /\s*#/y;
  comment.lastIndex = end;
  if (!comment.test(text)) return null;
  const indent = /[ -]*/y;
  indent.lastIndex = lineStart(text, start);
  const deeper = `\\n {${(indent.exec(text)?.[0].length ?? 0) + 1},}`;
  const after = new RegExp(`([ \\t]*|${deeper})(#.*(?:${deeper}#.*)*)`, 'y');
  after.lastIndex = end;
  const [, gap = '', rest] = after.exec(text) ?? [];
  return rest ? { gap, rest: rest.replace(/\s*\n\s*/g, ' ').trim() } : null;
}

/** Puts back into unquoted values what YAML cut from them, and returns the places where it cannot be sure. */
export function restoreText(document: Document, text: string): Doubt[] {
  const doubts: Doubt[] = [];
  visit(document, {
    Scalar(role, node, ancestors) {
      if (role === 'key' || node.type !== 'PLAIN' || !node.range) return;
      restoreTag(node, text, node.range);
      const { key } = ancestors.findLast(isPair) ?? {};
      const name = spelled([...PROSE, ...COMMANDS], isScalar(key) && key.value);
      const found = name && restOf(text, node.range);
      if (!found) return;
      const { gap, rest } = found;
      const value = String(node.value ?? '');
      const quoted = `"${clip(rest, 40)}"`;
      const doubt = (message: string): number => doubts.push({ offset: node.range?.[1] ?? 0, message });
      if (PROSE.includes(name) ? READS_AS_TEXT.test(rest) : isUnclosed(value)) {
        node.value = `${value} ${rest}`.trim();
        node.comment = undefined;
        doubt(`${quoted} was kept as part of ${name}. If it is a comment, put quotes around what comes before it.`);
      } else if (gap.length < 2 && (PROSE.includes(name) || READS_AS_TEXT.test(rest))) {
        doubt(`${quoted} was read as a comment. If it is part of ${name}, put quotes around the whole text.`);
      }
    },
  });
  return doubts;
}

/** What an item of a list is known by, wherever it has moved. */
const nameOf = (node: unknown): unknown =>
  isMap(node) ? (node.get('id') ?? node.get('label')) : isScalar(node) ? node.value : undefined;

function carry(from: unknown, to: unknown): void {
  if (!isNode(from) || !isNode(to)) return;
  const { comment, commentBefore, spaceBefore }: Node = from;
  Object.assign(to, { comment, commentBefore, spaceBefore });
  if (isMap(from) && isMap(to)) {
    for (const { key, value } of to.items) {
      const name = String(isScalar(key) ? key.value : key);
      const old = from.items.find((pair) => isScalar(pair.key) && spelled([name], pair.key.value));
      carry(old?.key, key);
      carry(old?.value, value);
    }
  }
  if (isSeq(from) && isSeq(to)) {
    const [before, now] = [new Map(from.items.map((item) => [nameOf(item), item])), new Set(to.items.map(nameOf))];
    to.items.forEach((item, at) => {
      const renamed = now.has(nameOf(from.items[at])) ? undefined : from.items[at];
      carry(before.get(nameOf(item)) ?? renamed, item);
    });
  }
}

/** Gives each part of `to` the comments of the same part of `from`. */
export function carryComments(from: Document, to: Document): void {
  Object.assign(to, { comment: from.comment, commentBefore: from.commentBefore });
  carry(from.contents, to.contents);
}
