import { DEFAULT_RUNNER } from '../../shared/runners';
import { act } from '../actions';
import { openNewTask, set, useApp } from '../store';
import { BusyButton } from '../ui/busy-button';
import { Submarine } from '../ui/submarine';

export function Welcome() {
  const stateDir = useApp((app) => app.stateDir);
  return (
    <div className="welcome">
      <Submarine />
      <h2>No agents yet</h2>
      <p className="muted">Agents appear here when they start, and wait for you at each gate.</p>
      <div className="ways">
        <div>
          <button className="primary" onClick={openNewTask}>
            Start a task
          </button>
          <p>Say what to do in a project. It comes back at a gate, with its code and checks.</p>
        </div>
        <div>
          <BusyButton onPress={() => act('setDemo', { running: true })}>Run the demo</BusyButton>
          <p>Four scripted agents. It needs no key.</p>
        </div>
        <div>
          <BusyButton onPress={() => act('connect', { runner: 'claude' })}>Connect {DEFAULT_RUNNER.name}</BusyButton>
          <p>
            Installs the plugin. Then tell a new session:{' '}
            <q>You are AGENT-01, supervised by AgenticOS. Do this in two stages, with a gate after each.</q>
          </p>
        </div>
        <div>
          <button onClick={() => set({ view: 'missions' })}>Plan a mission</button>
          <p>Describe a team and launch it from here.</p>
        </div>
      </div>
      <p className="muted">
        Watching <code>{stateDir}</code>
      </p>
    </div>
  );
}
