// For an agent whose every call cannot be held: a gate counts only while its files are as it shows them.
import { diffRef } from '../../shared/names';
import { openGate, takeUp } from '../../shared/record-steps';
import type { AgentRecord } from '../../shared/records';
import { messageOf } from '../../shared/text';
import { readAssignment } from '../../state/assignments';
import type { StateFolder } from '../../state/folder';
import { writeOutput } from '../../state/outputs';
import { changeRecord, readRecord } from '../../state/records';
import { newId } from '../../state/write';
import { openRepository } from '../../system/git/repository';
import { filesBetween } from '../../system/git/trees';
import { codeChange } from './code-change';

/** Opens a new gate on the files as they are. If they cannot be shown, the agent is put back to work, and this throws. */
export async function voidIfChanged(folder: StateFolder, agentId: string): Promise<void> {
  const { gate, row } = readRecord(folder, agentId) ?? {};
  const assignment = readAssignment(folder, agentId);
  // In a folder that it shares, a change may be anyone's.
  if (!gate?.snapshot || !row || !assignment?.worktree) return;
  const replace = (step: (record: AgentRecord, open: NonNullable<AgentRecord['gate']>) => AgentRecord) =>
    changeRecord(folder, agentId, (stored) => (stored?.gate?.id === gate.id ? step(stored, stored.gate) : stored));

  const code = await codeChange(folder, agentId, assignment).catch(async (error: unknown) => {
    await replace((record) => takeUp({ ...record, gate: null }));
    throw new Error(`Your files changed while your gate was open, so it no longer counts. ${messageOf(error)}`);
  });
  if (!code?.snapshot || code.snapshot.tree === gate.snapshot.tree) return;
  const { git } = await openRepository(assignment.folder);
  const renewed = await filesBetween(git, gate.snapshot.tree, code.snapshot.tree);
  // A check that writes a file anew each time would otherwise void every gate. The change shows at the next one.
  if (assignment.stages[row.stage - 1]?.run.length && renewed.every((file) => gate.renewed?.includes(file))) return;
  await replace((record, open) => {
    writeOutput(folder, diffRef(agentId, row.stage), code.diff);
    return openGate(record, { ...open, id: newId(), openedAt: Date.now(), snapshot: code.snapshot, renewed });
  });
}
