import { ChevronDown, ChevronRight } from 'lucide-react';
import { clearDone } from '../actions';
import { set, useStore } from '../store';
import { groupOf, GROUPS, showsDone, type Group } from './rows';

function Done() {
  const count = useStore(({ cards }) => [...cards.values()].filter((card) => groupOf(card) === 'done').length);
  const open = useStore((store) => showsDone(store, count));
  return (
    <div className="group">
      <h2>
        <button className="link" aria-expanded={open} onClick={() => set({ showDone: !open })}>
          {GROUPS.done} ({count}) {open ? <ChevronDown /> : <ChevronRight />}
        </button>
      </h2>
      <button className="link" onClick={clearDone}>
        Clear all…
      </button>
    </div>
  );
}

export const GroupHeading = ({ group }: { group: Group }) =>
  group === 'done' ? (
    <Done />
  ) : (
    <div className={`group ${group}`}>
      <h2>{GROUPS[group]}</h2>
    </div>
  );
