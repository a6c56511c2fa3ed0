import { memo, useState, type KeyboardEvent, type MouseEvent } from 'react';
import type { Card } from '../../shared/card';
import { CONTEXT_GATE_PCT } from '../../shared/context-gate';
import { DEFAULT_RUNNER } from '../../shared/runners';
import { folderName } from '../../shared/text';
import { focusPane } from '../actions';
import { unsettle } from '../arming';
import { offerOf, set, useStore } from '../store';
import { Place } from '../ui/decide-button';
import { CardActions } from './card-actions';
import { CardNews } from './card-news';
import { StageTrack } from './stage-track';
import { StateLabel } from './state-label';

/** Less than any card's height, so it cannot bring one card's button to where another's was. */
const HARMLESS_MOVE_PX = 40;

export function ContextUsed({ card: { contextPct, contextMeasured } }: { card: Card }) {
  if (!contextPct && !contextMeasured) return null;
  return (
    <span
      className={`context${contextPct >= CONTEXT_GATE_PCT ? ' warning' : ''}`}
      title={
        contextMeasured
          ? 'How full its context window is, as measured'
          : "The agent's own estimate of how full its context window is"
      }
    >
      context {contextPct}%{contextMeasured ? '' : ' est.'}
    </span>
  );
}

export const AgentCard = memo(function AgentCard({ id, top }: { id: string; top: number }) {
  const card = useStore(({ cards }) => cards.get(id));
  const selected = useStore(({ selectedId }) => selectedId === id);
  const [fits, setFits] = useState(false);
  const [place, setPlace] = useState(top);
  if (Math.abs(place - top) > HARMLESS_MOVE_PX) {
    unsettle(`card ${id}`);
    setPlace(top);
  }
  if (!card) return null;
  const open = (): void => set({ selectedId: id, paneOnly: true });
  // Some systems give a button no focus when it is clicked.
  const onClick = ({ target }: MouseEvent): void =>
    (target as Element).closest('button') ? set({ selectedId: id }) : open();
  function onKeyDown({ key, target, currentTarget, ctrlKey, metaKey }: KeyboardEvent): void {
    if (key === 'Enter' && !ctrlKey && !metaKey && target === currentTarget) focusPane();
  }
  const about = [
    card.demo ? 'demo' : card.project && folderName(card.project),
    card.role,
    card.runner !== DEFAULT_RUNNER.name && card.runner,
    card.parent && `for ${card.parent}`,
  ];
  return (
    <article
      id={`card-${id}`}
      className={`card ${card.state}${card.parent ? ' child' : ''}`}
      aria-label={id}
      aria-current={selected || undefined}
      tabIndex={0}
      onClick={onClick}
      onFocus={() => set({ selectedId: id })}
      onKeyDown={onKeyDown}
    >
      <div className="card-head">
        <h3 dir="auto" title={card.task.slice(0, 500)}>
          {card.task.slice(0, 200)}
        </h3>
        <StateLabel card={card} />
      </div>
      <p className="about">
        <bdi title={[id, card.project, card.role].filter(Boolean).join('\n')}>
          {[id, ...about].filter(Boolean).join(' · ')}
        </bdi>
        <StageTrack card={card} />
        <bdi className="label" title={card.stageLabel.slice(0, 500)}>
          {card.stageLabel}
        </bdi>
        {(card.contextPct >= CONTEXT_GATE_PCT || !card.gate) && <ContextUsed card={card} />}
        <span title={card.enforced ? 'Its gate holds without its help' : 'Its gate holds only if it waits there'}>
          {card.enforced ? 'enforced' : 'cooperative'}
        </span>
      </p>
      <CardNews card={card} onFit={setFits} />
      {/* New buttons for each gate, so that focus left on one cannot press its successor. */}
      <Place value={`card ${id}`}>
        <CardActions key={offerOf(card)} card={card} fits={fits} onRead={open} />
      </Place>
    </article>
  );
});
