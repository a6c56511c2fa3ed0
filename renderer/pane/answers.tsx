import { useRef, useState, type KeyboardEvent } from 'react';
import type { Card } from '../../shared/card';
import type { Note } from '../../shared/notes';
import { messageOf } from '../../shared/text';
import { dismiss, dismissWarning, openAsk, resend, sendMessage, stop } from '../actions';
import { ContinueButton, NeedActions, PauseButton } from '../agents/card-actions';
import { Decisions, SecondOpinions } from '../agents/gate-answers';
import { BringUpToDate } from '../missions/older-work';
import { noteKey, offerOf, setDraft, useStore } from '../store';
import { TaskButtons } from '../tasks/task-buttons';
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
            rows={1}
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
        {gate && <SecondOpinions card={card} gate={gate} />}
        {answers.length > 0 && !reviewing && (
          <DecideButton agentId={id} className="plain" onPress={() => openAsk(card, 'review')}>
            Focus a review…
          </DecideButton>
        )}
        {(answers.includes('stop') || card.canStop) && (
          <DecideButton agentId={id} className="plain" onPress={() => stop(card)}>
            Stop…
          </DecideButton>
        )}
        <PauseButton card={card} />
        {card.canDismiss && (
          <DecideButton agentId={id} className="plain" onPress={() => dismiss(card)}>
            Dismiss{dismissWarning(card) && '…'}
          </DecideButton>
        )}
        <div className="buttons end">
          {card.need && card.state === 'needs-you' && <NeedActions card={card} need={card.need} inPane />}
          {gate?.canResend && <button onClick={() => resend(card)}>Resend…</button>}
          {card.canCatchUp && card.missionId && <BringUpToDate missionId={card.missionId} agentId={id} />}
          {(card.canContinue || card.canReopen) && <ContinueButton card={card} />}
          {card.state === 'done' && <TaskButtons missionId={card.missionId} />}
          {gate && <Decisions card={card} gate={gate} />}
        </div>
      </fieldset>
    </div>
  );
}
