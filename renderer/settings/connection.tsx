import { useReducer, useState } from 'react';
import { DEFAULT_RUNNER_ID, KNOWN_RUNNERS, runnerName, type ConnectionState } from '../../shared/runners';
import { act } from '../actions';
import { useApp } from '../store';
import { BusyButton } from '../ui/busy-button';
import { Field, typed } from '../ui/field';
import { useReply } from '../ui/use-reply';

const wordsFor = (name: string): Record<ConnectionState, string> => ({
  enabled: `✓ ${name} is connected.`,
  disabled: `The plugin is turned off in ${name}. Connect turns it on.`,
  absent: `${name} is not connected.`,
  missing: `${name} was not found. Install it, or set its path above.`,
});

/** Looking starts the program, so only the chosen one is looked at. */
export function Connection({ claudePath }: { claudePath: string }) {
  const [runner, setRunner] = useState<string>(DEFAULT_RUNNER_ID);
  const [changes, lookAgain] = useReducer((count: number) => count + 1, 0);
  const commands = useApp((app) => app.settings.runners);
  const { value, error, current } = useReply('readConnection', { runner }, [claudePath, commands, changes]);
  const name = runnerName(runner);
  return (
    <>
      <Field label="Your own terminals" hint="Connect a program to supervise the sessions that you start in it.">
        <select {...typed(runner, setRunner)}>
          {KNOWN_RUNNERS.map((id) => (
            <option key={id} value={id}>
              {runnerName(id)}
            </option>
          ))}
        </select>
      </Field>
      <div className="buttons">
        <BusyButton onPress={() => act('connect', { runner }).then(lookAgain)}>Connect {name}</BusyButton>
        <BusyButton onPress={() => act('disconnect', { runner }).then(lookAgain)}>Disconnect</BusyButton>
        <BusyButton onPress={() => act('installCommand')}>Put agenticos on PATH</BusyButton>
      </div>
      <small>{(current && (value ? wordsFor(name)[value] : error)) || 'Checking the connection…'}</small>
    </>
  );
}
