import { useState } from 'react';
import type { Reply } from '../../shared/ipc';
import { runnerOf } from '../../shared/mission/runners';
import { runnerName } from '../../shared/runners';
import { messageOf, plural } from '../../shared/text';
import { confirm, oncePayerIsKnown, toast } from '../actions';
import { call } from '../bridge';
import { BusyButton } from '../ui/busy-button';
import { Field, FolderInput, LinesField, Toggle, typed } from '../ui/field';
import { RunnerField } from '../ui/runner-field';
import { useReply } from '../ui/use-reply';
import { AgentFields, Faults } from './agent-fields';
import { blankAgent, changeForm, hasUnticked, missionForm, tidy, type Form, type MissionDraft } from './draft';
import { LaunchDialog } from './launch-dialog';
import { ModeField, WorkerFields } from './worker-fields';

const discard = (): void => missionForm.write(null);

export function MissionForm({ form: { mission, file, edited, notes } }: { form: Form }) {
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
  const change = (part: Partial<MissionDraft>): void => changeForm({ mission: { ...mission, ...part }, edited: true });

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
    const latest = missionForm.read()?.mission ?? mission;
    const typedSince = JSON.stringify(latest) !== JSON.stringify(mission);
    changeForm({
      file: saved,
      mission: { ...latest, workspace: saved.workspace },
      edited: typedSince || hasUnticked(latest),
      notes: [],
    });
    toast(`Saved ${saved.name}.`);
  }

  return (
    <div className="page mission-form">
      <div className="page-body">
        <fieldset>
          <legend>Mission{file && <span className="muted"> · {file.name}</span>}</legend>
          {notes.map((note) => (
            <p key={note} className="warning">
              {note}
            </p>
          ))}
          <div className="row">
            <Field label="Name">
              <input autoFocus {...typed(mission.name, (name) => change({ name }))} />
            </Field>
            <FolderInput label="Workspace" value={mission.workspace} onChange={(workspace) => change({ workspace })} />
          </div>
          <Field label="Goal">
            <textarea
              rows={1}
              dir="auto"
              placeholder="What the whole team is to achieve. Every agent is told"
              {...typed(mission.goal, (goal) => change({ goal }))}
            />
          </Field>
          <div className="row">
            <RunnerField runner={mission.runner} onChange={(runner) => change({ runner })} />
            <Field label="Workers at once">
              <input
                inputMode="numeric"
                placeholder="3"
                {...typed(mission.parallel, (parallel) => change({ parallel }))}
              />
            </Field>
            <WorkerFields
              draft={mission}
              unset={[`${runnerName(runnerOf(mission))}'s default`, 'None; applies to each agent']}
              onChange={change}
            />
          </div>
          <div className="row">
            <ModeField
              mode={mission.permission_mode ?? 'default'}
              onChange={(mode) => change({ permission_mode: mode === 'default' ? undefined : mode })}
            />
            <LinesField
              label="Allowed without asking"
              placeholder="Bash(npm test)"
              lines={mission.allow}
              onChange={(allow) => change({ allow })}
            />
          </div>
          <Toggle
            label="A git worktree for each agent"
            checked={mission.worktree ?? false}
            onChange={(worktree) => change({ worktree })}
          />
          {(mission.setup || mission.worktree || mission.agents.some(({ worktree }) => worktree)) && (
            <LinesField
              label="Set-up"
              hint="Commands that make a new worktree ready to work in, one a line."
              placeholder="npm ci"
              lines={mission.setup}
              onChange={(setup) => change({ setup })}
            />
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
            onRemove={() => {
              const remove = (): void => change({ agents: mission.agents.toSpliced(at, 1) });
              if (agent.task) confirm(`Remove ${agent.id}?`, 'Its task and stages go with it.', 'Remove', remove);
              else remove();
            }}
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
        <div className="buttons end">
          <button onClick={() => (edited ? changeForm({ open: false }) : discard())}>Back to missions</button>
          {edited && (
            <button
              onClick={() =>
                confirm('Discard the draft?', 'Changes that you have not saved are lost.', 'Discard draft', discard)
              }
            >
              Discard…
            </button>
          )}
        </div>
      </div>
      {launching && <LaunchDialog {...request} checked={launching} onClose={() => setLaunching(null)} />}
    </div>
  );
}
