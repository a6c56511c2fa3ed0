// Merge and Create pull request: which branch, whose work, and the commits that will be made.
import { useState } from 'react';
import { checksAreRunning, checksHavePassed } from '../../shared/evidence/evidence';
import { olderWork } from '../../shared/mission/inputs';
import { runOf, type LandingChoice, type LandingPreview } from '../../shared/mission/landing';
import type { MissionView } from '../../shared/mission/views';
import { clip, messageOf, plural, someOf } from '../../shared/text';
import { act, toast } from '../actions';
import { call } from '../bridge';
import { setDraft, useStore } from '../store';
import { Field, Toggle, typed } from '../ui/field';
import { Modal } from '../ui/modal';
import { useReply } from '../ui/use-reply';
import { LandingChecks } from './landing-checks';
import { CommitItem, type Commit } from './landing-commit';

/** What the main button would do, and whether there is any of that to do. */
function actionOf(preview: LandingPreview | undefined, merging: boolean, updating: boolean) {
  const possible = Boolean(preview?.commits.length);
  if (!possible && preview?.push?.pushed && !updating) return { label: 'Create pull request', possible: true };
  if (!possible && preview?.hasNewConflict) return { label: 'Record the conflict', possible: true };
  const into = preview?.branch ? ` into ${clip(preview.branch, 30)}` : '';
  return { label: merging ? `Merge${into}` : updating ? 'Push' : 'Push and create', possible };
}

export function LandingDialog({
  mission,
  as,
  onClose,
}: {
  mission: MissionView;
  as: LandingChoice['as'];
  onClose(): void;
}) {
  const missionId = mission.id;
  const [choice, setChoice] = useState<LandingChoice>({ missionId, as, branch: null, without: [], squash: false });
  const mayPutAway = mission.isTask && as === 'merge' && mission.members.every((each) => each.state === 'done');
  const [putAway, setPutAway] = useState(mayPutAway);
  const [tries, setTries] = useState(0);
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});
  const { value: preview, error, current } = useReply('previewLanding', choice, tries);
  // Drafts outlive the dialog, so that a message is not typed twice.
  const drafts = useStore((store) => store.drafts);
  const title = drafts[`title:${missionId}`] ?? mission.name;
  const messageOfCommit = ({ key, message }: Commit): string => drafts[`commit:${key}`] ?? message;
  const choose = (change: Partial<LandingChoice>): void => {
    setChoice({ ...choice, ...change });
    setState({});
  };

  const checkAgain = (): void => {
    setState({});
    setTries(tries + 1);
  };

  async function land({ branch, commits }: LandingPreview, override?: string): Promise<void> {
    setState({ busy: true });
    try {
      const listed = commits.map((commit) => ({ key: commit.key, message: messageOfCommit(commit) }));
      toast(await call('land', { ...choice, branch, commits: listed, title, putAway, override }));
      onClose();
    } catch (failure) {
      setState({ error: messageOf(failure) });
      setTries(tries + 1);
    }
  }

  const merging = as === 'merge';
  const blocker = error ?? preview?.blocker;
  const unfinished = mission.members.filter((member) => member.state !== 'done').map(({ agentId }) => agentId);
  const updating = Boolean(preview?.push?.pushed && mission.pullRequest);
  const run = preview ? runOf(mission.checked, preview) : null;
  const { label, possible } = actionOf(preview, merging, updating);
  return (
    <Modal
      wide
      title={merging ? 'Merge the approved code' : updating ? 'Update the pull request' : 'Create a pull request'}
      onClose={() => (state.busy ? void act('cancelLanding', { missionId }) : onClose())}
      cancel={state.busy ? 'Stop' : 'Cancel'}
      submit={
        run && !state.busy && !checksHavePassed(run) ? `${merging ? 'Merge' : 'Push'} after checking again` : label
      }
      onSubmit={() => preview && void land(preview)}
      disabled={state.busy || !current || !possible || Boolean(blocker)}
      error={state.error ?? blocker}
    >
      {!preview && !error && <p className="muted">Looking at the repository…</p>}
      {preview && (
        <fieldset className="landing" disabled={state.busy} aria-busy={!current}>
          <div className="row">
            <Field
              label="Into the branch"
              hint={preview.push && `Pushed to ${preview.push.remote} as ${preview.push.head}`}
            >
              <select {...typed(choice.branch ?? preview.branch, (branch) => choose({ branch }))}>
                {preview.branches.map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </select>
            </Field>
            <Field label="Commits">
              <select {...typed(choice.squash ? 'agent' : 'gate', (each) => choose({ squash: each === 'agent' }))}>
                <option value="gate">One for each approved gate</option>
                <option value="agent">One for each agent</option>
              </select>
            </Field>
          </div>
          {!merging && !updating && (
            <Field label="Title" hint="Its description is made of the stages' summaries, evidence and verdicts.">
              <input maxLength={250} {...typed(title, (text) => setDraft(`title:${missionId}`, text))} />
            </Field>
          )}
          <ul aria-label="Agents">
            {preview.agents.map(({ agentId, note }) => (
              <li key={agentId} className="chosen-agent">
                <Toggle
                  label={agentId}
                  checked={!choice.without.includes(agentId)}
                  onChange={(on) =>
                    choose({
                      without: on ? choice.without.filter((id) => id !== agentId) : [...choice.without, agentId],
                    })
                  }
                />
                {note && <span className="warning">{note}</span>}
              </li>
            ))}
          </ul>
          {mission.members.map(
            ({ agentId, behind }) =>
              behind.length > 0 && (
                <p key={agentId} className="warning">
                  {agentId}: {olderWork(behind)}
                </p>
              ),
          )}
          {unfinished.length > 0 && (
            <p className="muted">Not finished yet: {someOf(unfinished)}. Only approved gates are listed.</p>
          )}
          <h3>
            {preview.commits.length
              ? `${plural(preview.commits.length, 'commit')} will be made`
              : 'No commit will be made'}
          </h3>
          <ol className="commits" aria-label="Commits to make">
            {preview.commits.map((commit) => (
              <CommitItem
                key={commit.key}
                commit={commit}
                message={messageOfCommit(commit)}
                onEdit={(text) => setDraft(`commit:${commit.key}`, text)}
              />
            ))}
          </ol>
          {mayPutAway && <Toggle label="Archive the task afterwards" checked={putAway} onChange={setPutAway} />}
          {preview.warning && <p className="warning">{preview.warning}</p>}
          {preview.hasConflict && (
            <p className="muted">Work that conflicts stays behind. Afterwards you can ask its agent to resolve it.</p>
          )}
        </fieldset>
      )}
      {preview && preview.checks.length > 0 && (
        <LandingChecks
          mission={mission}
          preview={preview}
          run={run}
          busy={Boolean(state.busy)}
          ready={current && !blocker}
          onOverride={(tree) => void land(preview, tree)}
          onHandedOver={onClose}
        />
      )}
      {state.busy && (
        <p role="status">
          {run && checksAreRunning(run)
            ? 'Checking the combined code…'
            : 'Making the commits, with your hooks and signing…'}
        </p>
      )}
      {blocker && (
        <div className="buttons">
          <button type="button" onClick={checkAgain}>
            Check again
          </button>
          {error && (
            <button type="button" onClick={() => void act('findWorkspace', { missionId }).then(checkAgain)}>
              Find workspace…
            </button>
          )}
        </div>
      )}
    </Modal>
  );
}
