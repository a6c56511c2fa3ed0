import { cloneElement, useId, type ReactElement, type ReactNode } from 'react';
import { call } from '../bridge';

interface Props {
  label: string;
  hint?: ReactNode;
  /** What is wrong with the value. */
  fault?: string | null;
  /** Stands beside the control. */
  beside?: ReactNode;
  children: ReactElement<{ id?: string; 'aria-describedby'?: string; 'aria-invalid'?: boolean }>;
}

export const typed = (value: string | number | undefined, onText: (text: string) => void) => ({
  value: value ?? '',
  onChange: ({ target }: { target: { value: string } }) => onText(target.value),
});

export function Field({ label, hint, fault, beside, children }: Props) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <div className="control">
        {cloneElement(children, {
          id,
          'aria-describedby': fault ? `${id}-fault` : hint ? `${id}-hint` : undefined,
          'aria-invalid': fault ? true : undefined,
        })}
        {beside}
      </div>
      {fault && (
        <small id={`${id}-fault`} className="fault bad" role="alert">
          {fault}
        </small>
      )}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

/** One item a line. An item that itself has several lines, as a script in a file may, gets a box of its own. */
export function LinesField({
  label,
  hint,
  placeholder,
  lines = [],
  onChange,
}: Pick<Props, 'label' | 'hint'> & {
  placeholder?: string;
  lines?: string | string[];
  onChange(lines: string[]): void;
}) {
  const items = [lines].flat();
  return (
    <Field label={label} hint={hint}>
      {items.some((item) => item.includes('\n')) ? (
        <div className="scripts">
          {[...items, ...(items.at(-1) ? [''] : [])].map((item, at) => (
            <textarea
              key={at}
              rows={1}
              aria-label={`${label} ${at + 1}`}
              {...typed(item, (text) => onChange(items.toSpliced(at, 1, text)))}
            />
          ))}
        </div>
      ) : (
        <textarea
          rows={1}
          placeholder={placeholder}
          {...typed(items.join('\n'), (text) => onChange(text.split('\n')))}
        />
      )}
    </Field>
  );
}

export function Toggle({
  label,
  checked,
  onChange,
}: {
  label: string;
  checked: boolean;
  onChange(checked: boolean): void;
}) {
  return (
    <label className="toggle">
      <input type="checkbox" checked={checked} onChange={({ target }) => onChange(target.checked)} /> {label}
    </label>
  );
}

export function FolderInput({
  label,
  hint,
  fault,
  value,
  placeholder,
  onChange,
}: Pick<Props, 'label' | 'hint' | 'fault'> & { value: string; placeholder?: string; onChange(value: string): void }) {
  const browse = (
    <button type="button" onClick={() => void call('pickFolder').then((folder) => folder && onChange(folder))}>
      Browse…
    </button>
  );
  return (
    <Field label={label} hint={hint} fault={fault} beside={browse}>
      <input value={value} placeholder={placeholder} onChange={({ target }) => onChange(target.value)} />
    </Field>
  );
}
