import { messageOf } from '../../shared/text';
import { toast } from '../actions';
import { call } from '../bridge';
import { useApp } from '../store';
import { BusyButton } from '../ui/busy-button';
import { Archives } from './archives';
import { blankAgent, useDraft } from './draft';
import { MissionForm } from './mission-form';
import { MissionPanel } from './mission-panel';

async function openFile(): Promise<void> {
  try {
    const opened = await call('openMission');
    if (opened) useDraft.setState({ mission: opened.mission, file: opened });
  } catch (error) {
    toast(messageOf(error), true);
  }
}

export function MissionsView() {
  const missions = useApp((app) => app.missions);
  const draft = useDraft(({ mission }) => mission);
  if (draft) return <MissionForm mission={draft} />;
  return (
    <div className="page">
      <div className="toolbar">
        <button
          className="primary"
          onClick={() =>
            useDraft.setState({ mission: { name: '', workspace: '', agents: [blankAgent([])] }, file: null })
          }
        >
          New mission
        </button>
        <BusyButton onPress={openFile}>Open a mission file…</BusyButton>
      </div>
      <div className="page-body">
        {missions.map((mission) => (
          <MissionPanel key={mission.id} mission={mission} />
        ))}
        {!missions.length && (
          <p className="nothing">
            A mission is a team of agents with their stages, gates and dependencies. Launch one, and its workers report
            here.
          </p>
        )}
        <Archives version={missions.length} />
      </div>
    </div>
  );
}
