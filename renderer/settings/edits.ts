// What has been typed into Settings and not yet saved.
import { create } from 'zustand';
import { apiKeySchema, SETTING_LABELS, settingsSchema, typedSetting, type Settings } from '../../shared/settings';
import { messageOf } from '../../shared/text';
import { faultOf } from '../../shared/validation';
import { call } from '../bridge';
import { formDraft } from '../drafts';
import { get, useApp } from '../store';

export type Name = keyof Settings;
type FieldName = Name | 'key';

/** `over` is the saved value that it was typed over. */
type Edits = Partial<Record<Name, { typed: string | boolean; over: Settings[Name] | undefined }>>;

const draft = formDraft<Edits>('settings');

/** The key is no draft, because drafts are kept on disk as plain text. */
export const useUnsaved = create<{ key: string; faults: Partial<Record<FieldName, string | null>> }>(() => ({
  key: '',
  faults: {},
}));

const setFault = (name: FieldName, fault: string | null): void =>
  useUnsaved.setState(({ faults }) => ({ faults: { ...faults, [name]: fault } }));

function forget(name: Name): void {
  const { [name]: _dropped, ...others } = draft.read() ?? {};
  draft.write(Object.keys(others).length ? others : null);
}

export function edit(name: Name, typed: string | boolean): void {
  const over = get().app?.settings[name];
  if (String(typed) === String(over)) forget(name);
  else draft.write({ ...draft.read(), [name]: { typed, over } });
  setFault(name, null);
}

export function typeKey(key: string): void {
  useUnsaved.setState({ key });
  setFault('key', null);
}

export function discard(): void {
  draft.write(null);
  useUnsaved.setState({ key: '', faults: {} });
}

/** A field's value as typed, and what is to be said beside it. */
export function useSetting(name: Name) {
  const saved = useApp((app) => app.settings[name]);
  const edited = draft.useValue()?.[name];
  const fault = useUnsaved(({ faults }) => faults[name]);
  const overtaken = edited && edited.over !== saved && String(edited.typed) !== String(saved);
  const warning = overtaken ? `settings.json has since been changed to “${saved}”. Saving replaces that.` : null;
  return { label: SETTING_LABELS[name], value: edited?.typed ?? saved, fault: fault ?? warning };
}

export function useIsDirty(): boolean {
  const hasKey = useUnsaved(({ key }) => key.trim() !== '');
  return draft.useValue() !== null || hasKey;
}

function pending() {
  const { key } = useUnsaved.getState();
  const settings = Object.entries(draft.read() ?? {}).map(([each, { typed }]) => {
    const name = each as Name;
    const value = typedSetting(name, typed);
    return {
      name,
      fault: faultOf(SETTING_LABELS[name], settingsSchema.shape[name], value),
      async send() {
        await call('saveSettings', { [name]: value });
        if (draft.read()?.[name]?.typed === typed) forget(name);
      },
    };
  });
  const typedKey = {
    name: 'key' as const,
    fault: faultOf('API key', apiKeySchema, key),
    async send() {
      await call('saveKey', { key });
      if (useUnsaved.getState().key === key) typeKey('');
    },
  };
  return key.trim() ? [typedKey, ...settings] : settings;
}

/** Saves every edit, or `only` one. Each goes by itself, so that a refusal stands beside its field, with what was typed. */
export async function save(only?: FieldName): Promise<boolean> {
  const fields = pending().filter(({ name }) => !only || name === only);
  for (const { name, fault } of fields) setFault(name, fault);
  let saved = fields.every(({ fault }) => !fault);
  for (const { name, send } of saved ? fields : []) {
    await send().catch((error: unknown) => {
      saved = false;
      setFault(name, messageOf(error));
    });
  }
  if (!saved) requestAnimationFrame(() => document.querySelector<HTMLElement>('.settings [aria-invalid]')?.focus());
  return saved;
}
