import { useState, type FormEvent } from 'react';
import { create } from 'zustand';
import { payerWords } from '../../shared/payer';
import { DEFAULT_RUNNER } from '../../shared/runners';
import { typedSetting, type Settings } from '../../shared/settings';
import { act, toast } from '../actions';
import { useApp } from '../store';
import { BusyButton } from '../ui/busy-button';
import { Field, FolderInput, Toggle } from '../ui/field';
import { usePayer } from '../ui/use-payer';
import { Connection } from './connection';

type Named<T> = { [Name in keyof Settings]: Settings[Name] extends T ? Name : never }[keyof Settings];

/** Unsaved edits, as typed. They outlive a visit to another view. */
const useEdits = create<Partial<Record<keyof Settings, string | boolean>>>(() => ({}));

const KEY_SOURCES = {
  saved: 'A key is saved, encrypted by the system.',
  environment: 'ANTHROPIC_API_KEY is set. A saved key would outrank it.',
};

function ApiKey() {
  const source = useApp((app) => app.keySource);
  const [key, setKey] = useState('');
  async function save(value: string): Promise<void> {
    if (await act('saveKey', { key: value })) toast(value ? 'The key is saved.' : 'The key is removed.');
    setKey('');
  }
  const buttons = (
    <>
      <BusyButton onPress={async () => (key.trim() ? save(key) : toast('Paste a key first.', true))}>
        Save key
      </BusyButton>
      {source === 'saved' && <BusyButton onPress={() => save('')}>Remove key</BusyButton>}
    </>
  );
  return (
    <Field label="API key" hint={source ? KEY_SOURCES[source] : 'No key is set.'} beside={buttons}>
      <input type="password" autoComplete="off" value={key} onChange={({ target }) => setKey(target.value)} />
    </Field>
  );
}

export function SettingsView() {
  const { settings, stateDir, stateDirFixedBy } = useApp((app) => app);
  const payer = usePayer();
  const edits = useEdits();
  const dirty = Object.keys(edits).length > 0;
  const edit = (name: keyof Settings, value: string | boolean): void => useEdits.setState({ [name]: value });
  const bound = (name: Named<string | number>) => ({
    value: String(edits[name] ?? settings[name]),
    onChange: ({ target }: { target: { value: string } }) => edit(name, target.value),
  });
  const toggle = (name: Named<boolean>, label: string) => (
    <Toggle
      label={label}
      checked={Boolean(edits[name] ?? settings[name])}
      onChange={(checked) => edit(name, checked)}
    />
  );
  const number = (name: Named<number>, label: string, hint: string) => (
    <Field label={label} hint={hint}>
      <input type="number" step="any" min={0} required {...bound(name)} />
    </Field>
  );

  async function save(): Promise<boolean> {
    const typed = Object.entries(edits).map(([name, value]) => [name, typedSetting(name as keyof Settings, value)]);
    const saved = await act('saveSettings', Object.fromEntries(typed) as Partial<Settings>);
    if (saved) useEdits.setState({}, true);
    return saved;
  }
  function onSubmit(event: FormEvent): void {
    event.preventDefault();
    void save().then((saved) => saved && toast('Settings are saved.'));
  }

  return (
    <form className="page settings" aria-label="Settings" onSubmit={onSubmit}>
      <div className="page-body">
        <fieldset>
          <legend>Reviewer and researcher</legend>
          <Field
            label="Back end"
            hint={payer?.kind === 'none' ? payer.help : `Now: ${payerWords(payer)}. Mission workers use it too.`}
          >
            <select {...bound('backend')}>
              <option value="auto">Whichever is available</option>
              <option value="api">API key</option>
              <option value="claude">{DEFAULT_RUNNER.name} login</option>
            </select>
          </Field>
          <ApiKey />
          <div className="row">
            <Field label="Reviewer model">
              <input required {...bound('reviewerModel')} />
            </Field>
            <Field label="Researcher model">
              <input required {...bound('researcherModel')} />
            </Field>
          </div>
          {number('parallelJobs', 'Jobs at once', 'Further reviews wait their turn.')}
          {toggle('reviewOnArrival', 'Review on arrival: spend tokens on every gate as it opens')}
          <div className="buttons">
            <BusyButton onPress={async () => (!dirty || (await save())) && act('testReviewer')}>
              {dirty ? 'Save and test' : 'Test'}
            </BusyButton>
            <small>Sends one tiny review.</small>
          </div>
        </fieldset>
        <fieldset>
          <legend>Agents</legend>
          <FolderInput
            label="State folder"
            value={bound('stateDir').value}
            placeholder={stateDir}
            onChange={(value) => edit('stateDir', value)}
            hint={
              stateDirFixedBy
                ? `${stateDirFixedBy} outranks this, and names ${stateDir}.`
                : 'Leave it empty for the default.'
            }
          />
          <FolderInput
            label="Worktree folder"
            value={bound('worktreeRoot').value}
            onChange={(value) => edit('worktreeRoot', value)}
            hint="New missions make their worktrees here."
          />
          {number(
            'contextWindow',
            'Context window',
            "Tokens that an agent works within. A model's own window is used if it is smaller.",
          )}
          {toggle('showSessions', 'Show small cards for sessions that are not supervised')}
          <div className="row">
            {number('gateLimitMinutes', 'Gate limit', 'Minutes until a gate fails. 0 waits for ever.')}
            {number('quietMinutes', 'Quiet threshold', 'Minutes with no sign of work.')}
          </div>
          <Field label={`${DEFAULT_RUNNER.name} path`} hint="Leave it empty to search the usual places.">
            <input {...bound('claudePath')} />
          </Field>
          <Connection claudePath={settings.claudePath} />
        </fieldset>
        <fieldset>
          <legend>Notifications</legend>
          {toggle('notifications', 'Notify me when an agent needs me or fails')}
          {number('reminderMinutes', 'Reminder', 'Minutes until you are told again. 0 turns it off.')}
        </fieldset>
        <fieldset>
          <legend>App</legend>
          <Field label="Theme">
            <select {...bound('theme')}>
              <option value="system">Follow the system</option>
              <option value="dark">Dark</option>
              <option value="light">Light</option>
            </select>
          </Field>
          <Field label="Global shortcut" hint="Opens the window. Empty turns it off.">
            <input {...bound('shortcut')} />
          </Field>
          {toggle('startAtLogin', 'Start at login, in the tray')}
          <div className="buttons">
            <BusyButton onPress={() => act('openLogs')}>Open logs</BusyButton>
            <BusyButton onPress={() => act('quit')}>Quit AgenticOS</BusyButton>
          </div>
        </fieldset>
      </div>
      <div className="page-foot buttons">
        <button className="primary">Save settings</button>
        {dirty && (
          <button type="button" onClick={() => useEdits.setState({}, true)}>
            Discard changes
          </button>
        )}
      </div>
    </form>
  );
}
