// The text of an output as it is drawn, and the way between places in it and ranges of the page.

export interface Span {
  start: number;
  end: number;
}

/** What the app has put among the agent's words. */
const NOT_ITS_WORDS = '.attachment, .diagram, .more';
const BLOCKS = 'p, h3, pre, td, th, li';

export class DrawnText {
  readonly text: string;
  readonly #nodes: { node: Text; start: number }[] = [];

  constructor(root: Element) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    let text = '';
    let block: Element | null | undefined;
    while (walker.nextNode()) {
      const node = walker.currentNode as Text;
      const own = node.parentElement?.closest(BLOCKS);
      if (!own || node.parentElement?.closest(NOT_ITS_WORDS) || (own.matches('li') && !node.data.trim())) continue;
      if (block && own !== block) text += '\n';
      block = own;
      this.#nodes.push({ node, start: text.length });
      text += node.data;
    }
    this.text = text;
  }

  rangeOf({ start, end }: Span): Range {
    const range = new Range();
    const first = this.#nodes.findLast((each) => each.start <= start);
    const last = this.#nodes.findLast((each) => each.start < end);
    if (first) range.setStart(first.node, Math.min(start - first.start, first.node.length));
    if (last) range.setEnd(last.node, Math.min(end - last.start, last.node.length));
    return range;
  }

  /** The part of a range that is in this text, less the space around it. Null if that is nothing. */
  spanOf(range: Range): Span | null {
    const inside = this.#nodes.filter(({ node }) => range.intersectsNode(node));
    const [first, last] = [inside[0], inside.at(-1)];
    if (!first || !last) return null;
    const from = first.start + (range.startContainer === first.node ? range.startOffset : 0);
    const text = this.text.slice(
      from,
      last.start + (range.endContainer === last.node ? range.endOffset : last.node.length),
    );
    const start = from + text.search(/\S/);
    return text.trim() ? { start, end: start + text.trim().length } : null;
  }

  /** Where a quote stands, however it is wrapped now. One that was cut short ends in an ellipsis. */
  find(quote: string, from = 0): Span | null {
    const words = quote.replace(/…$/, '').trim();
    const pattern = new RegExp(words.split(/\s+/).map(RegExp.escape).join('\\s+'), 'g');
    pattern.lastIndex = from;
    const match = words ? pattern.exec(this.text) : null;
    if (!match) return from ? this.find(quote) : null;
    return { start: match.index, end: pattern.lastIndex };
  }

  /** The first place that is drawn below a line on the screen. */
  firstBelow(top: number): number {
    return this.#nodes.find(({ node }) => (node.parentElement?.getBoundingClientRect().top ?? 0) >= top)?.start ?? 0;
  }

  /** The sentence or word that follows a place, or comes before it. */
  step(from: number, by: 1 | -1, granularity: 'sentence' | 'word'): Span | null {
    let at = by > 0 ? from : from - 1;
    while (/\s/.test(this.text[at] ?? '')) at += by;
    const found = new Intl.Segmenter(undefined, { granularity }).segment(this.text).containing(at);
    return found ? { start: found.index, end: found.index + found.segment.trimEnd().length } : null;
  }
}
