import { runnerIds, runnerName } from '../../shared/runners';
import { useApp } from '../store';
import { Field, typed } from './field';

interface Props {
  runner: string | undefined;
  /** The words for choosing none, where that can be done. */
  unset?: string;
  onChange(runner: string | undefined): void;
}

export function RunnerField({ runner, unset, onChange }: Props) {
  const known = runnerIds(useApp((app) => app.settings.runners));
  // A file may name one that Settings does not have.
  const ids = runner && !known.includes(runner) ? [...known, runner] : known;
  return (
    <Field label="Runner">
      <select {...typed(runner ?? (unset ? '' : ids[0]), (next) => onChange(next || undefined))}>
        {unset && <option value="">{unset}</option>}
        {ids.map((id) => (
          <option key={id} value={id}>
            {runnerName(id)}
          </option>
        ))}
      </select>
    </Field>
  );
}
