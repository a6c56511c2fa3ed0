import { useState } from 'react';
import { evidenceText } from '../../shared/evidence/wording';
import type { HistoryEntry } from '../../shared/history';
import { decisionWords, OUTCOMES, timeWaited } from '../../shared/history-wording';
import { plural } from '../../shared/text';
import { act } from '../actions';
import { EvidenceView } from '../pane/evidence';
import { FindingsBox, ReviewBox, StageView } from '../pane/sections';
import { useStore } from '../store';
import { BusyButton } from '../ui/busy-button';
import { Toggle } from '../ui/field';
import { useReply } from '../ui/use-reply';
import { Timeline } from './timeline';
import { entryKey, useSearch } from './use-search';

const WHEN = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit' });

function Entry({ entry, onBack }: { entry: HistoryEntry; onBack(): void }) {
  const { value, current } = useReply('readHistoryContent', { hash: entry.hash });
  const isMessage = entry.action === 'message' || entry.action === 'reopen';
  return (
    <>
      <div className="pane-head">
        <button className="back" onClick={onBack}>
          ← History
        </button>
        <h2>
          {entry.agentId} <span className="muted">· stage {entry.stage}</span>
        </h2>
      </div>
      <div className="pane-body" tabIndex={0} role="group" aria-label="What was shown">
        <p className="pane-task" dir="auto">
          {entry.task} <span className="muted">· {entry.label}</span>
        </p>
        <div className="box">
          <p>
            <strong>{decisionWords(entry)}</strong>
            {entry.outcome === 'open'
              ? ' yet'
              : `${isMessage ? '' : ` after ${timeWaited(entry)}`}; ${OUTCOMES[entry.outcome]}`}
            .
          </p>
          {entry.note && (
            <p className="note" dir="auto">
              {entry.note}
            </p>
          )}
        </div>
        {entry.review && <ReviewBox review={entry.review} />}
        {evidenceText(entry.evidence) && <EvidenceView agentId="" evidence={entry.evidence} gate={null} />}
        {entry.findings && (
          <section className="box">
            <h3>Research</h3>
            <FindingsBox findings={entry.findings} />
          </section>
        )}
        {value && current && !isMessage && (
          <StageView work={value} source={{ of: 'history', agentId: '', hash: entry.hash }} sentNote={entry.note} />
        )}
      </div>
    </>
  );
}

export function HistoryView() {
  const [query, setQuery] = useState('');
  const [deep, setDeep] = useState(false);
  const [chosen, setChosen] = useState<string | null>(null);
  const gates = useStore(({ cards }) =>
    [...cards.values()]
      .map(
        ({ gate, requests, unheard }) =>
          (gate ? `${gate.id}${gate.sent}${gate.verdict}` : requests.length || '') + `${unheard || ''}`,
      )
      .join(''),
  );
  const { entries, damagedLines, newerLines, state, error, loadMore } = useSearch(query, deep, gates);
  const entry = entries.find((each) => entryKey(each) === chosen);
  return (
    <div className={`split-view${entry ? ' pane-only' : ''}`}>
      <div className="toolbar">
        <input
          id="search"
          type="search"
          placeholder="Search history"
          aria-label="Search history"
          value={query}
          onChange={({ target }) => setQuery(target.value)}
        />
        <Toggle label="Also search the outputs" checked={deep} onChange={setDeep} />
        <div className="buttons end">
          <BusyButton onPress={() => act('exportHistory', { format: 'md', query, deep })}>Export Markdown</BusyButton>
          <BusyButton onPress={() => act('exportHistory', { format: 'json', query, deep })}>Export JSON</BusyButton>
        </div>
      </div>
      <section className="history-list" aria-label="Gates">
        {!query && <Timeline version={gates} />}
        {(error ?? damagedLines > 0) && (
          <p className="warning" role="alert">
            ⚠ {error ?? `Skipped ${plural(damagedLines, 'damaged line')} in the history file.`}
          </p>
        )}
        {newerLines > 0 && (
          <p className="warning" role="alert">
            ⚠ A newer AgenticOS wrote {plural(newerLines, 'line')} of this history. Update to read them.
          </p>
        )}
        <ul>
          {entries.map((each) => (
            <li key={entryKey(each)}>
              <button aria-current={each === entry || undefined} onClick={() => setChosen(entryKey(each))}>
                <time className="muted">{WHEN.format(each.at)}</time>
                <strong>{each.agentId}</strong>
                <bdi>
                  {each.stage}. {each.label}
                </bdi>
                <span>
                  {each.review && <span className={`verdict ${each.review.verdict}`}>{each.review.verdict}</span>}
                </span>
                <span className={each.outcome === 'skipped' ? 'bad' : ''}>
                  {each.outcome === 'skipped' ? '⚠ Skipped' : each.outcome === 'open' ? 'Waiting' : decisionWords(each)}
                </span>
                <span className="muted">{each.outcome !== 'open' && timeWaited(each)}</span>
              </button>
            </li>
          ))}
        </ul>
        {state === 'more' && <button onClick={loadMore}>Show older</button>}
        {state === 'searching' && <p className="nothing">Searching…</p>}
        {state === 'all' && !entries.length && (
          <p className="nothing">
            {query ? 'No gate matches.' : 'No gates yet. Each one is kept here, with what you were shown.'}
          </p>
        )}
      </section>
      <section className="pane" aria-label="Reading pane">
        {entry ? (
          <Entry entry={entry} onBack={() => setChosen(null)} />
        ) : (
          <p className="nothing">Choose a gate to see what was shown and decided.</p>
        )}
      </section>
    </div>
  );
}
