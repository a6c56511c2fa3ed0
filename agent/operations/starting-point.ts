import type { Assignment } from '../../shared/mission/assignment';
import { keyOf } from '../../shared/names';
import type { AgentRecord } from '../../shared/records';
import { checkoutOf } from '../../state/project';
import type { Context } from './context';

const PATIENCE_MS = 20_000;

/** Call once new work has its record. It never fails the start: the gate's diff says so if there is no copy. */
export async function keepStartingPoint(
  { folder, self }: Context,
  record: AgentRecord,
  assignment: Assignment | null,
): Promise<void> {
  if (assignment?.worktree || !checkoutOf(assignment?.folder ?? self.cwd)) return;
  const [{ markStart }, { sweepCode }] = await Promise.all([
    import('../../system/git/agent-code'),
    import('../../state/code-store'),
  ]);
  await sweepCode(folder, keyOf(record.row.agent_id)).catch(() => {});
  await markStart(folder, record, assignment, AbortSignal.timeout(PATIENCE_MS)).catch(() => {});
}
