import { useEffect, type FormEvent, type ReactNode } from 'react';
import { payerName, type Payer } from '../../shared/payer';
import { DEFAULT_RUNNER, runnerIds, runnerName } from '../../shared/runners';
import { act, toast } from '../actions';
import { call } from '../bridge';
import { get, useApp } from '../store';
import { BusyButton } from '../ui/busy-button';
import { usePayer } from '../ui/use-payer';
import { Connection } from './connection';
import { discard, save, useIsDirty, useUnsaved } from './edits';
import { ApiKey, Choice, Folder, Lines, Switch, Text } from './fields';
import { Storage } from './storage';

const PAYERS = { auto: 'Whichever is available', api: 'My API key', claude: `My ${DEFAULT_RUNNER.name} login` };
const THEMES = { system: 'Follow the system', dark: 'Dark', light: 'Light' };

function payerHint(payer: Payer | null): string {
  if (!payer) return 'Checking…';
  if (payer.kind === 'ready') return `Now ${payerName(payer.backend, payer.account)}.`;
  return payer.kind === 'ask' ? 'Both are available, so you will be asked once.' : payer.help;
}

/** The operator may have signed in since, in a terminal. */
function lookForPayer(): void {
  if (get().app?.payer?.kind === 'none') void call('refreshPayer');
}

function Group({ title, about, children }: { title: string; about?: string; children: ReactNode }) {
  return (
    <section aria-label={title}>
      <header>
        <h2>{title}</h2>
        {about && <p className="muted">{about}</p>}
      </header>
      <div className="rows">{children}</div>
    </section>
  );
}

function onSubmit(event: FormEvent): void {
  event.preventDefault();
  void save().then((saved) => saved && toast('Settings are saved.'));
}

export function SettingsView() {
  const { settings, stateDir, stateDirFixedBy } = useApp((app) => app);
  const payer = usePayer();
  const dirty = useIsDirty();
  const refused = useUnsaved(({ faults }) => Object.values(faults).some(Boolean));
  useEffect(() => {
    lookForPayer();
    window.addEventListener('focus', lookForPayer);
    return () => window.removeEventListener('focus', lookForPayer);
  }, []);

  return (
    <form className="page settings" aria-label="Settings" onSubmit={onSubmit}>
      <div className="page-body">
        <Group title="Account" about="For reviews, research, and the agents that the app starts.">
          <Choice name="backend" options={PAYERS} hint={payerHint(payer)} />
          <ApiKey />
          <div className="action">
            <small>Sends one tiny review, to see that it all works.</small>
            <BusyButton onPress={async () => (await save()) && act('testReviewer')}>
              {dirty ? 'Save and test' : 'Test'}
            </BusyButton>
          </div>
        </Group>
        <Group
          title="Runners"
          about="The programs that do the work. Connect one to supervise agents in your own terminals."
        >
          <Connection claudePath={settings.claudePath} />
          <Text
            name="claudePath"
            placeholder="Search the usual places"
            hint="Only needed if it is installed in an unusual place."
          />
          <Lines
            name="runners"
            placeholder="mine = my-agent --acp"
            hint="One on each line: a name, = and a command that speaks the Agent Client Protocol. For a known runner, a path says where it is."
          />
          <Switch name="showSessions" hint="A small card for each session that is not supervised." />
        </Group>
        <Group title="Gates" about="Where an agent stops until you decide.">
          <Text
            name="parallelChecks"
            unit="gates"
            hint="How many run their checks together. The rest wait their turn."
          />
          <Text
            name="checkMinutes"
            unit="minutes"
            hint="For each command. One that takes longer is stopped, and has failed."
          />
          <Text
            name="gateLimitMinutes"
            unit="minutes"
            hint="A gate with no decision by then fails. 0 waits for ever."
          />
        </Group>
        <Group title="Reviews and research" about="A second opinion at a gate.">
          <Choice
            name="reviewer"
            options={Object.fromEntries(runnerIds(settings.runners).map((id) => [id, runnerName(id)]))}
            hint="Another runner reviews with its own login and its own model."
          />
          <Text name="reviewerModel" hint="Reads the output and the code." />
          <Text name="researcherModel" hint="Checks claims on the web." />
          <Text name="parallelJobs" unit="reviews" hint="Research counts too. The rest wait their turn." />
          <Switch name="reviewOnArrival" hint="Starts a review as each gate opens, which spends tokens." />
        </Group>
        <Group title="Agents">
          <Text
            name="contextWindow"
            unit="tokens"
            hint="How much an agent keeps in mind. A model's own window is used if it is smaller."
          />
          <Text
            name="quietMinutes"
            unit="minutes"
            hint="An agent with no sign of work for this long is marked quiet."
          />
          <Text
            name="restMinutes"
            unit="minutes"
            hint="A worker that waits this long at a gate frees its memory. Your answer takes up its conversation again."
          />
          <Folder name="worktreeRoot" hint="Where new tasks and missions get their own copies of a project." />
          <Folder
            name="stateDir"
            placeholder={stateDir}
            hint={
              stateDirFixedBy
                ? `Not used now: the app was started with ${stateDirFixedBy}.`
                : 'Where agents and the app exchange their files. Leave it empty for the default.'
            }
          />
        </Group>
        <Group title="Notifications">
          <Switch name="notifications" hint="When an agent needs you or fails, unless you are in this window." />
          <Text
            name="reminderMinutes"
            unit="minutes"
            hint="Tells you again while an agent still waits. 0 turns it off."
          />
        </Group>
        <Group title="Storage" about="What is kept on this computer, apart from worktrees.">
          <Storage />
        </Group>
        <Group title="App">
          <Choice name="theme" options={THEMES} />
          <Text
            name="shortcut"
            placeholder="None"
            hint="Opens this window from any program. Write it like Ctrl+Alt+Space."
          />
          <Switch name="startAtLogin" hint="It waits in the tray, with no window." />
          <div className="action">
            <small>Lets you type the agenticos command in any terminal.</small>
            <BusyButton onPress={() => act('installCommand')}>Put agenticos on PATH</BusyButton>
          </div>
          <div className="action">
            <small>Closing the window leaves the app running in the tray.</small>
            <BusyButton onPress={() => act('openLogs')}>Open logs</BusyButton>
            <BusyButton onPress={() => act('quit')}>Quit AgenticOS</BusyButton>
          </div>
        </Group>
      </div>
      <div className="page-foot buttons">
        <span className={refused ? 'bad' : 'muted'} role="status">
          {refused ? 'Not saved yet: see the fields marked in red.' : dirty && 'You have unsaved changes.'}
        </span>
        {dirty && (
          <button type="button" onClick={discard}>
            Discard changes
          </button>
        )}
        <button className={dirty ? 'primary' : undefined}>Save settings</button>
      </div>
    </form>
  );
}
