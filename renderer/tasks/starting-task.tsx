// Stands in the reading pane until a new task has a card. Its set-up can take minutes, or fail.
import type { MemberView, MissionView } from '../../shared/mission/views';
import { act, continueAgent } from '../actions';
import { memberWords } from '../missions/dependency-picture';
import { ActivityLog } from '../missions/mission-panel';
import { get, openNewTask, setDraft, TASK_DRAFT, useApp } from '../store';
import { BusyButton } from '../ui/busy-button';
import { choose } from './choices';

export function StartingTask({ missionId }: { missionId: string }) {
  const task = useApp(({ missions }) => missions.find(({ id }) => id === missionId));
  const member = task?.members[0];
  if (!task || !member) return null;
  const { agentId, state, note, error } = member;
  const paused = task.state === 'paused';
  return (
    <div className="starting-task">
      <h2 dir="auto">{task.name}</h2>
      <p className="muted" role="status">
        {agentId} · <code>{task.workspace}</code> · {memberWords(member, paused)}
      </p>
      {note && <p className="warning">{note}</p>}
      {error && <p className="bad lines">{error}</p>}
      <ActivityLog agentId={agentId} />
      <div className="buttons">
        {(state === 'preparing' || state === 'working') && (
          <BusyButton onPress={() => act('stopPreparing', { agentId })}>Stop</BusyButton>
        )}
        {paused && state === 'queued' && (
          <BusyButton onPress={() => act('resumeMission', { missionId })}>Resume</BusyButton>
        )}
        {state === 'halted' && <button onClick={() => continueAgent(agentId)}>Continue…</button>}
        {state === 'halted' && <BusyButton onPress={() => editAgain(task, member)}>Edit task</BusyButton>}
        {(state === 'halted' || state === 'done') && (
          <BusyButton onPress={() => act('archiveMission', { missionId })}>Archive</BusyButton>
        )}
      </div>
    </div>
  );
}

/** A wrong set-up command fails every time, so the way out is a new task with the same text. */
async function editAgain({ id: missionId, workspace }: MissionView, { task, totalStages }: MemberView): Promise<void> {
  if (!(await act('archiveMission', { missionId }))) return;
  setDraft(TASK_DRAFT, [task, get().drafts[TASK_DRAFT]].filter(Boolean).join('\n\n'));
  choose({ folder: workspace, planFirst: totalStages > 1 });
  openNewTask();
}
