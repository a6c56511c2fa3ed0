import type { ReactNode } from 'react';
import { act, toast } from '../actions';
import { useApp } from '../store';
import { BusyButton } from '../ui/busy-button';
import { Field, FolderInput, typed } from '../ui/field';
import { edit, save, typeKey, useSetting, useUnsaved, type Name } from './edits';

interface Props {
  name: Name;
  hint?: ReactNode;
}

/** With a `unit` it is for a number. It stays a text box, which unlike a number box gives back all that was typed. */
export function Text({ name, hint, unit, placeholder }: Props & { unit?: string; placeholder?: string }) {
  const { value, ...said } = useSetting(name);
  return (
    <Field {...said} hint={hint} beside={unit && <span className="muted">{unit}</span>}>
      <input
        inputMode={unit ? 'decimal' : undefined}
        placeholder={placeholder}
        spellCheck={false}
        {...typed(String(value), (text) => edit(name, text))}
      />
    </Field>
  );
}

export function Lines({ name, hint, placeholder }: Props & { placeholder: string }) {
  const { value, ...said } = useSetting(name);
  return (
    <Field {...said} hint={hint}>
      <textarea
        rows={2}
        placeholder={placeholder}
        spellCheck={false}
        {...typed(String(value), (text) => edit(name, text))}
      />
    </Field>
  );
}

export function Choice({ name, hint, options }: Props & { options: Record<string, string> }) {
  const { value, ...said } = useSetting(name);
  return (
    <Field {...said} hint={hint}>
      <select {...typed(String(value), (text) => edit(name, text))}>
        {Object.entries(options).map(([option, words]) => (
          <option key={option} value={option}>
            {words}
          </option>
        ))}
      </select>
    </Field>
  );
}

export function Switch({ name, hint }: Props) {
  const { value, ...said } = useSetting(name);
  return (
    <Field {...said} hint={hint}>
      <input type="checkbox" checked={Boolean(value)} onChange={({ target }) => edit(name, target.checked)} />
    </Field>
  );
}

export function Folder({ name, hint, placeholder }: Props & { placeholder?: string }) {
  const { value, ...said } = useSetting(name);
  return (
    <FolderInput
      {...said}
      hint={hint}
      placeholder={placeholder}
      value={String(value)}
      onChange={(text) => edit(name, text)}
    />
  );
}

const KEY_SOURCES = {
  saved: 'A key is saved, encrypted by the system.',
  environment: 'The key in ANTHROPIC_API_KEY is used, until you save one here.',
};

export function ApiKey() {
  const source = useApp((app) => app.keySource);
  const { key, faults } = useUnsaved();
  const remove = async (): Promise<unknown> => (await act('saveKey', { key: '' })) && toast('The key is removed.');
  const button = (
    <>
      {source === 'saved' && <BusyButton onPress={remove}>Remove key</BusyButton>}
      <BusyButton
        onPress={async () =>
          key.trim() ? (await save('key')) && toast('The key is saved.') : toast('Paste a key first.', true)
        }
      >
        Save key
      </BusyButton>
    </>
  );
  return (
    <Field label="API key" hint={source ? KEY_SOURCES[source] : 'No key is set.'} fault={faults.key} beside={button}>
      <input
        type="password"
        autoComplete="off"
        placeholder={source ? 'Paste another key' : 'Paste a key'}
        {...typed(key, typeKey)}
      />
    </Field>
  );
}
