// What needs the operator: the one source for the tray, the notifications and the window's counts.
import type { Card } from './card';

export const needsYou = (card: Card): boolean => card.state === 'needs-you';
export const hasFailed = (card: Card): boolean => card.state === 'error' || card.state === 'gone';
export const isWorking = (card: Card): boolean => ['working', 'quiet', 'sent'].includes(card.state);

export const longestWaitingFirst = (cards: Iterable<Card>): Card[] =>
  [...cards].filter(needsYou).toSorted((a, b) => (a.since ?? 0) - (b.since ?? 0) || a.order - b.order);

export interface Call {
  /** Stays the same for as long as this is the same request. */
  key: string;
  agentId: string;
  title: string;
  body: string;
  /** An agent is held up until the operator answers, so it is worth a reminder. */
  waits: boolean;
}

export function callsOf(card: Card): Call[] {
  const call = (key: string, what: string, body: string): Call => ({
    key: `${card.id}/${key}`,
    agentId: card.id,
    title: `${card.id} ${what}`,
    body,
    waits: needsYou(card),
  });
  const calls = card.requests.map(({ id, tool, gist }) => call(id, 'asks for permission', `${tool}: ${gist}`));
  if (card.state === 'error') calls.push(call(`error/${card.error}`, 'hit an error', card.error ?? ''));
  else if (card.state === 'gone') calls.push(call('gone', 'has lost its process', card.task));
  else if (card.gate && !card.gate.sent) {
    calls.push(call(card.gate.id, 'needs you', `Stage ${card.stage} of ${card.totalStages}: ${card.stageLabel}`));
  } else if (card.gate?.canResend)
    calls.push(call(`${card.gate.id}/lost`, 'has not acted on your decision', card.task));
  return calls;
}
