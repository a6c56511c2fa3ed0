// The operator's latest messages, and whether the agent has them.
import type { Card } from '../../shared/card';
import type { Note } from '../../shared/notes';
import { act } from '../actions';
import { get, noteKey, setDraft } from '../store';
import { useNow } from '../ui/use-now';

/** An idle session takes a message within this time, if it can. */
const WAKING_MS = 5000;

function whenItArrives({ state, worker, need, requests, canContinue }: Card, waited: number): string {
  if (worker === 'paused' || worker === 'awaited') return 'It gets this when it has a worker again.';
  if (worker === 'queued') return 'It gets this when its turn comes.';
  if (canContinue) return 'It gets this when it is continued.';
  if (requests.length) return 'It gets this once you have answered its request.';
  if (need?.cause === 'cap') return 'It gets this once its cap is raised.';
  if (need && worker === 'none' && waited > WAKING_MS) return 'Its session has not woken. Type anything there.';
  return state === 'needs-you' ? '' : 'It gets this at its next step.';
}

async function takeBack({ id }: Card, { id: noteId, text }: Note): Promise<void> {
  if (await act('takeBackMessage', { agentId: id, noteId }))
    setDraft(noteKey(id), [text, get().drafts[noteKey(id)]].filter(Boolean).join('\n\n'));
}

function Waiting({ card, note }: { card: Card; note: Note }) {
  const waited = useNow(WAKING_MS / 2) - note.at;
  return (
    <>
      <span className="muted">Sent. {whenItArrives(card, waited)}</span>
      <button className="link" onClick={() => void takeBack(card, note)}>
        Take back
      </button>
    </>
  );
}

export function Messages({ card, messages }: { card: Card; messages: Note[] }) {
  const shown = messages.filter(
    ({ heard, stage }, at) => !heard || (at === messages.length - 1 && stage === card.stage),
  );
  if (!shown.length) return null;
  return (
    <ul className="messages" aria-label="Your messages" aria-live="polite">
      {shown.map((note) => (
        <li key={note.id}>
          <bdi title={note.text}>{note.text}</bdi>
          {note.heard ? <span className="good">✓ Received</span> : <Waiting card={card} note={note} />}
        </li>
      ))}
    </ul>
  );
}
