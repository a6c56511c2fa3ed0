// Finds a command or an agent by a few of its letters.
import { useEffect, useRef, useState, type KeyboardEvent } from 'react';
import { groupOf, GROUPS, idsIn, rowsOf } from './agents/rows';
import { agentCommands, windowCommands, type Command } from './commands';
import { closeDialog } from './dialogs/closing';
import { keyWords } from './keyboard';
import { get, goTo, NO_FILTER } from './store';
import { useModal } from './ui/modal';

const MOST_SHOWN = 40;

/** An agent is also found by `about`. An answer is not, or typing an id could bring one up. */
type Item = Command & { about: string; isAgent?: boolean };

/** Taken as the palette opens, so that an answer is bound to the gate that was then in the pane. */
function items(): Item[] {
  const store = get();
  const agents = idsIn(rowsOf({ ...store, ...NO_FILTER, showDone: true })).flatMap((id) => store.cards.get(id) ?? []);
  // No answer is first, so Enter alone gives none.
  return [
    ...windowCommands()
      .filter(({ key }) => key !== 'mod+k')
      .map((each) => ({ ...each, about: '' })),
    ...agentCommands().map((each) => ({ ...each, about: store.selectedId ?? '' })),
    ...agents.map((card) => ({
      name: card.task.slice(0, 200),
      about: `${card.id} · ${GROUPS[groupOf(card)]}`,
      isAgent: true,
      run: () => goTo(card.id),
    })),
  ];
}

export function Palette() {
  const [all] = useState(items);
  const [query, setQuery] = useState('');
  const [at, setAt] = useState(0);
  const list = useRef<HTMLUListElement>(null);
  const modal = useModal(closeDialog);
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const starts = ({ name }: Item): number => Number(name.toLowerCase().startsWith(query.trim().toLowerCase()));
  const found = all
    .filter(({ name, about, isAgent }) =>
      words.every((word) => `${name} ${isAgent ? about : ''}`.toLowerCase().includes(word)),
    )
    .toSorted((a, b) => starts(b) - starts(a))
    .slice(0, MOST_SHOWN);
  useEffect(() => void list.current?.children[at]?.scrollIntoView({ block: 'nearest' }), [at]);

  function choose(item: Item | undefined): void {
    if (!item) return;
    closeDialog();
    // Once the dialog has given the focus back.
    setTimeout(item.run);
  }
  function onKeyDown(event: KeyboardEvent): void {
    event.stopPropagation();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setAt((at + step + found.length) % Math.max(1, found.length));
    else if (event.key === 'Enter' && !event.nativeEvent.isComposing) choose(found[at]);
    else return;
    event.preventDefault();
  }
  return (
    <dialog {...modal} className="palette" aria-label="Commands" closedby="any" onKeyDown={onKeyDown}>
      <input
        role="combobox"
        aria-label="Command or agent"
        aria-expanded
        aria-controls="palette-list"
        aria-activedescendant={found.length ? `palette-${at}` : undefined}
        placeholder="Find a command or an agent"
        value={query}
        onChange={({ target }) => (setQuery(target.value), setAt(0))}
      />
      <ul ref={list} id="palette-list" role="listbox" aria-label="Matches">
        {found.map((item, index) => (
          <li
            key={index}
            id={`palette-${index}`}
            role="option"
            aria-selected={index === at}
            onPointerMove={() => setAt(index)}
            onClick={() => choose(item)}
          >
            <bdi>{item.name}</bdi>
            <span className="muted">{item.about}</span>
            {item.key && <kbd>{keyWords(item.key)}</kbd>}
          </li>
        ))}
      </ul>
      {!found.length && <p className="nothing">Nothing matches.</p>}
    </dialog>
  );
}
