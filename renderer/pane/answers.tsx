import type { Card } from '../../shared/card';
import { LIMITS } from '../../shared/limits';
import { answer, dismiss, dismissWarning, openAsk, stop } from '../actions';
import { ContinueButton, ProceedButton } from '../agents/card-actions';
import { useCommentCount } from '../review/comments';
import { noteKey, offerOf, setDraft, useStore } from '../store';
import { DecideButton } from '../ui/decide-button';

/** `ready`: the pane shows the very output that these buttons would answer. */
export function Answers({ card, ready }: { card: Card; ready: boolean }) {
  const { id, gate, connected } = card;
  const note = useStore(({ drafts }) => drafts[noteKey(id)] ?? '');
  const comments = useCommentCount(id);
  const answers = gate?.answers ?? [];
  const over = card.state === 'done' || card.state === 'error' || card.state === 'stopped';
  const reviewing = gate?.job && !gate.job.error;
  return (
    <div className="answers">
      {((!over && (gate || card.requests.length > 0 || !card.need)) || note) && (
        <textarea
          id="note"
          rows={2}
          dir="auto"
          maxLength={LIMITS.noteChars}
          aria-label="Note"
          placeholder={
            connected
              ? 'Note to the agent, sent with your decision'
              : 'Note, kept in history. This agent is sent it only with a redo'
          }
          value={note}
          onChange={({ target }) => setDraft(noteKey(id), target.value)}
        />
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
        {card.canContinue && <ContinueButton card={card} />}
        {card.canDismiss && (
          <DecideButton agentId={id} onPress={() => dismiss(card)}>
            Dismiss{dismissWarning(card) && '…'}
          </DecideButton>
        )}
      </fieldset>
    </div>
  );
}
