// The copies of attachments, named by their content, and the list of them that stands beside a stage's output.
import fs from 'node:fs';
import path from 'node:path';
import { filesSchema, NO_FILES, type Attachment, type CopyRef, type Files } from '../../shared/attachments';
import { format } from '../../shared/format';
import { stageRef } from '../../shared/names';
import { ownDir, type StateFolder } from '../folder';
import { resolveRef } from '../outputs';
import { peekPrivate, readPrivate, writePrivate } from '../private-file';
import { namesIn } from '../read';
import { removeFile, writeAtomic } from '../write';

export const FILES_FORMAT = format(filesSchema);

export const filesRef = (agentId: string, stage: number): string =>
  stageRef(agentId, stage).replace(/md$/, 'files.json');

export const copyOf = (folder: StateFolder, { sha256, name }: CopyRef): string =>
  path.join(folder.attachments, sha256, name);

/** It is written even if it is there, which mends a copy that has been changed. */
export function keepCopy(folder: StateFolder, copy: CopyRef, bytes: Uint8Array, flush: boolean): void {
  const file = copyOf(folder, copy);
  for (const dir of [path.dirname(path.dirname(file)), path.dirname(file)]) ownDir(dir);
  writeAtomic(file, bytes, { flush });
}

export function writeFileList(folder: StateFolder, agentId: string, stage: number, files: Files): void {
  ownDir(folder.outputs);
  const list = resolveRef(folder, filesRef(agentId, stage));
  if (files.attached.length || files.refused.length) writePrivate(list, FILES_FORMAT, files);
  else if (fs.existsSync(list)) removeFile(list);
}

export const readFileList = (folder: StateFolder, ref: string): Files =>
  readPrivate(resolveRef(folder, ref), FILES_FORMAT) ?? NO_FILES;

/** The attachments of every stage whose output is in `dir`. */
export const filesListedIn = (dir: string): Attachment[] =>
  namesIn(dir)
    .filter((name) => name.endsWith('.files.json'))
    .flatMap((name) => peekPrivate(path.join(dir, name), FILES_FORMAT)?.attached ?? []);
