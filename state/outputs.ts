import fs from 'node:fs';
import path from 'node:path';
import { LIMITS } from '../shared/limits';
import { keyOf } from '../shared/names';
import { clip, oneLine } from '../shared/text';
import { ownDir, type StateFolder } from './folder';
import { causeOf, decodeText, isInside, namesIn, readBytes, unlessMissing } from './read';
import { renameWithRetry, writeAtomic } from './write';

/** The file that an `output_ref` names. `state/` stands for the state folder, whatever that is called. */
export function resolveRef(folder: StateFolder, ref: string): string {
  const slashed = ref.replace(/\\+/g, '/');
  return path.resolve(folder.root, slashed.replace(/^(\.\/)?(AgenticOS\/)?state\//i, ''));
}

export interface OutputFile {
  text: string;
  modified: number;
}

/** Throws a sentence for the operator. Nothing outside the state folder is read, links included. */
export function readOutputBytes(folder: StateFolder, ref: string): { file: string; bytes: Buffer; modified: number } {
  try {
    const named = resolveRef(folder, ref);
    const root = fs.realpathSync(folder.root);
    // A path outside is not even resolved: on Windows, resolving a UNC path contacts that host.
    const file = isInside(folder.root, named) || isInside(root, named) ? fs.realpathSync(named) : named;
    if (!isInside(root, file)) throw new Error('it is outside the state folder');
    const modified = fs.statSync(file).mtimeMs;
    return { file, bytes: readBytes(file, LIMITS.outputBytes) ?? Buffer.of(), modified };
  } catch (error) {
    throw new Error(`Cannot show ${clip(oneLine(ref), 200)}: ${causeOf(error)}.`, { cause: error });
  }
}

export function readOutput(folder: StateFolder, ref: string): OutputFile {
  const { bytes, modified } = readOutputBytes(folder, ref);
  return { text: decodeText(bytes), modified };
}

export function writeOutput(folder: StateFolder, ref: string, text: string): void {
  ownDir(folder.outputs);
  writeAtomic(resolveRef(folder, ref), text);
}

/** Moves an agent's files out of outputs/, so that the next user of the id neither sees nor overwrites them. */
export function moveOutputs(folder: StateFolder, agentId: string, destination: string): void {
  const prefix = `${keyOf(agentId)}-`;
  const isOwn = (name: string): boolean =>
    name.startsWith(prefix) &&
    /^(stage-\d+\.(md|diff|files\.json)|review\.md|research\.md)$/.test(name.slice(prefix.length));
  for (const name of namesIn(folder.outputs).filter(isOwn)) {
    ownDir(folder.archive);
    ownDir(destination);
    unlessMissing(() => renameWithRetry(path.join(folder.outputs, name), path.join(destination, name)));
  }
}
