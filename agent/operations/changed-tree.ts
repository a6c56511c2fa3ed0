// For an agent whose every call cannot be held: a gate counts only while its files are as it shows them.
import { diffRef } from '../../shared/names';
import { openGate, takeUp } from '../../shared/record-steps';
import type { AgentRecord } from '../../shared/records';
import { MEMORY_FORMAT } from '../../shared/supervision/memory';
import { messageOf } from '../../shared/text';
import { readAssignment } from '../../state/assignments';
import type { StateFolder } from '../../state/folder';
import { writeOutput } from '../../state/outputs';
import { peekPrivate } from '../../state/private-file';
import { changeRecord, readRecord } from '../../state/records';
import { newId } from '../../state/write';
import { openRepository } from '../../system/git/repository';
import { filesBetween } from '../../system/git/trees';
import { codeChange } from './code-change';

/** The operator has been shown these. A check that writes a file anew each time would otherwise void every gate. */
const changedByChecks = (folder: StateFolder, gateId: string): string[] =>
  peekPrivate(folder.memory, MEMORY_FORMAT)?.agents.find(({ gate }) => gate?.id === gateId)?.gate?.evidence
    .changedAfter ?? [];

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
  const byChecks = changedByChecks(folder, gate.id);
  const renewed = (await filesBetween(git, gate.snapshot.tree, code.snapshot.tree)).filter(
    (file) => !byChecks.includes(file),
  );
  if (!renewed.length) return;
  await replace((record, open) => {
    writeOutput(folder, diffRef(agentId, row.stage), code.diff);
    return openGate(record, {
      ...open,
      id: newId(),
      openedAt: Date.now(),
      snapshot: code.snapshot,
      lastEdit: code.lastEdit,
      renewed,
    });
  });
}
