// Denies tool calls while an agent waits for the work that its stage comes after.
import path from 'node:path';
import type { SessionEvent } from '../../adapters/session';
import { heldMessage, isHeld } from '../../shared/mission/inputs';
import type { AgentRecord } from '../../shared/records';
import { readAssignment } from '../../state/assignments';
import type { StateFolder } from '../../state/folder';
import { isInside, realPath } from '../../state/read';
import { expandHome } from '../../state/settings-file';
import { isWayBack } from './rules';

/** `isSelf` is false for a helper that the agent spawned. */
export function heldByPlan(event: SessionEvent, folder: StateFolder, record: AgentRecord, isSelf: boolean) {
  const { call, cwd } = event;
  const { agent_id: id } = record.row;
  const assignment = readAssignment(folder, id);
  if (isHeld(assignment, record) && !isWayBack(event, id)) {
    if (isSelf) return heldMessage(record);
    if (!call.own) return `${id}, which you work for, must wait for other work. Do no more, and report what is left.`;
  }
  const copy = call.kind === 'edit' && assignment?.inputs.copy;
  return copy && isInside(realPath(copy), realPath(path.resolve(cwd, expandHome(call.subject))))
    ? `That is a copy of approved code, and is thrown away. Work in ${assignment.folder}.`
    : null;
}
