import { olderWork } from '../../shared/mission/inputs';
import { act } from '../actions';
import { BusyButton } from '../ui/busy-button';

interface Props {
  missionId: string;
  agentId: string;
}

export function BringUpToDate({ missionId, agentId, label = 'Bring up to date' }: Props & { label?: string }) {
  return <BusyButton onPress={() => act('bringUpToDate', { missionId, agentId })}>{label}</BusyButton>;
}

export function OlderWork({ behind, asked, ...which }: Props & { behind: string[]; asked: boolean }) {
  if (!behind.length) return null;
  return (
    <div className="member-note buttons">
      <span className="warning">⚠ {olderWork(behind, asked)}</span>
      {!asked && <BringUpToDate {...which} />}
    </div>
  );
}
