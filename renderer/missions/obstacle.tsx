import type { ObstacleView } from '../../shared/mission/views';
import { someOf } from '../../shared/text';
import { act, confirm } from '../actions';
import { BusyButton } from '../ui/busy-button';

/** A conflict or a hook's complaint, with the ways to settle it. */
export function ObstacleBox({ missionId, obstacle }: { missionId: string; obstacle: ObstacleView }) {
  const { agentId, text, complaint, blocks, state, branch } = obstacle;
  const byHand = (): void =>
    confirm(
      `Resolve the work of ${agentId} by hand`,
      `In the workspace, run "git cherry-pick ${branch}", put it right, and commit. Then press Done: the branch that is checked out will count as having this work.`,
      'Done',
      () => void act('settleByHand', { missionId, agentId }),
    );
  return (
    <div className="obstacle box problem" role="group" aria-label={`In the way of ${agentId}`}>
      <p>
        <strong>{text}</strong> {blocks.length > 0 && `${someOf(blocks)} can start once this is settled.`}
      </p>
      {complaint && <pre tabIndex={0}>{complaint}</pre>}
      <div className="buttons">
        {state === 'open' && (
          <BusyButton className="primary" onPress={() => act('askToResolve', { missionId, agentId })}>
            Ask the agent to resolve
          </BusyButton>
        )}
        {state === 'resolving' && <span>{agentId} has been asked to resolve it. The result comes back as a gate.</span>}
        {state === 'unfinished' && <span>{agentId} can be asked to resolve it once it has finished its stages.</span>}
        <button onClick={byHand}>Resolve by hand…</button>
      </div>
    </div>
  );
}
