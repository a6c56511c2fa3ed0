// The answers to a gate. A card and the pane draw the same ones.
import { useRef } from 'react';
import type { Answer, Card, GateView } from '../../shared/card';
import { budgetWords } from '../../shared/review-budget';
import { act, answer, ask, openAsk, refOf } from '../actions';
import { useCommentCount } from '../review/comments';
import { noteKey, set, shownKey, useStore } from '../store';
import { DecideButton } from '../ui/decide-button';
import { codeOf, objectionsOf } from './evidence-marks';

interface Props {
  card: Card;
  gate: GateView;
  onCard?: boolean;
}

const isTextAlone = (gate: GateView): boolean =>
  gate.code !== 'reading' &&
  !codeOf(gate) &&
  !gate.attachments &&
  !gate.flags.length &&
  gate.checks.every(({ state }) => state === 'passed');

/** On a card, it first opens a gate that holds more than text and has not been in the pane. */
function Approve({ card, gate, onCard, choice, gold }: Props & { choice: Answer; gold: boolean }) {
  const seen = useStore((store) => store.seen.has(shownKey(card)));
  const opensFirst = onCard === true && !seen && !isTextAlone(gate);
  // Pressing the button selects the card, and so the gate may be in the pane by the time that it is let go.
  const whenPressed = useRef<boolean | null>(null);
  function press(): void {
    if (whenPressed.current ?? opensFirst) set({ selectedId: card.id, paneOnly: true });
    else answer(card, choice);
    whenPressed.current = null;
  }
  return (
    <DecideButton
      agentId={card.id}
      className={gold ? 'primary' : undefined}
      title={opensFirst ? 'Opens the gate first' : undefined}
      onPointerDown={() => (whenPressed.current = opensFirst)}
      onPress={press}
    >
      {choice === 'override' ? 'Proceed anyway' : 'Proceed'}
      {opensFirst && '…'}
    </DecideButton>
  );
}

export function Decisions({ card, gate, onCard }: Props) {
  const { id } = card;
  const comments = useCommentCount(id);
  const hasNote = useStore(({ drafts }) => Boolean(drafts[noteKey(id)]?.trim()));
  const count = comments > 0 && ` (${comments})`;
  const buttons = gate.answers.map((choice) => {
    if (choice === 'proceed' || choice === 'override') {
      const gold = choice === 'proceed' && !comments && !objectionsOf(gate).length;
      return <Approve key={choice} card={card} gate={gate} onCard={onCard} choice={choice} gold={gold} />;
    }
    // Without a note there is nothing to send back, and a card has no box for one.
    if (choice === 'stop' || (choice === 'send-back' && onCard && !hasNote && !comments)) return null;
    return (
      <DecideButton
        key={choice}
        agentId={id}
        className={choice === 'redo' || comments ? 'strong' : undefined}
        onPress={() => answer(card, choice)}
      >
        {choice === 'redo' ? 'Redo stage' : 'Send back'}
        {count}
      </DecideButton>
    );
  });
  // The pane has its main button last, as a dialog does.
  return onCard ? buttons : buttons.toReversed();
}

export function SecondOpinions({ card, gate: { job, answers }, onCard }: Props) {
  const { id } = card;
  if (!answers.length) return null;
  if (job && !job.error)
    return (
      <DecideButton agentId={id} onPress={() => void act('cancelJob', refOf(card))}>
        Cancel {job.kind}
      </DecideButton>
    );
  const short = onCard && (answers[0] !== 'proceed' || job !== null);
  return (
    <>
      <DecideButton agentId={id} aria-label="Research more" onPress={() => openAsk(card, 'research')}>
        {short ? 'Research' : 'Research more'}
      </DecideButton>
      <DecideButton
        agentId={id}
        aria-label="Review by agent"
        title={`Takes ${budgetWords()}`}
        onPress={() => ask(card, 'review')}
      >
        {short ? 'Review' : 'Review by agent'}
      </DecideButton>
      {job?.error && (
        <DecideButton agentId={id} onPress={() => ask(card, job.kind, job.ask, job.file)}>
          Retry
        </DecideButton>
      )}
    </>
  );
}
