import { memo, useState } from 'react';
import type { Card } from '../../shared/card';
import { CONTEXT_GATE_PCT } from '../../shared/context-gate';
import { folderName, plural } from '../../shared/text';
import { unsettle } from '../arming';
import { offerOf, set, useStore } from '../store';
import { CardActions } from './card-actions';
import { CardNews } from './card-news';
import { GLYPHS } from './filters';
import { StateLabel } from './state-label';

const MOST_DOTS = 8;
const compact = (count: number): string =>
  count < 1000 ? String(count) : count < 1e6 ? `${Math.round(count / 1000)}k` : `${(count / 1e6).toFixed(1)}M`;

function StageTrack({ card: { stage, totalStages, state, stageLabel } }: { card: Card }) {
  const dots = totalStages <= MOST_DOTS ? Array.from({ length: totalStages }, (_, at) => at + 1) : [];
  return (
    <p className="stage">
      <span className="track" aria-hidden="true">
        {dots.map((at) => (
          <i key={at} className={at < stage || state === 'done' ? 'past' : at === stage ? 'now' : ''} />
        ))}
      </span>
      <span className="muted">
        <span className="unseen">Stage </span>
        {stage}/{totalStages}
      </span>
      <bdi>{stageLabel}</bdi>
    </p>
  );
}

function Meters({ card: { progress, contextPct, contextMeasured, tokens } }: { card: Card }) {
  return (
    <p className="meters">
      <span>
        progress <progress max={100} value={progress} aria-label="Progress" /> {progress}%
      </span>
      <span
        hidden={!contextPct && !contextMeasured}
        className={contextPct >= CONTEXT_GATE_PCT ? 'warning' : ''}
        title={contextMeasured ? 'Measured from the transcript' : "The agent's own estimate"}
      >
        context <progress max={100} value={contextPct} aria-label="Context used" /> {contextPct}%
        {contextMeasured ? '' : ' est.'}
      </span>
      {tokens !== null && <span title="Tokens used in all">{compact(tokens)} tok</span>}
    </p>
  );
}

interface Props {
  id: string;
  top: number;
  column: number;
  columns: number;
  child: boolean;
}

export const AgentCard = memo(function AgentCard({ id, top, column, columns, child }: Props) {
  const card = useStore(({ cards }) => cards.get(id));
  const selected = useStore(({ selectedId }) => selectedId === id);
  const [fits, setFits] = useState(false);
  const [place, setPlace] = useState(`${top},${column}`);
  if (place !== `${top},${column}`) {
    unsettle(id);
    setPlace(`${top},${column}`);
  }
  if (!card) return null;
  const open = (): void => set({ selectedId: id, paneOnly: true });
  return (
    <article
      id={`card-${id}`}
      className={`card ${card.state} domain-${card.domain}${child ? ' child' : ''}`}
      style={{ top, left: `${(column * 100) / columns}%`, width: `${100 / columns}%` }}
      aria-label={id}
      aria-current={selected || undefined}
      tabIndex={0}
      onClick={({ target }) => ((target as Element).closest('button') ? set({ selectedId: id }) : open())}
      onKeyDown={({ key, target, currentTarget, ctrlKey, metaKey }) =>
        key === 'Enter' && !ctrlKey && !metaKey && target === currentTarget && open()
      }
    >
      <div className="face">
        <div className="card-head">
          <span className="glyph" role="img" aria-label={card.domain} title={card.domain}>
            {GLYPHS[card.domain]}
          </span>
          <h2 title={id}>{id}</h2>
          {card.role && (
            <bdi className="project" title={card.role}>
              {card.role}
            </bdi>
          )}
          {card.project && !card.demo && (
            <span className="project" title={card.project}>
              {folderName(card.project)}
            </span>
          )}
          {card.demo && <span className="tag">demo</span>}
          {Boolean(card.gate?.attachments) && (
            <span className="tag">{plural(card.gate?.attachments ?? 0, 'file')}</span>
          )}
          <StateLabel card={card} />
        </div>
        <p className="task" title={card.task.slice(0, 500)}>
          {card.parent && <span className="muted">↳ {card.parent} · </span>}
          <bdi>{card.task.slice(0, 200)}</bdi>
        </p>
        <StageTrack card={card} />
        <Meters card={card} />
        <CardNews card={card} onFit={setFits} />
        {/* New buttons for each gate, so that focus left on one cannot press its successor. */}
        <CardActions key={offerOf(card)} card={card} fits={fits} onRead={open} />
      </div>
    </article>
  );
});
