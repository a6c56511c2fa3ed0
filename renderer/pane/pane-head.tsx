// Whose work the pane shows, and its evidence at a glance.
import { Maximize2, Minimize2, TriangleAlert } from 'lucide-react';
import type { Card, GateView } from '../../shared/card';
import { folderName } from '../../shared/text';
import { ContextUsed } from '../agents/agent-card';
import { jobWords } from '../agents/card-news';
import { marksOf, objectionsOf } from '../agents/evidence-marks';
import { StateLabel } from '../agents/state-label';
import { goTo, set, useStore } from '../store';
import type { Tab } from './tabs';
import { madeVisible, madeVisibleInProse } from './visible';

const OBJECTIONS_SHOWN = 3;
const TOKENS = new Intl.NumberFormat('en', { notation: 'compact' });

export function PaneHead({ card }: { card: Card }) {
  const wide = useStore((store) => store.wide);
  const { id, project, mission, role, stage, totalStages, stageLabel, tokens } = card;
  const about = [
    id,
    project && folderName(project),
    mission !== card.task && mission,
    role,
    card.runner,
    `stage ${stage} of ${totalStages}`,
  ];
  return (
    <div className="work-head">
      <button className="back" onClick={() => goTo(id, false)}>
        ← Agents
      </button>
      <h2 dir="auto" title={card.task.slice(0, 2000)}>
        {madeVisibleInProse(card.task.slice(0, 600))}
      </h2>
      <StateLabel card={card} />
      <button
        className="icon widen"
        aria-label="Use the whole width"
        title="Use the whole width (Z)"
        aria-pressed={wide}
        onClick={() => set({ wide: !wide })}
      >
        {wide ? <Minimize2 /> : <Maximize2 />}
      </button>
      <p className="muted">
        <bdi title={project ?? undefined}>
          {about.filter(Boolean).join(' · ')}
          {stageLabel && stageLabel !== `Stage ${stage}` && `: ${stageLabel}`}
        </bdi>
        <ContextUsed card={card} />
        {tokens !== null && <span>{TOKENS.format(tokens)} tokens</span>}
      </p>
    </div>
  );
}

export function EvidenceStrip({ gate, onOpen }: { gate: GateView; onOpen(tab: Tab): void }) {
  const { verdict, job } = gate;
  const marks = marksOf(gate);
  const objections = objectionsOf(gate);
  if (!marks.length && !objections.length && !verdict && !job) return null;
  return (
    <div className="strip" role="group" aria-label="What AgenticOS saw">
      {marks.map(({ tab, tone, content }, at) => (
        <button key={at} className={`mark ${tone}`} onClick={() => onOpen(tab)}>
          {content}
        </button>
      ))}
      {verdict && (
        <button className={`mark verdict ${verdict}`} onClick={() => onOpen('Summary')}>
          {verdict}
        </button>
      )}
      {job && !job.error && (
        <span className="mark busy" role="status">
          {jobWords(job)}
        </span>
      )}
      {objections.slice(0, OBJECTIONS_SHOWN).map(({ tab, tone, text }) => (
        <button key={text} className={`mark objection ${tone}`} onClick={() => onOpen(tab)}>
          <TriangleAlert /> <bdi>{madeVisible(text)}</bdi>
        </button>
      ))}
      {objections.length > OBJECTIONS_SHOWN && (
        <button className="mark warning" onClick={() => onOpen('Checks')}>
          and {objections.length - OBJECTIONS_SHOWN} more
        </button>
      )}
    </div>
  );
}
