const MOST_ELEMENTS = 5000;
const MOST_CHARS = 4_000_000;

/** How many elements are drawn. Each `use` draws a whole group again, so a few lines can ask for millions. */
function drawnCount(svg: Document): number {
  let count = 0;
  const waiting: Element[] = [svg.documentElement];
  for (let element; count <= MOST_ELEMENTS && (element = waiting.pop()); count++) {
    const href = element.localName === 'use' && (element.getAttribute('href') ?? element.getAttribute('xlink:href'));
    const used = href && svg.getElementById(href.slice(1));
    waiting.push(...element.children, ...(used ? [used] : []));
  }
  return count;
}

/** Unlike other images, an SVG is laid out on the window's own thread. Returns it, or throws if that would stall. */
export function checkDrawable(svg: string): string {
  const isSmall =
    svg.length <= MOST_CHARS &&
    svg.split(/<\w/, MOST_ELEMENTS + 1).length <= MOST_ELEMENTS &&
    !/<!ENTITY[^<>]*[&<]/.test(svg);
  if (
    !isSmall ||
    (/[<:]use\b/.test(svg) && drawnCount(new DOMParser().parseFromString(svg, 'text/xml')) > MOST_ELEMENTS)
  )
    throw new Error('it is too intricate to draw here');
  return svg;
}
