import { checksHavePassed } from './evidence/evidence';
import type { HistoryEntry, Kind } from './history';
import { duration } from './text';
import { asksForRedo } from './verdict';

export const ACTIONS = {
  advance: 'Proceed',
  redo: 'Redo',
  stop: 'Stop',
  timeout: 'Timed out',
  allow: 'Allowed once',
  grant: 'Allowed from now on',
  rule: 'Allowed by a rule',
  deny: 'Denied',
  answer: 'Answered',
  message: 'Message',
  reopen: 'Reopened',
  land: 'Merge',
  'land-anyway': 'Merge anyway',
};

export const OUTCOMES: Record<HistoryEntry['outcome'], string> = {
  open: 'waiting',
  sent: 'sent, not yet received',
  received: 'received by the agent',
  applied: 'carried out without waking the agent',
  replaced: 'the output changed',
  abandoned: 'closed without reaching the agent',
  skipped: 'the agent left without approval',
  landed: 'the code is on the branch',
};

export const KIND_WORDS: Record<Kind, string> = {
  gate: 'Gates',
  request: 'Requests',
  message: 'Messages',
  rule: 'Allowed by a rule',
};

export const OTHER_WORDS = {
  anyway: 'Proceed anyway',
  returned: 'Sent back by a failed check',
  open: 'Waiting',
  skipped: 'Skipped',
  none: 'No decision',
  closed: 'the gate was closed',
  stage: 'Stage',
};

export function kindOf({ action }: HistoryEntry): Kind {
  if (action === 'message' || action === 'reopen') return 'message';
  if (action === 'allow' || action === 'grant' || action === 'deny' || action === 'answer') return 'request';
  return action === 'rule' ? 'rule' : 'gate';
}

export function decisionWords({ action, review, outcome, evidence }: HistoryEntry): string {
  if (action === 'redo' && evidence.returned) return OTHER_WORDS.returned;
  if (outcome === 'skipped') return OTHER_WORDS.skipped;
  if (action === 'advance' && (asksForRedo(review?.verdict) || !checksHavePassed(evidence))) return OTHER_WORDS.anyway;
  return action ? ACTIONS[action] : outcome === 'open' ? OTHER_WORDS.open : OTHER_WORDS.none;
}

export const outcomeWords = ({ action, outcome }: HistoryEntry): string =>
  outcome === 'abandoned' && !action ? OTHER_WORDS.closed : OUTCOMES[outcome];

/** Null where nobody waited for the operator, or still does. */
export const timeWaited = (entry: HistoryEntry): string | null =>
  ['message', 'rule'].includes(kindOf(entry)) || entry.outcome === 'open' || entry.outcome === 'landed'
    ? null
    : duration((entry.decidedAt ?? entry.at) - entry.openedAt);

/** What was decided and what came of it, after the decision's name: " after 5 min; received by the agent." */
export function aftermath(entry: HistoryEntry): string {
  const waited = timeWaited(entry);
  return entry.outcome === 'open'
    ? ' for your decision.'
    : `${waited ? ` after ${waited}` : ''}; ${outcomeWords(entry)}.`;
}

/** What it was about. */
export const subjectOf = (entry: HistoryEntry): string =>
  kindOf(entry) === 'gate' && entry.outcome !== 'landed'
    ? `${OTHER_WORDS.stage} ${entry.stage}: ${entry.label}`
    : entry.label;
