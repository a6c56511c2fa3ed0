// Hands our API key to a program without putting it in an environment, a command line or a readable file.
// The key is split in two: one half is in a file, and the other in the command that prints it. Neither tells anything.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { processRef, seemsAlive } from '../state/processes';
import { namesIn } from '../state/read';
import { homeFile } from '../state/home';
import { makeDir, newId, removeFile } from '../state/write';
import { commandLine } from './installation/scripts';
import { agentProgram } from './installation/this-copy';

const xor = (bytes: Buffer, pad: Buffer): Buffer => Buffer.from(bytes.map((byte, at) => byte ^ (pad[at] ?? 0)));

export interface SealedKey {
  /** For the system's shell. It prints the key until `discard` is called. */
  command: string;
  discard(): void;
}

export function sealKey(key: string): SealedKey {
  const { pid, born } = processRef();
  const file = homeFile('sealed', `${pid}_${born}_${newId()}`);
  const pad = randomBytes(Buffer.byteLength(key));
  makeDir(homeFile('sealed'));
  fs.writeFileSync(file, xor(Buffer.from(key), pad), { flag: 'wx', mode: 0o600 });
  const program = agentProgram('unseal');
  const command = commandLine({ ...program, args: [...program.args, file, pad.toString('hex')] });
  return { command, discard: () => removeFile(file) };
}

/** A process that was killed could not discard its own. */
export function sweepSealedKeys(): void {
  for (const name of namesIn(homeFile('sealed'))) {
    const [, pid, born = ''] = /^(\d+)_(\d*)_/.exec(name) ?? [];
    if (!pid || !seemsAlive({ pid: Number(pid), born })) removeFile(homeFile('sealed', name));
  }
}

export const unsealKey = (file: string, pad: string): string =>
  xor(fs.readFileSync(file), Buffer.from(pad, 'hex')).toString();
