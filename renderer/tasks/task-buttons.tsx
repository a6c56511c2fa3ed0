import type { MissionView } from '../../shared/mission/views';
import { act } from '../actions';
import { set, useApp } from '../store';
import { DecideButton } from '../ui/decide-button';

export const isFinished = ({ members, obstacles }: MissionView): boolean =>
  !obstacles.length && members.every(({ state }) => state === 'done');

/** What is left to do with a finished task. Nothing for any other agent or mission. */
export function TaskButtons({ missionId }: { missionId: string | null }) {
  const task = useApp(({ missions }) => missions.find(({ id, isTask }) => isTask && id === missionId));
  if (!task || !isFinished(task)) return null;
  const agentId = task.members[0]?.agentId ?? '';
  return (
    <>
      {task.hasApprovedCode && (
        <DecideButton
          agentId={agentId}
          className="primary"
          onPress={() => set({ dialog: { kind: 'merge', missionId: task.id } })}
        >
          Merge…
        </DecideButton>
      )}
      <DecideButton agentId={agentId} onPress={() => void act('archiveMission', { missionId: task.id })}>
        Archive
      </DecideButton>
    </>
  );
}
