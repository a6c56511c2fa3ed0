import type { Card } from '../../shared/card';
import { NEED_WORDS, type Need } from '../../shared/supervision/needs';
import { act, answerRequest, continueAgent, dismiss, reply, resend, stop } from '../actions';
import { BringUpToDate } from '../missions/older-work';
import { set } from '../store';
import { TaskButtons } from '../tasks/task-buttons';
import { BusyButton } from '../ui/busy-button';
import { DecideButton } from '../ui/decide-button';
import { Decisions, SecondOpinions } from './gate-answers';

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

export function ContinueButton({ card: { id, errorCode, canReopen } }: { card: Card }) {
  const retry = errorCode === 'Other' || errorCode === 'ApprovalTimeout';
  return (
    <DecideButton agentId={id} onPress={() => continueAgent(id)}>
      {canReopen ? 'Reopen…' : retry ? 'Retry…' : 'Continue…'}
    </DecideButton>
  );
}

export function PauseButton({ card: { id: agentId, worker, canReopen, canContinue } }: { card: Card }) {
  if (worker === 'paused') return <BusyButton onPress={() => act('resumeAgent', { agentId })}>Resume</BusyButton>;
  const runs = (worker === 'running' || worker === 'queued') && !canReopen && !canContinue;
  return (
    runs && (
      <BusyButton className="plain" onPress={() => act('pauseAgent', { agentId })}>
        Pause
      </BusyButton>
    )
  );
}

/** The way on for an agent that has stopped moving. */
export function NeedActions({ card, need, inPane }: { card: Card; need: Need; inPane?: boolean }) {
  const { id: agentId, missionId, worker } = card;
  if (worker === 'awaited' && missionId) {
    return (
      <BusyButton className="primary" onPress={() => act('resumeMission', { missionId })}>
        Resume mission
      </BusyButton>
    );
  }
  if (need.cause === 'cap')
    return (
      <button className="primary" onClick={() => set({ dialog: { kind: 'cap', agentId } })}>
        Raise cap…
      </button>
    );
  if (card.canMessage && NEED_WORDS[need.cause].repliable)
    return (
      !inPane && (
        <button className="primary" onClick={() => reply(card)}>
          Reply
        </button>
      )
    );
  return (
    <>
      <span className="muted advice">{NEED_WORDS[need.cause].advice}</span>
      {card.canStop && !inPane && <button onClick={() => stop(card)}>Stop…</button>}
    </>
  );
}

/** `fits`: the card has room for the whole of its request. */
export function CardActions({ card, fits, onRead }: { card: Card; fits: boolean; onRead(): void }) {
  const { gate, state, need } = card;
  const [request] = card.requests;
  const whole = request?.whole && fits;
  if (request && !request.answerable) return <p className="news muted">Answer it in its terminal.</p>;
  if (!request && gate?.answers.length && state !== 'gone' && state !== 'checking')
    return (
      <div className="buttons">
        <Decisions card={card} gate={gate} onCard />
        <SecondOpinions card={card} gate={gate} onCard />
      </div>
    );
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
      {gate && state === 'gone' && <Decisions card={card} gate={gate} onCard />}
      {gate?.canResend && <button onClick={() => resend(card)}>Resend…</button>}
      {card.worker === 'paused' && <PauseButton card={card} />}
      {card.canCatchUp && card.missionId && <BringUpToDate missionId={card.missionId} agentId={card.id} />}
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
