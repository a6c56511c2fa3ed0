import { useReducer } from 'react';
import { DEFAULT_RUNNER } from '../../shared/runners';
import { act } from '../actions';
import { BusyButton } from '../ui/busy-button';
import { useReply } from '../ui/use-reply';

const { name } = DEFAULT_RUNNER;

const STATES = {
  enabled: `✓ ${name} is connected.`,
  disabled: `The plugin is turned off in ${name}. Connect turns it on.`,
  absent: `${name} is not connected.`,
  missing: `${name} was not found. Install it, or set its path above.`,
};

export function Connection({ claudePath }: { claudePath: string }) {
  const [changes, lookAgain] = useReducer((count: number) => count + 1, 0);
  const { value, error } = useReply('readConnection', undefined, [claudePath, changes]);
  return (
    <>
      <div className="buttons">
        <BusyButton onPress={() => act('connect').then(lookAgain)}>Connect {name}</BusyButton>
        <BusyButton onPress={() => act('disconnect').then(lookAgain)}>Disconnect</BusyButton>
        <BusyButton onPress={() => act('installCommand')}>Put agenticos on PATH</BusyButton>
      </div>
      <small>{value ? STATES[value] : (error ?? 'Checking the connection…')}</small>
    </>
  );
}
