import { checksHavePassed } from './evidence/evidence';
import type { HistoryEntry } from './history';
import { duration } from './text';
import { asksForRedo } from './verdict';

const ACTIONS = {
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
};

export const OUTCOMES: Record<HistoryEntry['outcome'], string> = {
  open: 'waiting',
  sent: 'sent, not yet received',
  received: 'received by the agent',
  replaced: 'the output changed',
  abandoned: 'closed without reaching the agent',
  skipped: 'the agent left without approval',
};

export function decisionWords({ action, review, evidence }: HistoryEntry): string {
  if (action === 'redo' && evidence.returned) return 'Sent back by a failed check';
  if (action === 'advance' && (asksForRedo(review?.verdict) || !checksHavePassed(evidence))) return 'Proceed anyway';
  return action ? ACTIONS[action] : 'No decision';
}

export const timeWaited = (entry: HistoryEntry): string => duration((entry.decidedAt ?? entry.at) - entry.openedAt);
