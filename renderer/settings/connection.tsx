import { useReducer } from 'react';
import { DEFAULT_RUNNER } from '../../shared/runners';
import { act } from '../actions';
import { BusyButton } from '../ui/busy-button';
import { useReply } from '../ui/use-reply';
import { save } from './edits';

const { name } = DEFAULT_RUNNER;

const STATES = {
  enabled: `✓ ${name} is connected.`,
  disabled: `The plugin is turned off in ${name}. Connect turns it on.`,
  absent: `${name} is not connected.`,
  missing: `${name} was not found. Install it, or set its path below.`,
};

export function Connection({ claudePath }: { claudePath: string }) {
  const [changes, lookAgain] = useReducer((count: number) => count + 1, 0);
  const { value, error } = useReply('readConnection', undefined, [claudePath, changes]);
  async function press(verb: 'connect' | 'disconnect'): Promise<void> {
    if (await save('claudePath')) await act(verb);
    lookAgain();
  }
  return (
    <div className="action">
      <span>{value ? STATES[value] : (error ?? 'Checking the connection…')}</span>
      <BusyButton onPress={() => press('connect')}>Connect {name}</BusyButton>
      <BusyButton onPress={() => press('disconnect')}>Disconnect</BusyButton>
    </div>
  );
}
