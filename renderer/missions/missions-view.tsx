import { messageOf } from '../../shared/text';
import { toast } from '../actions';
import { call } from '../bridge';
import { useApp } from '../store';
import { TaskList } from '../tasks/task-list';
import { BusyButton } from '../ui/busy-button';
import { Archives } from './archives';
import { blankAgent, changeForm, missionForm, openForm } from './draft';
import { MissionForm } from './mission-form';
import { MissionPanel } from './mission-panel';

async function openFile(): Promise<void> {
  try {
    const opened = await call('openMission');
    if (opened) openForm(opened.mission, { fileId: opened.fileId, name: opened.name }, opened.notes);
  } catch (error) {
    toast(messageOf(error), true);
  }
}

export function MissionsView() {
  const missions = useApp((app) => app.missions);
  const form = missionForm.useValue();
  if (form?.open) return <MissionForm form={form} />;
  return (
    <div className="page">
      <div className="toolbar">
        <button className="primary" onClick={() => openForm({ name: '', workspace: '', agents: [blankAgent([])] })}>
          New mission
        </button>
        <BusyButton onPress={openFile}>Open a mission file…</BusyButton>
        {form && <button onClick={() => changeForm({ open: true })}>Go on with your draft</button>}
      </div>
      <div className="page-body">
        <TaskList tasks={missions.filter(({ isTask }) => isTask)} />
        {missions
          .filter(({ isTask }) => !isTask)
          .map((mission) => (
            <MissionPanel key={mission.id} mission={mission} />
          ))}
        {!missions.length && (
          <p className="nothing">
            A mission is a team of agents on one project. You say what each does, in what order, and where it stops for
            your approval. For a single agent, use New task.
          </p>
        )}
        <Archives version={missions.length} />
      </div>
    </div>
  );
}
