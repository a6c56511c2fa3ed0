import { hasFailed, isWorking, needsYou } from '../../shared/attention';
import type { Card } from '../../shared/card';
import type { Domain } from '../../shared/row';
import type { StatusFilter } from '../store';

export const STATUS_FILTERS: Record<StatusFilter, { label: string; test(card: Card): boolean }> = {
  all: { label: 'All', test: () => true },
  'needs-you': { label: 'Needs you', test: needsYou },
  working: { label: 'Working', test: isWorking },
  failed: { label: 'Failed', test: hasFailed },
  done: { label: 'Done', test: ({ state }) => state === 'done' || state === 'stopped' },
};

export const GLYPHS: Record<Domain, string> = {
  'software-eng': '◆',
  'game-dev': '▲',
  'va-advisory': '★',
  '3d-content': '■',
  general: '●',
};

interface Filtered {
  cards: ReadonlyMap<string, Card>;
  search: string;
  status: StatusFilter;
  domain: Domain | null;
}

export function visibleIds({ cards, search, status, domain }: Filtered): string[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (card: Card): boolean => {
    const text = [card.id, card.task, card.stageLabel, card.project, card.mission, card.error].join('\n').toLowerCase();
    return words.every((word) => text.includes(word));
  };
  return [...cards.values()]
    .filter(
      (card) =>
        STATUS_FILTERS[status].test(card) && (!domain || card.domain === domain) && (!words.length || matches(card)),
    )
    .toSorted((a, b) => a.order - b.order)
    .map(({ id }) => id);
}
