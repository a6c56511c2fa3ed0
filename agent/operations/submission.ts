import { LIMITS, megabytes } from '../../shared/limits';
import type { Assignment } from '../../shared/mission/assignment';
import { stageRef } from '../../shared/names';
import type { AgentRecord } from '../../shared/records';
import { composeStageOutput, parseStageOutput, type Submission } from '../../shared/stage-output';
import { clip, oneLine } from '../../shared/text';
import type { StateFolder } from '../../state/folder';
import { writeOutput } from '../../state/outputs';

export interface StageRequest {
  agent_id: string;
  output?: string | undefined;
  summary?: string | undefined;
  confidence?: string | undefined;
  /** The next stage's label. */
  label?: string | undefined;
}

const HEADER_ROOM = 64 * 1024;

export function submissionOf({ output = '', summary, confidence }: StageRequest): Submission {
  const bytes = Buffer.byteLength([output, summary, confidence].join());
  if (bytes > LIMITS.outputBytes - HEADER_ROOM) {
    const sizes = `${megabytes(bytes)}, and the limit is ${megabytes(LIMITS.outputBytes)}`;
    throw new Error(`The output is ${sizes}. Keep bulky data in a file, name that file in the output, and call again.`);
  }
  if (!parseStageOutput(output).work) throw new Error("The output is empty. Call again with this stage's full work.");
  return { output, summary, confidence };
}

export function saveOutput(folder: StateFolder, { row, gate }: AgentRecord, submission: Submission): void {
  const text = composeStageOutput({ ...row, stage_label: gate?.label ?? row.stage_label }, submission, Date.now());
  writeOutput(folder, stageRef(row.agent_id, row.stage), text);
}

export const nextLabel = ({ row }: AgentRecord, request: StageRequest, assignment: Assignment | null): string | null =>
  assignment?.stages[row.stage]?.label ?? (clip(oneLine(request.label ?? ''), 500) || null);
