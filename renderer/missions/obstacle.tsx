import { useState } from 'react';
import type { ObstacleView } from '../../shared/mission/views';
import { messageOf, someOf } from '../../shared/text';
import { act, toast } from '../actions';
import { call } from '../bridge';
import { BusyButton } from '../ui/busy-button';
import { Modal } from '../ui/modal';
import { Commands } from './commands';

interface Props {
  missionId: string;
  obstacle: ObstacleView;
}

function Steps({ obstacle: { branch, target, pushTo, onto, others } }: Pick<Props, 'obstacle'>) {
  const pick = `git cherry-pick ${branch}`;
  if (pushTo) {
    return (
      <>
        <p>
          The pull request's branch is <code>{pushTo.head}</code>. In the workspace, run:
        </p>
        <Commands lines={[`git switch --detach ${onto.slice(0, 12)}`, pick]} />
        <p>Put the files right and commit. Then push, and press Done:</p>
        <Commands lines={[`git push ${pushTo.remote} HEAD:refs/heads/${pushTo.head}`, 'git switch -']} />
      </>
    );
  }
  return (
    <>
      <p>
        {target
          ? `Check out ${target}`
          : `Merge ${someOf(others) || 'the other work'} first, and check out that branch`}
        . Then run this in the workspace:
      </p>
      <Commands lines={[pick]} />
      <p>Put the files right, commit, and press Done. That branch will then count as having this work.</p>
    </>
  );
}

function ByHandDialog({ missionId, obstacle, onClose }: Props & { onClose(): void }) {
  const { agentId } = obstacle;
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});
  async function settle(): Promise<void> {
    setState({ busy: true });
    try {
      toast(await call('settleByHand', { missionId, agentId }));
      onClose();
    } catch (failure) {
      setState({ error: messageOf(failure) });
    }
  }
  return (
    <Modal
      wide
      title={`Resolve the work of ${agentId} by hand`}
      onClose={onClose}
      submit="Done"
      onSubmit={() => void settle()}
      disabled={state.busy}
      error={state.error}
    >
      <Steps obstacle={obstacle} />
    </Modal>
  );
}

/** A conflict, a hook's complaint or a failed check, with the ways to settle it. */
export function ObstacleBox({ missionId, obstacle }: Props) {
  const { agentId, text, complaint, blocks, state } = obstacle;
  const [byHand, setByHand] = useState(false);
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
        <button onClick={() => setByHand(true)}>Resolve by hand…</button>
      </div>
      {byHand && <ByHandDialog missionId={missionId} obstacle={obstacle} onClose={() => setByHand(false)} />}
    </div>
  );
}
