import { useRef, useState, type KeyboardEvent, type RefObject } from 'react';
import { MOST_MATCHES, type Spot } from '../../shared/diff/views';
import { messageOf } from '../../shared/text';
import { call } from '../bridge';
import { focusCode } from './comment-box';
import { useSession, useSessionState } from './session';

/** Searches the lines of every file, whether or not it has been drawn or is folded. */
export function Search({ field }: { field: RefObject<HTMLInputElement | null> }) {
  const session = useSession();
  const query = useSessionState((state) => state.query);
  const [found, setFound] = useState<{ spots: Spot[]; at: number } | null>(null);
  const latest = useRef(0);

  function show(spots: Spot[], at: number): void {
    setFound({ spots, at });
    if (spots[at]) void session.goTo(spots[at]);
  }
  async function search(text: string): Promise<void> {
    const asked = ++latest.current;
    session.set({ query: text });
    if (!text) return setFound(null);
    const { agentId, diffId } = session.refTo(0);
    const spots = await call('searchDiff', { agentId, diffId, query: text });
    if (asked === latest.current) show(spots, 0);
  }
  function onKeyDown(event: KeyboardEvent<HTMLInputElement>): void {
    if (event.key !== 'Enter' && event.key !== 'Escape') return;
    // Esc would also empty the box, and Ctrl+Enter would answer the gate.
    event.preventDefault();
    event.stopPropagation();
    const { spots = [], at = 0 } = found ?? {};
    if (event.key === 'Escape') focusCode(event.currentTarget);
    else if (spots.length) show(spots, (at + (event.shiftKey ? spots.length - 1 : 1)) % spots.length);
  }

  const count = found?.spots.length;
  return (
    <span className="diff-search">
      <input
        ref={field}
        type="search"
        aria-label="Search the changes"
        placeholder="Search"
        maxLength={500}
        value={query}
        onChange={({ target }) =>
          void search(target.value).catch((error: unknown) => session.set({ failure: messageOf(error) }))
        }
        onKeyDown={onKeyDown}
      />
      <small aria-live="polite">
        {found && (count ? `${found.at + 1} of ${count}${count === MOST_MATCHES ? '+' : ''}` : 'No match')}
      </small>
    </span>
  );
}
