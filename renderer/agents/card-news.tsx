import { Check, TriangleAlert } from 'lucide-react';
import { useLayoutEffect, useRef } from 'react';
import { REQUEST_WORDS } from '../../shared/attention';
import type { Card, RequestView } from '../../shared/card';
import { lastWords } from '../../shared/halt';
import { NEED_WORDS } from '../../shared/supervision/needs';
import { plural } from '../../shared/text';
import { madeVisible, madeVisibleInProse } from '../pane/visible';
import { hasFailure, marksOf, objectionsOf } from './evidence-marks';

const ACTION_WORDS = { advance: 'Proceed', redo: 'Redo', stop: 'Stop', timeout: 'Time-out' };

export const jobWords = ({ kind, queued, error }: NonNullable<NonNullable<Card['gate']>['job']>): string => {
  const name = kind === 'review' ? 'Review' : 'Research';
  return error ? `${name} failed: ${error}` : queued ? `${name} is queued.` : `${name} is running…`;
};

interface RequestLineProps {
  request: RequestView;
  count: number;
  /** Told whether the card has room for all of the text. */
  onFit(fits: boolean): void;
}

function RequestLine({ request: { tool, gist, asks }, count, onFit }: RequestLineProps) {
  const ref = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => {
    const line = ref.current as HTMLElement;
    const room = line.parentElement as HTMLElement;
    const measure = (): void => onFit([line, room].every((box) => box.scrollHeight <= box.clientHeight + 1));
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(line);
    return () => observer.disconnect();
  }, [count, onFit]);
  return (
    <div className="news">
      <p ref={ref}>
        {asks === 'permission' ? (
          <>
            <strong>Permission{count > 1 && ` (1 of ${count})`}</strong> for {madeVisible(tool)}:{' '}
            <code>{madeVisible(gist)}</code>
          </>
        ) : (
          <>
            <strong>It {REQUEST_WORDS[asks]}.</strong> <bdi>{madeVisibleInProse(gist)}</bdi>
          </>
        )}
      </p>
    </div>
  );
}

/** A few lines, the most pressing first. The reading pane has all of it in full. */
export function CardNews({ card, onFit }: { card: Card; onFit(fits: boolean): void }) {
  const { gate, requests, error, warnings, tool, received, state, need } = card;
  const [request] = requests;
  if (request) return <RequestLine key={request.id} request={request} count={requests.length} onFit={onFit} />;
  const marks = gate ? marksOf(gate) : [];
  const [objection, ...others] = gate && !gate.sent ? objectionsOf(gate) : [];
  const gist = gate?.gist && !gate.verdict && `${hasFailure(gate) ? 'It says: ' : ''}${madeVisibleInProse(gate.gist)}`;
  const lines = [
    marks.length > 0 && !gate?.sent && (
      <div key="marks" className="strip">
        {marks.map(({ tone, content }, at) => (
          <span key={at} className={`mark ${tone}`}>
            {content}{' '}
          </span>
        ))}
        {gist && <bdi className="muted">{gist}</bdi>}
      </div>
    ),
    objection && (
      <p key="objection" className={objection.tone}>
        <TriangleAlert /> {madeVisible(objection.text)} {others.length > 0 && `And ${others.length} more.`}
      </p>
    ),
    need && !error && (
      <p key="need" dir="auto">
        <strong>It {NEED_WORDS[need.cause].says}.</strong> {lastWords(need.text)}
      </p>
    ),
    error && (
      <p key="error" className={state === 'stopped' ? 'muted' : 'bad'} dir="auto">
        {error.slice(0, 300)}
      </p>
    ),
    gate?.job && (
      <p key="job" className={gate.job.error ? 'bad' : ''}>
        {jobWords(gate.job)}
      </p>
    ),
    gate?.sent && (
      <p key="sent">
        {gate.returned
          ? 'A check failed, so it goes back to the agent'
          : `${ACTION_WORDS[gate.sent]} ${need ? 'is kept until it asks again' : 'sent'}`}
        . {gate.holdUp}
      </p>
    ),
    gate?.verdict && (
      <p key="verdict" className="brief">
        <span className={`verdict ${gate.verdict}`}>{gate.verdict}</span> <bdi>{gate.gist}</bdi>
      </p>
    ),
    warnings.length > 0 && (
      <p key="warning" className="warning">
        <TriangleAlert /> {warnings.join(' ')}
      </p>
    ),
    card.unheard > 0 && (
      <p key="unheard" className="muted">
        {plural(card.unheard, 'message')} sent, not yet received.
      </p>
    ),
    gate?.hasFindings && !gate.job && <p key="findings">Research findings are ready.</p>,
    gist && !marks.length && !objection && (
      <p key="gist" className="muted brief" dir="auto">
        {gist}
      </p>
    ),
    tool && (
      <p key="tool" className="brief">
        <code>{madeVisible(tool)}</code>
      </p>
    ),
    received && (
      <p key="received" className="muted">
        <Check /> {ACTION_WORDS[received]} received
      </p>
    ),
  ];
  return <div className="news">{lines.filter(Boolean).slice(0, marks.length || objection ? 4 : 2)}</div>;
}
