import { MODE_WORDS } from '../../shared/mission/powers';
import { Field, typed } from '../ui/field';
import type { WorkerDraft } from './draft';

type Mode = keyof typeof MODE_WORDS;

export function WorkerFields({
  draft,
  unset,
  onChange,
}: {
  draft: WorkerDraft;
  unset: [model: string, cap: string];
  onChange(change: WorkerDraft): void;
}) {
  return (
    <>
      <Field label="Model">
        <input placeholder={unset[0]} {...typed(draft.model, (model) => onChange({ model }))} />
      </Field>
      <Field label="Spending cap ($)">
        <input
          inputMode="decimal"
          placeholder={unset[1]}
          {...typed(draft.budget_usd, (budget_usd) => onChange({ budget_usd }))}
        />
      </Field>
    </>
  );
}

export function ModeField({ mode, onChange }: { mode: Mode; onChange(mode: Mode): void }) {
  return (
    <Field label="Permissions">
      <select {...typed(mode, (next) => onChange(next as Mode))}>
        {Object.entries(MODE_WORDS).map(([value, words]) => (
          <option key={value} value={value}>
            {words}
          </option>
        ))}
      </select>
    </Field>
  );
}
