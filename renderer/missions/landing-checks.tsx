// The checks of the combined code: named beforehand, shown as they run, and the ways on if they do not pass.
import { useEffect, useRef } from 'react';
import { checksHavePassed, withEnded } from '../../shared/evidence/evidence';
import { changedAfterWords } from '../../shared/evidence/wording';
import type { Checked, LandingPreview } from '../../shared/mission/landing';
import type { MissionView } from '../../shared/mission/views';
import { act } from '../actions';
import { CheckList } from '../pane/evidence';
import { madeVisible } from '../pane/visible';

interface Props {
  mission: MissionView;
  preview: LandingPreview;
  /** The last run on this very code. */
  run: Checked | null;
  busy: boolean;
  ready: boolean;
  onOverride(tree: string): void;
  onHandedOver(): void;
}

export function LandingChecks({ mission, preview, run, busy, ready, onOverride, onHandedOver }: Props) {
  const stopped = run && !busy && !checksHavePassed(run);
  const section = useRef<HTMLElement>(null);
  // A long list of commits would hide them.
  useEffect(() => {
    if (busy || stopped) section.current?.scrollIntoView({ block: 'nearest' });
  }, [busy, stopped]);
  const fixer = mission.obstacles.findLast(
    ({ agentId, failed, state }) =>
      failed && state === 'open' && preview.commits.some((each) => each.agentId === agentId),
  );
  const handOver = (agentId: string): void => {
    onHandedOver();
    void act('askToResolve', { missionId: mission.id, agentId });
  };
  return (
    <section ref={section} className="evidence" aria-label="Checks">
      <h3>{run ? 'Checks of the combined code' : 'First, these checks run on the combined code'}</h3>
      {run ? (
        <CheckList agentId="" checks={busy ? run.checks : withEnded(run.checks)} />
      ) : (
        preview.checks.map((command) => (
          <p key={command}>
            <code>{madeVisible(command)}</code>
          </p>
        ))
      )}
      {run && run.changedAfter.length > 0 && (
        <p className="box doubt">{madeVisible(changedAfterWords(run.changedAfter))}</p>
      )}
      {stopped && (
        <div className="buttons">
          {fixer && (
            <button type="button" onClick={() => handOver(fixer.agentId)}>
              Ask {fixer.agentId} to resolve
            </button>
          )}
          <button type="button" disabled={!ready} onClick={() => onOverride(run.tree)}>
            Merge anyway{preview.push && ', by pull request'}
          </button>
        </div>
      )}
    </section>
  );
}
