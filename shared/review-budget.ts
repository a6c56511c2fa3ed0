import { plural } from './text';

/** A review stops looking in time to give its verdict within these. */
export const REVIEW_BUDGET = { turns: 12, tokens: 500_000 } as const;

export const budgetWords = (): string =>
  `up to ${plural(REVIEW_BUDGET.turns, 'turn')} and about ${plural(REVIEW_BUDGET.tokens, 'token')}`;

export const spentWords = (turns: number, tokens: number): string =>
  `${turns} of ${plural(REVIEW_BUDGET.turns, 'turn')} · ${tokens.toLocaleString('en')} of ${plural(REVIEW_BUDGET.tokens, 'token')}`;
