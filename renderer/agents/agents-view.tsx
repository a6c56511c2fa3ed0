import type { CSSProperties } from 'react';
import { set, useStore } from '../store';
import { lazily } from '../ui/lazily';
import { CardList } from './card-list';
import { Divider, useListWidth } from './divider';
import { Sessions } from './sessions';
import { Welcome } from './welcome';

const Pane = lazily(async () => (await import('../pane/pane')).Pane);
const StartingTask = lazily(async () => (await import('../tasks/starting-task')).StartingTask);

function Filters() {
  const search = useStore((store) => store.search);
  const only = useStore((store) => store.onlyNeedsYou);
  return (
    <div className="filters">
      <input
        id="search"
        type="search"
        placeholder="Search agents"
        aria-label="Search agents"
        value={search}
        onChange={({ target }) => set({ search: target.value })}
      />
      <div className="segments" role="group" aria-label="Show">
        <button aria-pressed={!only} onClick={() => set({ onlyNeedsYou: false })}>
          All
        </button>
        <button aria-pressed={only} onClick={() => set({ onlyNeedsYou: true })}>
          Needs you
        </button>
      </div>
    </div>
  );
}

export function AgentsView() {
  const empty = useStore(({ cards }) => cards.size === 0);
  const selectedId = useStore((store) => store.selectedId);
  const startingTask = useStore((store) => store.startingTask);
  const paneOnly = useStore((store) => (store.paneOnly && store.selectedId !== null) || store.startingTask !== null);
  const wide = useStore((store) => store.wide && store.selectedId !== null);
  const width = useListWidth();
  if (empty)
    return (
      <div className="page">
        {startingTask ? <StartingTask missionId={startingTask} /> : <Welcome />}
        <Sessions />
      </div>
    );
  return (
    <div
      className={`agents${paneOnly ? ' pane-only' : ''}${wide ? ' pane-wide' : ''}`}
      style={{ '--list': `${width}px` } as CSSProperties}
    >
      <div className="list-column">
        <Filters />
        <CardList />
        <Sessions />
      </div>
      <Divider />
      <section className="pane" aria-label="Reading pane">
        {selectedId ? (
          <Pane key={selectedId} agentId={selectedId} />
        ) : startingTask ? (
          <>
            <button className="back" onClick={() => set({ startingTask: null })}>
              ← Agents
            </button>
            <StartingTask missionId={startingTask} />
          </>
        ) : (
          <p className="nothing">Choose an agent to see its work.</p>
        )}
      </section>
    </div>
  );
}
