// Tasks take one line each under Missions, however many there are.
import { useState } from 'react';
import type { MissionView } from '../../shared/mission/views';
import { folderName, plural } from '../../shared/text';
import { act, confirm } from '../actions';
import { memberWords } from '../missions/dependency-picture';
import { MissionPanel } from '../missions/mission-panel';
import { followTask } from '../store';
import { BusyButton } from '../ui/busy-button';
import { isFinished, TaskButtons } from './task-buttons';

function TaskLine({ task }: { task: MissionView }) {
  const { id: missionId, name, state, members, obstacles } = task;
  const [member] = members;
  const stuck = obstacles.length > 0 || task.workspaceMissing || member?.state === 'halted' || state === 'archiving';
  const [chosen, setChosen] = useState<boolean | null>(null);
  const open = chosen ?? stuck;
  return (
    <li aria-label={name}>
      <div className="task-line">
        <bdi title={name}>{name}</bdi>
        <span className="muted">{folderName(task.workspace)}</span>
        <span className={stuck ? 'bad' : 'muted'}>
          {obstacles.length ? 'needs you' : member && memberWords(member, state !== 'running')}
        </span>
        <div className="buttons end">
          {!open && <TaskButtons missionId={missionId} />}
          {!open && state === 'paused' && member?.state !== 'done' && (
            <BusyButton className="primary" onPress={() => act('resumeMission', { missionId })}>
              Resume
            </BusyButton>
          )}
          {!open && <button onClick={() => followTask(missionId)}>Show agent</button>}
          <button aria-expanded={open} onClick={() => setChosen(!open)}>
            Details
          </button>
        </div>
      </div>
      {open && <MissionPanel mission={task} />}
    </li>
  );
}

export function TaskList({ tasks }: { tasks: MissionView[] }) {
  const finished = tasks.filter(isFinished);
  async function archiveFinished(): Promise<void> {
    for (const { id } of finished) if (!(await act('archiveMission', { missionId: id }))) return;
  }
  const ask = (): void =>
    confirm(
      `Archive ${plural(finished.length, 'finished task')}?`,
      'Their cards are cleared. Unmerged work is kept, and is listed under Archives.',
      'Archive',
      () => void archiveFinished(),
    );
  if (!tasks.length) return null;
  return (
    <section className="task-list box" aria-label="Tasks">
      <div className="buttons">
        <h2>Tasks</h2>
        <div className="buttons end">{finished.length > 1 && <button onClick={ask}>Archive finished…</button>}</div>
      </div>
      <ul className="members">
        {tasks.toReversed().map((task) => (
          <TaskLine key={task.id} task={task} />
        ))}
      </ul>
    </section>
  );
}
