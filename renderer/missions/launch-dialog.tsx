import { useState } from 'react';
import type { Reply } from '../../shared/ipc';
import { describePowers } from '../../shared/mission/powers';
import { payerFor, payersOf, runnersOf } from '../../shared/mission/runners';
import type { BackendName } from '../../shared/payer';
import { messageOf, plural } from '../../shared/text';
import { call } from '../bridge';
import { madeVisible } from '../pane/visible';
import { Toggle } from '../ui/field';
import { Modal } from '../ui/modal';
import { usePayer } from '../ui/use-payer';
import { useReply } from '../ui/use-reply';
import { missionForm, type MissionDraft } from './draft';

export function LaunchDialog({
  mission,
  fileId,
  checked,
  onClose,
}: {
  mission: MissionDraft;
  fileId: string | null;
  checked: Reply<'checkMission'>;
  onClose(): void;
}) {
  const runners = runnersOf(mission);
  const payer = payerFor(runners, usePayer());
  const [ownTerminals, setOwnTerminals] = useState(false);
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});
  const places = useReply('describeLaunch', { mission, fileId });
  const backend: BackendName | null = payer?.kind === 'ready' ? payer.backend : null;
  function launch(): void {
    setState({ busy: true });
    call('launchMission', { mission, fileId, backend: ownTerminals ? null : backend }).then(
      () => missionForm.write(null),
      (error: unknown) => setState({ error: messageOf(error) }),
    );
  }
  // A session in the operator's own terminal goes by its own permissions.
  const powers = describePowers(ownTerminals ? { agents: mission.agents } : mission);
  return (
    <Modal
      title={`Launch “${mission.name}”`}
      onClose={onClose}
      submit={ownTerminals ? 'Prepare prompts' : 'Launch workers'}
      onSubmit={launch}
      disabled={state.busy || !places.value || (!backend && !ownTerminals)}
      error={state.error ?? places.error}
    >
      <p>
        {plural(mission.agents.length, 'agent')} will work {places.value?.length ? 'on' : 'in'}{' '}
        <code>{checked.workspace}</code>
      </p>
      {!ownTerminals && (
        <p>
          {backend ? (
            <strong>Paid by {payersOf(runners, backend, payer?.account)}.</strong>
          ) : (
            payer?.kind === 'none' && payer.help
          )}
        </p>
      )}
      {!ownTerminals && <p>Permission prompts come to this window.</p>}
      {powers.map((line) => (
        <p key={line} className="lines">
          {madeVisible(line)}
        </p>
      ))}
      {places.value && places.value.length > 0 && (
        <ul className="launch-notes">
          {places.value.map((note, at) => (
            <li key={at}>{note}</li>
          ))}
        </ul>
      )}
      {checked.notes.map((note) => (
        <p key={note} className="muted">
          {note}
        </p>
      ))}
      <Toggle
        label="I will paste the prompts into my own terminals"
        checked={ownTerminals}
        onChange={setOwnTerminals}
      />
    </Modal>
  );
}
