import { changedFiles, diff, snapshot } from '../../system/git';
import { isOwned } from '../../shared/globs';
import { LIMITS, megabytes } from '../../shared/limits';
import type { AgentRecord, Plan } from '../../shared/records';

export interface CodeChange {
  commit: string;
  diff: string;
}

/** The worktree as it stands, against the last approved gate. Null for an agent with no worktree. */
export async function codeChange({ row, approvedCode }: AgentRecord, plan: Plan | null): Promise<CodeChange | null> {
  if (!plan?.base) return null;
  const from = approvedCode.at(-1)?.commit ?? plan.base;
  const commit = await snapshot(
    plan.folder,
    `${row.agent_id}, stage ${row.stage}: ${plan.stages[row.stage - 1]?.label}`,
  );
  // The hook sees edits, but not what a shell command writes.
  const changed = plan.owns.length ? await changedFiles(plan.folder, from, commit) : [];
  const foreign = changed.filter((file) => !isOwned(plan.owns, file));
  if (foreign.length) {
    const files = foreign.slice(0, 20).join(', ');
    throw new Error(
      `You changed files that you do not own: ${files}. Put them back as in commit ${from}, and call gate again.`,
    );
  }
  const text = await diff(plan.folder, from, commit);
  if (Buffer.byteLength(text) > LIMITS.outputBytes) {
    throw new Error(
      `The code diff is over ${megabytes(LIMITS.outputBytes)}. Remove generated files, and call gate again.`,
    );
  }
  return { commit, diff: text };
}
