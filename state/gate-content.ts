import { createHash } from 'node:crypto';
import { diffRef, stageRef } from '../shared/names';
import type { AgentRecord } from '../shared/records';
import { shownStage, type Row } from '../shared/row';
import { messageOf } from '../shared/text';
import type { StateFolder } from './folder';
import { readOutput } from './outputs';

/** What the operator is shown at a gate, and so what a decision is bound to. */
export interface GateContent {
  text: string;
  diff: string | null;
  problem: string | null;
}

export type HashedContent = GateContent & { hash: string; modified: number };

export function contentRefs(row: Row, record: AgentRecord | null): [output: string, diff: string | null] {
  const diff = record?.gate?.snapshot ? diffRef(row.agent_id, row.stage) : null;
  return [row.output_ref ?? stageRef(row.agent_id, shownStage(row)), diff];
}

export function readGateContent(folder: StateFolder, row: Row, record: AgentRecord | null): HashedContent {
  const [output, diff] = contentRefs(row, record);
  let content: GateContent;
  let modified = 0;
  try {
    const file = readOutput(folder, output);
    modified = file.modified;
    content = { text: file.text, diff: diff && readOutput(folder, diff).text, problem: null };
  } catch (error) {
    content = { text: '', diff: null, problem: messageOf(error) };
  }
  const parts = JSON.stringify([
    content.text,
    content.diff,
    content.problem !== null,
    record?.gate?.snapshot?.tree ?? null,
  ]);
  return { ...content, modified, hash: createHash('sha256').update(parts).digest('hex') };
}
