// Which cards the list shows, and in what order: what needs the operator comes first.
import { hasFailed, needsYou } from '../../shared/attention';
import type { Card } from '../../shared/card';
import { keyOf } from '../../shared/names';

export const GROUPS = { 'needs-you': 'Needs you', working: 'Working', done: 'Done', new: 'Just arrived' };
export type Group = keyof typeof GROUPS;

/** Past this many, finished agents fold away by themselves. */
const DONE_UNFOLDED = 3;

export interface Listed {
  cards: ReadonlyMap<string, Card>;
  search: string;
  onlyNeedsYou: boolean;
  /** Null until the operator has chosen. */
  showDone: boolean | null;
  selectedId: string | null;
}

export function groupOf(card: Card): Group {
  if (needsYou(card) || hasFailed(card)) return 'needs-you';
  return card.state === 'done' || card.state === 'stopped' ? 'done' : 'working';
}

export function matcherOf({ search, onlyNeedsYou }: Pick<Listed, 'search' | 'onlyNeedsYou'>): (card: Card) => boolean {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (card) => {
    if (onlyNeedsYou && groupOf(card) !== 'needs-you') return false;
    const { id, task, stageLabel, project, mission, role, domain, error } = card;
    const text = words.length
      ? [id, task, stageLabel, project, mission, role, domain, error].join('\n').toLowerCase()
      : '';
    return words.every((word) => text.includes(word));
  };
}

export const showsDone = ({ showDone, search }: Pick<Listed, 'showDone' | 'search'>, count: number): boolean =>
  search !== '' || (showDone ?? count <= DONE_UNFOLDED);

/** Each sub-agent goes below its parent, if that is in the same group. */
function inFamilies(cards: Card[]): Card[] {
  const keys = new Set(cards.map(({ id }) => keyOf(id)));
  const children = Map.groupBy(cards, ({ parent }) => (parent && keys.has(keyOf(parent)) ? keyOf(parent) : ''));
  const placed = new Set<Card>();
  // All the cards come again, for agents that name each other as parents.
  for (const todo = [...(children.get('') ?? []), ...cards].toReversed(); todo.length;) {
    const card = todo.pop() as Card;
    if (!placed.has(card)) todo.push(...(children.get(keyOf(card.id)) ?? []).toReversed());
    placed.add(card);
  }
  return [...placed];
}

/** No id holds a slash. */
export const headingOf = (group: Group): string => `/${group}`;
export const groupNamed = (row: string): Group | null => (row.startsWith('/') ? (row.slice(1) as Group) : null);

/** Headings and ids. Those who have waited longest come first, and the latest to finish. */
export function rowsOf(listed: Listed): string[] {
  const groups = Map.groupBy([...listed.cards.values()].filter(matcherOf(listed)), groupOf);
  const by = (group: Group, rank: (card: Card) => number): Card[] =>
    (groups.get(group) ?? []).toSorted((a, b) => rank(a) - rank(b) || a.order - b.order);
  const done = by('done', ({ order }) => -order);
  const parts = {
    'needs-you': by('needs-you', ({ since }) => since ?? 0),
    working: inFamilies(by('working', () => 0)),
    done: showsDone(listed, done.length) ? done : done.filter(({ id }) => id === listed.selectedId),
  };
  return (Object.keys(parts) as (keyof typeof parts)[]).flatMap((group) =>
    groups.has(group) ? [headingOf(group), ...parts[group].map(({ id }) => id)] : [],
  );
}

export const idsIn = (rows: string[]): string[] => rows.filter((row) => !groupNamed(row));
