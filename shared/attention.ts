// What needs the operator: the one source for the tray, the notifications and the window's counts.
import type { Card } from './card';
import type { SessionView } from './sessions';
import { NEED_WORDS } from './supervision/needs';
import { folderName } from './text';

export const needsYou = (card: Card): boolean => card.state === 'needs-you';
export const hasFailed = (card: Card): boolean => card.state === 'error' || card.state === 'gone';
export const isWorking = (card: Card): boolean =>
  ['starting', 'working', 'checking', 'waiting', 'queued', 'quiet', 'sent'].includes(card.state);

export const longestWaitingFirst = (cards: Iterable<Card>): Card[] =>
  [...cards].filter(needsYou).toSorted((a, b) => (a.since ?? 0) - (b.since ?? 0) || a.order - b.order);

export const REQUEST_WORDS = {
  permission: 'asks for permission',
  question: 'asks a question',
  plan: 'proposes a plan',
};

export interface Call {
  /** Stays the same for as long as this is the same request. */
  key: string;
  /** Null for an ordinary session, which has no card to open. */
  agentId: string | null;
  who: string;
  title: string;
  body: string;
  /** An agent is held up until the operator answers, so it is worth a reminder. */
  waits: boolean;
  failed: boolean;
}

export function callsOf(card: Card): Call[] {
  const { gate, need, state } = card;
  const call = (key: string, what: string, body: string, failed = false): Call => ({
    key: `${card.id}/${key}`,
    agentId: card.id,
    who: card.id,
    title: `${card.id} ${what}`,
    body,
    waits: needsYou(card),
    failed,
  });
  const place = card.project ? ` (in ${folderName(card.project)})` : '';
  const calls = card.requests.map(({ id, tool, gist, asks }) =>
    call(id, REQUEST_WORDS[asks], asks === 'permission' ? `${tool}${place}: ${gist}` : gist),
  );
  // A turn that ends and then takes its process with it is one piece of news.
  const halted = need && `halt/${need.at}`;
  if (state === 'error') calls.push(call(halted ?? `error/${card.error}`, 'hit an error', card.error ?? '', true));
  else if (state === 'gone') calls.push(call(halted ?? 'gone', 'has lost its process', need?.text || card.task, true));
  else if (gate && !gate.sent && state !== 'checking') {
    const failed = gate.checks.filter((check) => check.state === 'failed').map(({ command }) => ` ${command} failed.`);
    calls.push(
      call(
        gate.id,
        'needs you',
        `Stage ${card.stage} of ${card.totalStages}: ${card.stageLabel}${failed.length ? '.' : ''}${failed.join('')}`,
      ),
    );
  } else if (gate?.canResend) calls.push(call(`${gate.id}/lost`, 'has not acted on your decision', card.task));
  else if (need && halted)
    calls.push(call(halted, NEED_WORDS[need.cause].says, need.text || card.task, need.cause === 'error'));
  return calls;
}

export const sessionsWaiting = (sessions: SessionView[]): SessionView[] =>
  sessions.filter(({ state }) => state === 'needs-you');

export function callsOfSession({ id, project, why, since, overdue }: SessionView): Call[] {
  const who = `A session in ${folderName(project)}`;
  const title = `${who} needs you in its terminal`;
  return overdue
    ? [{ key: `session ${id}/${since}`, agentId: null, who, title, body: why, waits: false, failed: false }]
    : [];
}
