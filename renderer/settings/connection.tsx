import { useReducer, useState } from 'react';
import { DEFAULT_RUNNER_ID, KNOWN_RUNNERS, runnerName, type ConnectionState } from '../../shared/runners';
import { act } from '../actions';
import { useApp } from '../store';
import { BusyButton } from '../ui/busy-button';
import { Field, typed } from '../ui/field';
import { useReply } from '../ui/use-reply';
import { save } from './edits';

const wordsFor = (name: string): Record<ConnectionState, string> => ({
  enabled: `✓ ${name} is connected.`,
  disabled: `The plugin is turned off in ${name}. Connect turns it on.`,
  absent: `${name} is not connected.`,
  missing: `${name} was not found. Install it, or set its path below.`,
});

/** Looking starts the program, so only the chosen one is looked at. */
export function Connection({ claudePath }: { claudePath: string }) {
  const [runner, setRunner] = useState<string>(DEFAULT_RUNNER_ID);
  const [changes, lookAgain] = useReducer((count: number) => count + 1, 0);
  const commands = useApp((app) => app.settings.runners);
  const { value, error, current } = useReply('readConnection', { runner }, [claudePath, commands, changes]);
  const name = runnerName(runner);
  async function press(verb: 'connect' | 'disconnect'): Promise<void> {
    if ((await save('claudePath')) && (await save('runners'))) await act(verb, { runner });
    lookAgain();
  }
  return (
    <>
      <Field label="Your own terminals">
        <select {...typed(runner, setRunner)}>
          {KNOWN_RUNNERS.map((id) => (
            <option key={id} value={id}>
              {runnerName(id)}
            </option>
          ))}
        </select>
      </Field>
      <div className="action">
        <span>{(current && (value ? wordsFor(name)[value] : error)) || 'Checking the connection…'}</span>
        <BusyButton onPress={() => press('connect')}>Connect {name}</BusyButton>
        <BusyButton onPress={() => press('disconnect')}>Disconnect</BusyButton>
      </div>
    </>
  );
}
