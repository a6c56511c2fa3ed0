import { budgetWords } from '../../shared/review-budget';
import type { Card, GateView } from '../../shared/card';
import { payerWords } from '../../shared/payer';
import { NEED_WORDS, type Need } from '../../shared/supervision/needs';
import {
  act,
  answer,
  answerRequest,
  ask,
  continueAgent,
  dismiss,
  openAsk,
  refOf,
  reply,
  resend,
  stop,
} from '../actions';
import { set } from '../store';
import { TaskButtons } from '../tasks/task-buttons';
import { BusyButton } from '../ui/busy-button';
import { DecideButton } from '../ui/decide-button';
import { usePayer } from '../ui/use-payer';

export function ProceedButton({ card, gate }: { card: Card; gate: GateView }) {
  const [first] = gate.answers;
  if (!first) return null;
  return (
    <DecideButton agentId={card.id} className="primary" onPress={() => answer(card, first)}>
      {first === 'redo' ? 'Proceed: redo stage' : 'Proceed'}
    </DecideButton>
  );
}

export function RequestButtons({ card, requestId }: { card: Card; requestId: string }) {
  const scope = card.missionId ? 'mission' : 'agent';
  const repeatable = card.requests.find(({ id }) => id === requestId)?.repeatable;
  return (
    <>
      <DecideButton
        agentId={card.id}
        className="primary"
        onPress={() => answerRequest(card, requestId, { allow: true })}
      >
        Allow once
      </DecideButton>
      {repeatable && (
        <button onClick={() => set({ dialog: { kind: 'grant', card, requestId } })}>Allow for this {scope}…</button>
      )}
      <DecideButton agentId={card.id} onPress={() => answerRequest(card, requestId, { allow: false })}>
        Deny
      </DecideButton>
    </>
  );
}

function GateActions({ card, gate }: { card: Card; gate: GateView }) {
  const payer = usePayer();
  const { job } = gate;
  const running = job && !job.error;
  const long = gate.answers[0] === 'redo';
  return (
    <>
      <div className="buttons">
        <ProceedButton card={card} gate={gate} />
        {running && (
          <DecideButton agentId={card.id} onPress={() => void act('cancelJob', refOf(card))}>
            Cancel {job.kind}
          </DecideButton>
        )}
        {!running && (
          <>
            <DecideButton agentId={card.id} aria-label="Research more" onPress={() => openAsk(card, 'research')}>
              {long || job ? 'Research' : 'Research more'}
            </DecideButton>
            <DecideButton
              agentId={card.id}
              aria-label="Review by agent"
              title={`Takes ${budgetWords()}`}
              onPress={() => ask(card, 'review')}
            >
              {long || job ? 'Review' : 'Review by agent'}
            </DecideButton>
          </>
        )}
        {job?.error && (
          <DecideButton agentId={card.id} onPress={() => ask(card, job.kind, job.ask, job.file)}>
            Retry
          </DecideButton>
        )}
      </div>
      <p className="payer">Review and research: {payerWords(payer)}</p>
    </>
  );
}

export function ContinueButton({ card: { id, errorCode, canReopen } }: { card: Card }) {
  const retry = errorCode === 'Other' || errorCode === 'ApprovalTimeout';
  return <button onClick={() => continueAgent(id)}>{canReopen ? 'Reopen…' : retry ? 'Retry…' : 'Continue…'}</button>;
}

export function PauseButton({ card: { id: agentId, worker, canReopen, canContinue } }: { card: Card }) {
  if (worker === 'paused') return <BusyButton onPress={() => act('resumeAgent', { agentId })}>Resume</BusyButton>;
  const runs = worker === 'running' && !canReopen && !canContinue;
  return runs && <BusyButton onPress={() => act('pauseAgent', { agentId })}>Pause</BusyButton>;
}

/** The way on for an agent that has stopped moving. */
export function NeedActions({ card, need }: { card: Card; need: Need }) {
  const { id: agentId, missionId, worker } = card;
  if (worker === 'awaited' && missionId) {
    return (
      <BusyButton className="primary" onPress={() => act('resumeMission', { missionId })}>
        Resume mission
      </BusyButton>
    );
  }
  return (
    <>
      {need.cause === 'cap' ? (
        <button className="primary" onClick={() => set({ dialog: { kind: 'cap', agentId } })}>
          Raise cap…
        </button>
      ) : card.canMessage && NEED_WORDS[need.cause].repliable ? (
        <button className="primary" onClick={() => reply(card)}>
          Reply
        </button>
      ) : (
        <span className="muted advice">{NEED_WORDS[need.cause].advice}</span>
      )}
      {card.canStop && <button onClick={() => stop(card)}>Stop…</button>}
    </>
  );
}

/** `fits`: the card has room for the whole of its request. */
export function CardActions({ card, fits, onRead }: { card: Card; fits: boolean; onRead(): void }) {
  const { gate, state, need } = card;
  const [request] = card.requests;
  const whole = request?.whole && fits;
  if (request && !request.answerable) return <p className="muted">Answer it in its terminal.</p>;
  if (!request && gate?.answers.length && state !== 'gone') return <GateActions card={card} gate={gate} />;
  const atRest = ['done', 'error', 'stopped', 'gone', 'quiet'].includes(state);
  return (
    <div className="buttons">
      {!request && need && state === 'needs-you' && <NeedActions card={card} need={need} />}
      {request && whole && <RequestButtons card={card} requestId={request.id} />}
      {request && !whole && (
        <button className="primary" onClick={onRead}>
          {request.asks === 'question' ? 'Answer' : request.asks === 'plan' ? 'Read the plan' : 'Read the request'}
        </button>
      )}
      {gate && state === 'gone' && <ProceedButton card={card} gate={gate} />}
      {gate?.canResend && <button onClick={() => resend(card)}>Resend…</button>}
      {card.worker === 'paused' && <PauseButton card={card} />}
      {state === 'done' && <TaskButtons missionId={card.missionId} />}
      {(card.canContinue || card.canReopen) && state !== 'quiet' && <ContinueButton card={card} />}
      {card.canDismiss && atRest && (
        <DecideButton agentId={card.id} onPress={() => dismiss(card)}>
          Dismiss
        </DecideButton>
      )}
    </div>
  );
}
