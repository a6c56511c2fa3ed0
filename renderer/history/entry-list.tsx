import { useState } from 'react';
import { dayWords, timeWords } from '../../shared/dates';
import type { HistoryEntry } from '../../shared/history';
import { decisionWords, kindOf, outcomeWords, subjectOf, timeWaited } from '../../shared/history-wording';
import { plural, someOf } from '../../shared/text';
import { entryKey } from './use-search';

interface Props {
  entries: HistoryEntry[];
  chosen: string | null;
  onChoose(entry: HistoryEntry): void;
}

export function toneOf({ action, outcome }: HistoryEntry): string {
  if (outcome === 'open') return 'waits';
  if (outcome === 'skipped' || action === 'deny' || action === 'stop' || action === 'timeout') return 'bad';
  if (action === 'redo' || action === 'reopen') return 'warning';
  return action === 'advance' || action === 'allow' || action === 'grant' ? 'approved' : 'muted';
}

/** Neighbours that belong together. */
function runsOf(entries: HistoryEntry[], together: (a: HistoryEntry, b: HistoryEntry) => boolean) {
  const runs: [HistoryEntry, ...HistoryEntry[]][] = [];
  for (const entry of entries) {
    const last = runs.at(-1);
    if (last && together(last[0], entry)) last.push(entry);
    else runs.push([entry]);
  }
  return runs;
}

const sameDay = (a: HistoryEntry, b: HistoryEntry): boolean =>
  new Date(a.at).toDateString() === new Date(b.at).toDateString();

function Rows({ entries, chosen, onChoose }: Props) {
  return entries.map((entry) => {
    const { agentId, task, review, action, outcome } = entry;
    const waited = kindOf(entry) === 'gate' && timeWaited(entry);
    return (
      <li key={entryKey(entry)}>
        <button
          className="entry"
          aria-current={entryKey(entry) === chosen || undefined}
          onClick={() => onChoose(entry)}
        >
          <strong dir="auto">{task}</strong>
          <time className="muted">{timeWords(entry.at)}</time>
          <span className="about muted">
            {agentId} · <bdi>{subjectOf(entry)}</bdi>
          </span>
          <span className="about">
            {review && <span className={`verdict ${review.verdict}`}>{review.verdict}</span>}{' '}
            <span className={`decision ${toneOf(entry)}`}>{decisionWords(entry)}</span>
            {waited && <span className="muted"> after {waited}</span>}
            {outcome !== 'received' && outcome !== 'applied' && outcome !== 'open' && (
              <span className={action ? 'warning' : 'muted'}> · {outcomeWords(entry)}</span>
            )}
          </span>
        </button>
      </li>
    );
  });
}

function Folded(props: Props) {
  const [open, setOpen] = useState(false);
  const { entries } = props;
  return (
    <>
      <li>
        <button className="fold muted" aria-expanded={open} onClick={() => setOpen(!open)}>
          {plural(entries.length, 'request')} allowed by a rule ·{' '}
          {someOf([...new Set(entries.map(({ agentId }) => agentId))], 3)}
        </button>
      </li>
      {open && <Rows {...props} />}
    </>
  );
}

/** By day. With `fold`, what rules allowed in a row takes one line. */
export function EntryList({ entries, fold, ...choice }: Props & { fold: boolean }) {
  return runsOf(entries, sameDay).map((day, at) => (
    <div key={`${at} ${dayWords(day[0].at)}`}>
      <h2>{dayWords(day[0].at)}</h2>
      <ul>
        {runsOf(day, (a, b) => fold && a.action === 'rule' && b.action === 'rule').map((run) => {
          const Run = fold && run[0].action === 'rule' ? Folded : Rows;
          return <Run key={entryKey(run.at(-1) ?? run[0])} entries={run} {...choice} />;
        })}
      </ul>
    </div>
  ));
}
