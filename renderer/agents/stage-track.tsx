import type { Card } from '../../shared/card';
import { plural } from '../../shared/text';

const MOST_DOTS = 8;

/** Progress, as the stages that are finished. */
export function StageTrack({ card: { stage, totalStages, state } }: { card: Card }) {
  const finished = state === 'done' ? totalStages : stage - 1;
  const dots = totalStages <= MOST_DOTS ? Array.from({ length: totalStages }, (_, at) => at) : [];
  return (
    <span className="track" title={`${finished} of ${plural(totalStages, 'stage')} finished`}>
      {dots.map((at) => (
        <i key={at} className={at < finished ? 'past' : at === finished ? 'now' : ''} />
      ))}
      <span className={dots.length ? 'unseen' : undefined}>
        Stage {stage}/{totalStages}
      </span>
    </span>
  );
}
