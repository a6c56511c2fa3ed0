import { DOMAINS } from '../../shared/row';
import { Field, LinesField, Toggle, typed } from '../ui/field';
import { RunnerField } from '../ui/runner-field';
import type { AgentDraft } from './draft';
import { Stages } from './stage-fields';
import { WorkerFields } from './worker-fields';

interface Props {
  agent: AgentDraft;
  number: number;
  worktreeByDefault: boolean;
  faults: string[];
  onChange(agent: AgentDraft): void;
  onRemove(): void;
}

export function AgentFields({ agent, number, worktreeByDefault, faults, onChange, onRemove }: Props) {
  const change = (part: Partial<AgentDraft>): void => onChange({ ...agent, ...part });
  return (
    <fieldset>
      <legend>Agent {number}</legend>
      <div className="row">
        <Field label="Id">
          <input {...typed(agent.id, (id) => change({ id }))} />
        </Field>
        <Field label="Role">
          <input placeholder="Shown on its card" {...typed(agent.role, (role) => change({ role }))} />
        </Field>
        <Field label="Domain">
          <select {...typed(agent.domain, (domain) => change({ domain }))}>
            {DOMAINS.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </Field>
        <RunnerField runner={agent.runner} unset="As the mission" onChange={(runner) => change({ runner })} />
        <WorkerFields draft={agent} unset={['As the mission', 'As the mission']} onChange={change} />
      </div>
      <Field label="Task">
        <textarea rows={2} dir="auto" {...typed(agent.task, (task) => change({ task }))} />
      </Field>
      <div className="row">
        <Field label="After" hint="Approved work that it needs: AGENT-01, AGENT-02:1">
          <input {...typed(agent.after?.join(','), (text) => change({ after: text.split(',') }))} />
        </Field>
        <LinesField
          label="Owns"
          hint="The only files it may edit: src/**, docs/**, !src/api/**"
          lines={agent.owns}
          onChange={(owns) => change({ owns })}
        />
      </div>
      <Stages stages={agent.stages} onChange={(stages) => change({ stages })} />
      <Faults faults={faults} />
      <div className="buttons">
        <button type="button" onClick={() => change({ stages: [...agent.stages, { label: '', gate: true }] })}>
          Add stage
        </button>
        <button type="button" onClick={onRemove}>
          Remove agent
        </button>
        <Toggle
          label="Own worktree"
          checked={agent.worktree ?? worktreeByDefault}
          onChange={(worktree) => change({ worktree: worktree === worktreeByDefault ? undefined : worktree })}
        />
      </div>
    </fieldset>
  );
}

export function Faults({ faults }: { faults: string[] }) {
  return faults.map((text, at) => (
    <p key={at} className="bad" role="alert">
      ⚠ {text}
    </p>
  ));
}
