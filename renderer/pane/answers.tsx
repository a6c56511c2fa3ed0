import { useRef, useState, type KeyboardEvent } from 'react';
import type { Card } from '../../shared/card';
import type { Note } from '../../shared/notes';
import { messageOf } from '../../shared/text';
import { answer, dismiss, dismissWarning, openAsk, sendMessage, stop } from '../actions';
import { ContinueButton, PauseButton, ProceedButton } from '../agents/card-actions';
import { useCommentCount } from '../review/comments';
import { noteKey, offerOf, setDraft, useStore } from '../store';
import { BusyButton } from '../ui/busy-button';
import { DecideButton } from '../ui/decide-button';
import { Messages } from './messages';

function placeholderOf({ gate, requests, connected, canMessage, canReopen, canContinue, need }: Card): string | null {
  if (gate?.answers.length)
    return connected
      ? 'A note to go with your decision, or a message to send now'
      : 'A note. This agent reads it only if you send the work back';
  if (requests.length) return 'Your own answer, or a note to go with a button';
  if (canMessage) return need ? 'Your reply' : 'A message to the agent';
  return canReopen ? 'What is still to do, if you reopen it' : canContinue ? 'A note for when it goes on' : null;
}

/** `ready`: the pane shows the very output that these buttons would answer. */
export function Answers({ card, ready, messages }: { card: Card; ready: boolean; messages: Note[] }) {
  const { id, gate, canMessage } = card;
  const note = useStore(({ drafts }) => drafts[noteKey(id)] ?? '');
  const [failure, setFailure] = useState<string | null>(null);
  const comments = useCommentCount(id);
  const answers = gate?.answers ?? [];
  const reviewing = gate?.job && !gate.job.error;
  const placeholder = placeholderOf(card) ?? (card.canStop ? 'A note, kept in history if you stop it' : null);
  const sending = useRef(false);
  async function send(): Promise<void> {
    if (sending.current) return;
    sending.current = true;
    setFailure(await sendMessage(card).then(() => null, messageOf));
    sending.current = false;
  }
  // At a gate, Enter only begins a new line of the note.
  const onKeyDown = (event: KeyboardEvent): void => {
    const plain =
      event.key === 'Enter' && !event.shiftKey && !event.ctrlKey && !event.metaKey && !event.nativeEvent.isComposing;
    if (!plain || !canMessage || gate || card.requests[0]?.asks === 'permission') return;
    event.preventDefault();
    if (note.trim()) void send();
  };
  return (
    <div className="answers">
      <Messages card={card} messages={messages} />
      {(placeholder || note) && (
        <div className="composer">
          <textarea
            id="note"
            rows={2}
            dir="auto"
            aria-label="Note or message"
            placeholder={placeholder ?? ''}
            value={note}
            onChange={({ target }) => (setDraft(noteKey(id), target.value), setFailure(null))}
            onKeyDown={onKeyDown}
          />
          {canMessage && <BusyButton onPress={send}>Send</BusyButton>}
        </div>
      )}
      {failure && (
        <p className="bad" role="alert">
          {failure}
        </p>
      )}
      <fieldset key={offerOf(card)} className="buttons" disabled={!ready && answers.length > 0} aria-label="Answers">
        {gate && <ProceedButton card={card} gate={gate} />}
        {answers.includes('send-back') && (
          <DecideButton agentId={id} onPress={() => answer(card, 'send-back')}>
            Send back{comments > 0 && ` (${comments})`}
          </DecideButton>
        )}
        {answers.includes('override') && (
          <DecideButton agentId={id} onPress={() => answer(card, 'override')}>
            Proceed anyway
          </DecideButton>
        )}
        {answers.length > 0 && !reviewing && <button onClick={() => openAsk(card, 'review')}>Focus a review…</button>}
        {(answers.includes('stop') || card.canStop) && <button onClick={() => stop(card)}>Stop…</button>}
        <PauseButton card={card} />
        {(card.canContinue || card.canReopen) && <ContinueButton card={card} />}
        {card.canDismiss && (
          <DecideButton agentId={id} onPress={() => dismiss(card)}>
            Dismiss{dismissWarning(card) && '…'}
          </DecideButton>
        )}
      </fieldset>
    </div>
  );
}
