// What the agent says and does, as it happens.
import { useEffect, useRef } from 'react';
import type { Card } from '../../shared/card';
import type { SeenCommand } from '../../shared/evidence/evidence';
import { endingWords, type Step } from '../../shared/journal';
import { useReply } from '../ui/use-reply';
import { madeVisible } from './visible';

const TIME = new Intl.DateTimeFormat(undefined, { hour: '2-digit', minute: '2-digit', second: '2-digit' });
const OUTPUT_LINES = 12;
const NEAR_END_PX = 120;

/** `live`: with no ending, it is still running. */
export function CommandStep({ step: { text, ending }, live = false }: { step: SeenCommand; live?: boolean }) {
  const failed = ending?.outcome === 'failed';
  return (
    <div className={`command${failed ? ' failed' : ''}`}>
      <p>
        <code>{madeVisible(text)}</code>
        <span className={failed ? 'bad' : ending?.outcome === 'ok' ? 'good' : 'muted'}>
          {ending ? endingWords(ending) : live ? 'not finished yet' : 'did not run to its end'}
        </span>
      </p>
      {ending?.output && <pre>{madeVisible(ending.output.split('\n').slice(-OUTPUT_LINES).join('\n'))}</pre>}
    </div>
  );
}

function StepLine({ step, live }: { step: Step; live: boolean }) {
  if (step.kind === 'command') return <CommandStep step={step} live={live} />;
  if (step.kind === 'said')
    return (
      <p className="lines" dir="auto">
        {madeVisible(step.text)}
      </p>
    );
  return (
    <p className="muted">
      <code>{madeVisible(step.text)}</code> {step.ending?.outcome === 'failed' && <span className="bad">failed</span>}
    </p>
  );
}

export function Activity({ card }: { card: Card }) {
  const { value: steps, error } = useReply('readActivity', { agentId: card.id }, [card.activeAt, card.state]);
  const list = useRef<HTMLOListElement>(null);
  const height = useRef(0);
  // It follows the end, unless the operator has scrolled up to read.
  useEffect(() => {
    const scroller = list.current?.closest('.pane-body');
    if (!scroller) return;
    if (height.current - scroller.scrollTop - scroller.clientHeight < NEAR_END_PX)
      scroller.scrollTop = scroller.scrollHeight;
    height.current = scroller.scrollHeight;
  }, [steps]);
  if (error) return <p className="warning">{error}</p>;
  if (!steps?.length) return steps && <p className="muted">Nothing has been seen of its work yet.</p>;
  const moving = !card.gate && !card.need && !card.canContinue && !card.canReopen;
  const lastWords = steps.findLastIndex(({ kind }) => kind === 'said');
  return (
    <ol ref={list} className="steps" aria-label="What it said and did">
      {steps.map((step, at) => (
        <li key={`${step.at}:${step.kind}:${step.text}`}>
          <time className="muted">{TIME.format(step.at)}</time>
          <StepLine step={step} live={moving && at > lastWords} />
        </li>
      ))}
    </ol>
  );
}
