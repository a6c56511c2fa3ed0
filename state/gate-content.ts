import { createHash } from 'node:crypto';
import path from 'node:path';
import { NO_FILES, type Files } from '../shared/attachments';
import { diffRef, stageRef } from '../shared/names';
import type { AgentRecord } from '../shared/records';
import { shownStage, type Row } from '../shared/row';
import { messageOf } from '../shared/text';
import { gatherInStateFolder } from './attachments/in-state-folder';
import { isAttachmentItself } from './attachments/media-type';
import { filesRef, readFileList } from './attachments/store';
import type { StateFolder } from './folder';
import { readOutput, readOutputBytes } from './outputs';
import { decodeText } from './read';

/** What the operator is shown at a gate, and so what a decision is bound to. */
export interface GateContent {
  text: string;
  diff: string | null;
  problem: string | null;
  files?: Files;
}

/** `sources` are the files that a file agent's attachments come from. */
export type HashedContent = Required<GateContent> & { hash: string; modified: number; sources: string[] };

export function contentRefs(
  row: Row,
  record: AgentRecord | null,
): [output: string, diff: string | null, fileList: string | null] {
  const diff = record?.gate?.snapshot ? diffRef(row.agent_id, row.stage) : null;
  const stage = shownStage(row);
  return [row.output_ref ?? stageRef(row.agent_id, stage), diff, record && filesRef(row.agent_id, stage)];
}

/** An output and its attachments. A connected agent's are in `fileList`; a file agent's are those that it names. */
export function readWork(folder: StateFolder, output: string, fileList: string | null) {
  const { file, bytes, modified } = readOutputBytes(folder, output);
  if (fileList) return { text: decodeText(bytes), modified, files: readFileList(folder, fileList), sources: [] };
  const itself = isAttachmentItself(file, bytes);
  const text = itself ? `## Work Output\n\n![](<${encodeURIComponent(path.basename(file))}>)\n` : decodeText(bytes);
  const { files, sources } = gatherInStateFolder(folder, file, text);
  if (itself && files.refused[0]) throw new Error(`Cannot show ${path.basename(file)}: ${files.refused[0].why}.`);
  return { text, modified, files, sources };
}

/** Equal for the same attachments, and empty for none. */
export const identityOf = ({ attached }: Files): string =>
  attached.map(({ sha256, name, mediaType, paths }) => JSON.stringify([sha256, name, mediaType, paths])).join();

export function readGateContent(folder: StateFolder, row: Row, record: AgentRecord | null): HashedContent {
  const [output, diff, fileList] = contentRefs(row, record);
  let content: Omit<HashedContent, 'hash'>;
  try {
    content = { ...readWork(folder, output, fileList), diff: diff && readOutput(folder, diff).text, problem: null };
  } catch (error) {
    content = { text: '', diff: null, problem: messageOf(error), files: NO_FILES, modified: 0, sources: [] };
  }
  const parts = JSON.stringify([
    content.text,
    content.diff,
    content.problem !== null,
    record?.gate?.snapshot?.tree ?? null,
  ]);
  return { ...content, hash: createHash('sha256').update(parts).update(identityOf(content.files)).digest('hex') };
}
