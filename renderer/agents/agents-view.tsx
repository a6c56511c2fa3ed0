import { useShallow } from 'zustand/react/shallow';
import type { Domain } from '../../shared/row';
import { lazily } from '../ui/lazily';
import { set, useStore, type StatusFilter } from '../store';
import { CardList } from './card-list';
import { GLYPHS, STATUS_FILTERS } from './filters';
import { Welcome } from './welcome';

const Pane = lazily(async () => (await import('../pane/pane')).Pane);
const StartingTask = lazily(async () => (await import('../tasks/starting-task')).StartingTask);

function Toolbar() {
  const [search, status, domain] = useStore(useShallow((store) => [store.search, store.status, store.domain] as const));
  const domains = useStore(
    useShallow(({ cards, domain: chosen }) =>
      [...new Set<Domain>([...[...cards.values()].map((card) => card.domain), ...(chosen ? [chosen] : [])])].toSorted(),
    ),
  );
  return (
    <div className="toolbar">
      <input
        id="search"
        type="search"
        placeholder="Search agents"
        aria-label="Search agents"
        value={search}
        onChange={({ target }) => set({ search: target.value })}
      />
      <div className="pills" role="group" aria-label="Status">
        {(Object.keys(STATUS_FILTERS) as StatusFilter[]).map((name) => (
          <button key={name} aria-pressed={name === status} onClick={() => set({ status: name })}>
            {STATUS_FILTERS[name].label}
          </button>
        ))}
      </div>
      <div className="pills" role="group" aria-label="Domain">
        {domains.map((name) => (
          <button
            key={name}
            className={`domain-${name}`}
            aria-pressed={name === domain}
            onClick={() => set({ domain: name === domain ? null : name })}
          >
            <span className="glyph" aria-hidden="true">
              {GLYPHS[name]}
            </span>{' '}
            {name}
          </button>
        ))}
      </div>
    </div>
  );
}

export function AgentsView() {
  const empty = useStore(({ cards }) => cards.size === 0);
  const selectedId = useStore((store) => store.selectedId);
  const startingTask = useStore((store) => store.startingTask);
  const paneOnly = useStore((store) => store.paneOnly && store.selectedId !== null);
  if (empty) return startingTask ? <StartingTask missionId={startingTask} /> : <Welcome />;
  return (
    <div className={`agents split-view${paneOnly ? ' pane-only' : ''}`}>
      <Toolbar />
      <CardList />
      <section className="pane" aria-label="Reading pane">
        {selectedId ? (
          <Pane key={selectedId} agentId={selectedId} />
        ) : startingTask ? (
          <StartingTask missionId={startingTask} />
        ) : (
          <p className="nothing">Choose an agent to read its work.</p>
        )}
      </section>
    </div>
  );
}
