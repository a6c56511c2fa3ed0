// A mission's approved code: one file for each gate, written by the app and never changed.
// They are kept apart from the agent's record, so nothing that happens to the agent can lose them.
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import { NO_EVIDENCE } from '../shared/evidence/evidence';
import { APPROVAL_FORMAT, type Approval } from '../shared/mission/approvals';
import type { Assignment } from '../shared/mission/assignment';
import { keyOf, stageRef } from '../shared/names';
import { DECISION_FORMAT, objectIdSchema, tokenSchema, type AgentRecord } from '../shared/records';
import { parseStageOutput } from '../shared/stage-output';
import { readAssignment } from './assignments';
import { StateFolder } from './folder';
import { readOutput } from './outputs';
import { readPrivate, storedVersion, writePrivate } from './private-file';
import { namesIn } from './read';

const SUMMARY_CHARS = 4000;

export const approvalsDir = (folder: StateFolder, missionId: string): string =>
  path.join(folder.missionDir(missionId), 'approved');

const isApproved = (folder: StateFolder, agentId: string, gateId: string): boolean =>
  readPrivate(folder.decision(agentId, gateId), DECISION_FORMAT)?.action === 'advance';

/** Oldest first. The file is written before the decision, so one without its decision does not count. */
export function readApprovals(folder: StateFolder, missionId: string): Approval[] {
  const dir = approvalsDir(folder, missionId);
  return namesIn(dir)
    .flatMap((name) => (name.endsWith('.json') && readPrivate(path.join(dir, name), APPROVAL_FORMAT)) || [])
    .filter(({ id, agentId, carriedOver }) => carriedOver || isApproved(folder, agentId, id))
    .toSorted((a, b) => a.sequence - b.sequence);
}

function summaryOf(folder: StateFolder, agentId: string, stage: number): string {
  try {
    return parseStageOutput(readOutput(folder, stageRef(agentId, stage)).text).summary.slice(0, SUMMARY_CHARS);
  } catch {
    return '';
  }
}

type Approved = Pick<Approval, 'id' | 'agentId' | 'stage' | 'tree' | 'review' | 'evidence' | 'carriedOver'>;

function write(folder: StateFolder, { missionId, worktree, stages }: Assignment, approved: Approved): void {
  if (!worktree) return;
  const { id, agentId, stage } = approved;
  const { base, builtOn, replaces } = worktree;
  const dir = approvalsDir(folder, missionId);
  writePrivate(path.join(dir, `${id}.json`), APPROVAL_FORMAT, {
    ...approved,
    sequence: namesIn(dir).length,
    label: stages[stage - 1]?.label ?? '',
    summary: summaryOf(folder, agentId, stage),
    base,
    builtOn,
    replaces,
  });
}

/** Call before the decision is written. */
export function fileApproval(
  folder: StateFolder,
  { row, gate }: AgentRecord,
  { review, evidence }: Pick<Approval, 'review' | 'evidence'>,
): void {
  const { agent_id: agentId, stage } = row;
  const assignment = readAssignment(folder, agentId);
  if (!assignment || !gate?.snapshot || gate.snapshot.source?.outside) return;
  carryApprovalsOver(folder, agentId);
  write(folder, assignment, {
    id: gate.id,
    agentId,
    stage,
    tree: gate.snapshot.tree,
    review,
    evidence,
    carriedOver: false,
  });
}

const codeSchema = z.object({ stage: z.int(), commit: objectIdSchema });
const formatOneSchema = z.object({
  row: z.object({ agent_id: z.string(), stage: z.int() }),
  approvedCode: z.array(codeSchema),
  gate: z.nullable(z.object({ id: tokenSchema, commit: z.nullable(objectIdSchema) })),
});

/** Format 1 kept approved code in the agent's record, once the agent had heard. Call before that is rewritten. */
export function carryApprovalsOver(folder: StateFolder, id: string): void {
  const file = folder.fileOf('agents', id);
  const assignment = storedVersion(file) === 1 ? readAssignment(folder, id) : null;
  if (!assignment?.worktree) return;
  const { row, approvedCode, gate } = formatOneSchema.parse(JSON.parse(fs.readFileSync(file, 'utf8')));
  const unheard = gate?.commit && isApproved(folder, id, gate.id) ? [{ stage: row.stage, commit: gate.commit }] : [];
  const filed = readApprovals(folder, assignment.missionId).filter(({ agentId }) => agentId === row.agent_id);
  for (const { stage, commit } of [...approvedCode, ...unheard]) {
    if (filed.some((each) => each.stage === stage && each.tree === commit)) continue;
    // An agent with no change has the commit that it started from, as others may.
    const name = `${commit.slice(0, 12)}-${stage}-${Buffer.from(keyOf(id)).toString('base64url').slice(-56)}`;
    write(folder, assignment, {
      id: name,
      agentId: row.agent_id,
      stage,
      tree: commit,
      review: null,
      evidence: NO_EVIDENCE,
      carriedOver: true,
    });
  }
}
