import { namedFiles, NO_FILES, type Files } from '../../shared/attachments';
import { LIMITS, megabytes } from '../../shared/limits';
import type { Assignment } from '../../shared/mission/assignment';
import { stageRef } from '../../shared/names';
import type { AgentRecord } from '../../shared/records';
import { composeStageOutput, parseStageOutput, type Submission } from '../../shared/stage-output';
import { clip, oneLine } from '../../shared/text';
import { writeFileList } from '../../state/attachments/store';
import type { StateFolder } from '../../state/folder';
import { writeOutput } from '../../state/outputs';
import type { Context } from './context';

export interface StageRequest {
  agent_id: string;
  output?: string | undefined;
  summary?: string | undefined;
  confidence?: string | undefined;
  /** Paths of files to attach. */
  attach?: string[] | undefined;
  /** The next stage's label. */
  label?: string | undefined;
}

const HEADER_ROOM = 64 * 1024;

export type Submitted = Submission & { files: Files };

/** Checks the work, and copies its attachments. */
export async function submissionOf(context: Context, record: AgentRecord, request: StageRequest): Promise<Submitted> {
  const { output = '', summary, confidence, attach = [] } = request;
  const bytes = Buffer.byteLength([output, summary, confidence].join());
  if (bytes > LIMITS.outputBytes - HEADER_ROOM) {
    const sizes = `${megabytes(bytes)}, and the limit is ${megabytes(LIMITS.outputBytes)}`;
    throw new Error(`The output is ${sizes}. Keep bulky data in a file, name that file in the output, and call again.`);
  }
  if (!parseStageOutput(output).work) throw new Error("The output is empty. Call again with this stage's full work.");
  const named = namedFiles([output, summary, confidence].join('\n'));
  const files =
    attach.length || named.length ? (await import('./attach')).attachFiles(context, record, attach, named) : NO_FILES;
  return { output, summary, confidence, files };
}

export function saveOutput(folder: StateFolder, { row, gate }: AgentRecord, submission: Submitted): void {
  const text = composeStageOutput({ ...row, stage_label: gate?.label ?? row.stage_label }, submission, Date.now());
  writeFileList(folder, row.agent_id, row.stage, submission.files);
  writeOutput(folder, stageRef(row.agent_id, row.stage), text);
}

export const nextLabel = ({ row }: AgentRecord, request: StageRequest, assignment: Assignment | null): string | null =>
  assignment?.stages[row.stage]?.label ?? (clip(oneLine(request.label ?? ''), 500) || null);
