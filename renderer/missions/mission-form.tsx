import { useState } from 'react';
import type { Reply } from '../../shared/ipc';
import { payerName, type BackendName } from '../../shared/payer';
import { DEFAULT_RUNNER } from '../../shared/runners';
import { messageOf, plural } from '../../shared/text';
import { confirm, oncePayerIsKnown, toast } from '../actions';
import { call } from '../bridge';
import { BusyButton } from '../ui/busy-button';
import { Field, FolderInput, Toggle } from '../ui/field';
import { Modal } from '../ui/modal';
import { usePayer } from '../ui/use-payer';
import { useReply } from '../ui/use-reply';
import { AgentFields, Faults, typed, WorkerFields } from './agent-fields';
import { blankAgent, tidy, useDraft, type MissionDraft } from './draft';

const closeForm = (): void => useDraft.setState({ mission: null, file: null });

function LaunchDialog({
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
  const payer = usePayer();
  const [ownTerminals, setOwnTerminals] = useState(false);
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});
  const places = useReply('describeLaunch', { mission, fileId });
  const backend: BackendName | null = payer?.kind === 'ready' ? payer.backend : null;
  function launch(): void {
    setState({ busy: true });
    call('launchMission', { mission, fileId, backend: ownTerminals ? null : backend }).then(
      closeForm,
      (error: unknown) => setState({ error: messageOf(error) }),
    );
  }
  const unasked = [...(mission.permission_mode === 'acceptEdits' ? ['file edits'] : []), ...(mission.allow ?? [])];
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
            <strong>Paid by {payerName(backend, payer?.account)}.</strong>
          ) : (
            payer?.kind === 'none' && payer.help
          )}
        </p>
      )}
      {!ownTerminals && (
        <p>
          Permission prompts come to this window.
          {unasked.length > 0 && ` Allowed without asking: ${unasked.join(', ')}.`}
        </p>
      )}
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

export function MissionForm({ mission }: { mission: MissionDraft }) {
  const file = useDraft((draft) => draft.file);
  const request = { mission: tidy(mission), fileId: file?.fileId ?? null };
  const { value: live } = useReply('checkMission', request);
  // An empty form is not nagged: faults show once the operator has tried to use it.
  const [tried, setTried] = useState(file !== null);
  const [launching, setLaunching] = useState<Reply<'checkMission'> | null>(null);
  const faults = tried ? (live?.faults ?? []) : [];
  const faultsOf = (agent: number | undefined): string[] =>
    faults
      .filter(({ path }) => (path[0] === 'agents' ? path[1] : undefined) === agent)
      .map(({ path, message }) =>
        path[2] === 'stages' && path[3] !== undefined ? `Stage ${Number(path[3]) + 1}: ${message}` : message,
      );
  const change = (part: Partial<MissionDraft>): void => useDraft.setState({ mission: { ...mission, ...part } });

  async function ifSound(then: (checked: Reply<'checkMission'>) => Promise<void>): Promise<void> {
    setTried(true);
    try {
      const checked = await call('checkMission', request);
      if (checked.faults.length)
        toast(`The mission has ${plural(checked.faults.length, 'fault')}, marked in the form.`, true);
      else await then(checked);
    } catch (error) {
      toast(messageOf(error), true);
    }
  }
  async function save(): Promise<void> {
    const saved = await call('saveMission', request);
    if (!saved) return;
    useDraft.setState({ file: saved, mission: { ...mission, workspace: saved.workspace } });
    toast(`Saved ${saved.name}.`);
  }

  return (
    <div className="page mission-form">
      <div className="page-body">
        <fieldset>
          <legend>Mission{file && <span className="muted"> · {file.name}</span>}</legend>
          <div className="row">
            <Field label="Name">
              <input autoFocus {...typed(mission.name, (name) => change({ name }))} />
            </Field>
            <FolderInput label="Workspace" value={mission.workspace} onChange={(workspace) => change({ workspace })} />
          </div>
          <div className="row">
            <Field label="Workers at once">
              <input
                inputMode="numeric"
                placeholder="3"
                {...typed(mission.parallel, (parallel) => change({ parallel }))}
              />
            </Field>
            <WorkerFields
              draft={mission}
              unset={[`${DEFAULT_RUNNER.name}'s default`, 'None; applies to each agent']}
              onChange={change}
            />
            <Field label="Allowed without asking">
              <textarea
                rows={1}
                placeholder="Bash(npm test)"
                {...typed(mission.allow?.join('\n'), (text) => change({ allow: text.split('\n') }))}
              />
            </Field>
          </div>
          <div className="buttons">
            <Toggle
              label="A git worktree for each agent"
              checked={mission.worktree ?? false}
              onChange={(worktree) => change({ worktree })}
            />
            <Toggle
              label="Edit files without asking"
              checked={mission.permission_mode === 'acceptEdits'}
              onChange={(on) => change({ permission_mode: on ? 'acceptEdits' : undefined })}
            />
          </div>
          {(mission.setup || mission.worktree || mission.agents.some(({ worktree }) => worktree)) && (
            <Field label="Set-up" hint="Commands that make a new worktree ready to work in, one a line.">
              <textarea
                rows={1}
                placeholder="npm ci"
                {...typed([mission.setup ?? []].flat().join('\n'), (text) => change({ setup: text.split('\n') }))}
              />
            </Field>
          )}
          <Faults faults={faultsOf(undefined)} />
        </fieldset>
        {mission.agents.map((agent, at) => (
          <AgentFields
            key={at}
            agent={agent}
            number={at + 1}
            worktreeByDefault={mission.worktree ?? false}
            faults={faultsOf(at)}
            onChange={(next) => change({ agents: mission.agents.with(at, next) })}
            onRemove={() => change({ agents: mission.agents.toSpliced(at, 1) })}
          />
        ))}
      </div>
      <div className="page-foot buttons">
        <BusyButton
          className="primary"
          onPress={() => ifSound((checked) => oncePayerIsKnown(() => setLaunching(checked)))}
        >
          Launch…
        </BusyButton>
        <BusyButton onPress={() => ifSound(save)}>Save…</BusyButton>
        <button onClick={() => change({ agents: [...mission.agents, blankAgent(mission.agents)] })}>Add agent</button>
        <button
          onClick={() =>
            confirm('Close the form?', 'Changes that you have not saved are lost.', 'Close form', closeForm)
          }
        >
          Close…
        </button>
      </div>
      {launching && <LaunchDialog {...request} checked={launching} onClose={() => setLaunching(null)} />}
    </div>
  );
}
