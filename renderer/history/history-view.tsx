import { useState } from 'react';
import { create } from 'zustand';
import { dayWords, timeWords } from '../../shared/dates';
import { evidenceText } from '../../shared/evidence/wording';
import { KINDS, type HistoryEntry } from '../../shared/history';
import { aftermath, decisionWords, KIND_WORDS, kindOf, subjectOf } from '../../shared/history-wording';
import { plural } from '../../shared/text';
import { act } from '../actions';
import { EvidenceView } from '../pane/evidence';
import { FindingsBox, ReviewBox, StageView } from '../pane/sections';
import { useStore } from '../store';
import { BusyButton } from '../ui/busy-button';
import { Toggle } from '../ui/field';
import { useReply } from '../ui/use-reply';
import { EntryList, toneOf } from './entry-list';
import { Timeline } from './timeline';
import { entryKey, folds, useSearch, type Search } from './use-search';

/** It outlives a visit to another view. */
const useSearched = create<Search>(() => ({ query: '', deep: false }));
const { setState: change } = useSearched;

function Entry({ entry, onBack }: { entry: HistoryEntry; onBack(): void }) {
  const { value, current } = useReply('readHistoryContent', { hash: entry.hash });
  const isMessage = kindOf(entry) === 'message';
  return (
    <>
      <header className="entry-head">
        <h2 dir="auto" tabIndex={0}>
          {entry.task}
        </h2>
        <button onClick={onBack}>Close</button>
        <p className="muted">
          {entry.agentId} ·{' '}
          {!isMessage && (
            <>
              <bdi>{subjectOf(entry)}</bdi> ·{' '}
            </>
          )}
          {dayWords(entry.at)}, {timeWords(entry.at)}
        </p>
      </header>
      <div className="pane-body" tabIndex={0} role="group" aria-label="What was shown">
        <div className="box">
          <p>
            <strong className={`decision ${toneOf(entry)}`}>{decisionWords(entry)}</strong>
            {aftermath(entry)}
          </p>
          {entry.note && (
            <p className="note" dir="auto">
              {entry.note}
            </p>
          )}
        </div>
        {entry.review && <ReviewBox review={entry.review} />}
        {evidenceText(entry.evidence) && <EvidenceView agentId="" evidence={entry.evidence} gate={null} />}
        {entry.findings.length > 0 && (
          <section>
            <h3>Research</h3>
            <FindingsBox findings={entry.findings} />
          </section>
        )}
        {value && current && !isMessage && (
          <StageView
            work={value}
            source={{ of: 'history', agentId: '', hash: entry.hash }}
            sentNote={entry.note}
            review={entry.review}
          />
        )}
      </div>
    </>
  );
}

export function HistoryView() {
  const search = useSearched();
  const { query, deep, kind } = search;
  const [chosen, setChosen] = useState<string | null>(null);
  const gates = useStore(({ cards }) =>
    [...cards.values()]
      .map(
        ({ gate, requests, unheard }) =>
          (gate ? `${gate.id}${gate.sent}${gate.verdict}` : requests.length || '') + `${unheard || ''}`,
      )
      .join(''),
  );
  const { entries, damagedLines, newerLines, state, error, loadMore } = useSearch(search, gates);
  const entry = entries.find((each) => entryKey(each) === chosen);
  return (
    <div className={`history split-view${entry ? ' pane-only' : ''}`}>
      <div className="toolbar">
        <input
          id="search"
          type="search"
          placeholder="Search history"
          aria-label="Search history"
          maxLength={500}
          value={query}
          onChange={({ target }) => change({ query: target.value })}
        />
        <Toggle label="Also search the outputs" checked={deep} onChange={(on) => change({ deep: on })} />
        <div className="kinds" role="group" aria-label="Kind">
          {[undefined, ...KINDS].map((each) => (
            <button key={each ?? 'all'} aria-pressed={each === kind} onClick={() => change({ kind: each })}>
              {each ? KIND_WORDS[each] : 'All'}
            </button>
          ))}
        </div>
        <div className="buttons end">
          <BusyButton onPress={() => act('exportHistory', { format: 'md', ...search })}>Export Markdown</BusyButton>
          <BusyButton onPress={() => act('exportHistory', { format: 'json', ...search })}>Export JSON</BusyButton>
        </div>
      </div>
      <section className="history-list" aria-label="Gates, requests and messages">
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
        <EntryList
          entries={entries}
          fold={folds(search)}
          chosen={chosen}
          onChoose={(each) => setChosen(entryKey(each))}
        />
        {state === 'more' && (
          <button className="older" onClick={loadMore}>
            Show older
          </button>
        )}
        {state === 'searching' && <p className="nothing">Searching…</p>}
        {state === 'all' && !entries.length && (
          <div className="nothing">
            {folds(search) ? (
              'Nothing yet. Each gate, request and message is kept here, with what you were shown.'
            ) : (
              <>
                <p>Nothing matches.</p>
                <button className="link" onClick={() => change({ query: '', kind: undefined })}>
                  Show everything
                </button>
              </>
            )}
          </div>
        )}
      </section>
      <section className="pane" aria-label="Reading pane">
        {entry ? (
          <Entry entry={entry} onBack={() => setChosen(null)} />
        ) : (
          <div className="overview">
            <Timeline version={gates} />
            {entries.length > 0 && <p className="nothing">Choose an entry to see what was shown and decided.</p>}
          </div>
        )}
      </section>
    </div>
  );
}
