import { DEFAULT_RETRIES } from '../../shared/mission/implied';
import { Field, LinesField, Toggle, typed } from '../ui/field';
import { holdsUnused, isGate, type StageDraft } from './draft';

function Stage({
  stage,
  number,
  onChange,
  onRemove,
}: {
  stage: StageDraft;
  number: number;
  onChange(stage: StageDraft): void;
  onRemove: (() => void) | undefined;
}) {
  const change = (part: Partial<StageDraft>): void => onChange({ ...stage, ...part });
  /** Typing what belongs to a gate makes the stage one again. */
  const changeGate = (part: Partial<StageDraft>): void => change({ ...part, unticked: undefined });
  return (
    <li aria-label={`Stage ${number}`} className={stage.unticked ? 'unticked' : undefined}>
      <span className="muted">{number}.</span>
      <input
        aria-label="Stage label"
        placeholder="What this stage does"
        {...typed(stage.label, (label) => change({ label }))}
      />
      <Toggle
        label="Gate"
        checked={isGate(stage)}
        onChange={(on) => change(on ? { gate: true, unticked: undefined } : { gate: false, unticked: true })}
      />
      <textarea
        rows={1}
        aria-label="Check"
        placeholder="What to check at the gate"
        {...typed(stage.check, (check) => changeGate({ check }))}
      />
      <button type="button" aria-label={`Remove stage ${number}`} disabled={!onRemove} onClick={onRemove}>
        ✕
      </button>
      <div className="stage-more">
        <LinesField
          label="Commands to run"
          placeholder="None"
          lines={stage.run}
          onChange={(run) => changeGate({ run })}
        />
        <Field label="Retries">
          <input
            inputMode="numeric"
            placeholder={String(DEFAULT_RETRIES)}
            {...typed(stage.retries, (retries) => change({ retries }))}
          />
        </Field>
        <Field label="Waits for">
          <input
            placeholder="Nothing"
            {...typed(stage.after?.join(','), (text) => change({ after: text.split(',') }))}
          />
        </Field>
      </div>
      {holdsUnused(stage) && (
        <small>Its check and commands are kept here, but not saved or used until you tick Gate.</small>
      )}
    </li>
  );
}

export function Stages({ stages, onChange }: { stages: StageDraft[]; onChange(stages: StageDraft[]): void }) {
  return (
    <ol className="stages">
      {stages.map((stage, at) => (
        <Stage
          key={at}
          stage={stage}
          number={at + 1}
          onChange={(next) => onChange(stages.with(at, next))}
          onRemove={stages.length > 1 ? () => onChange(stages.toSpliced(at, 1)) : undefined}
        />
      ))}
    </ol>
  );
}
