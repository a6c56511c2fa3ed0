// Hands our API key to a program without putting it in an environment, a command line or a readable file.
// The key is split in two: one half is in a file, and the other in the command that prints it. Neither tells anything.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { homeFile } from '../state/settings-file';
import { newId, removeFile, writeAtomic } from '../state/write';
import { distFile, shellQuoted } from './installation/this-copy';

const xor = (bytes: Buffer, pad: Buffer): Buffer => Buffer.from(bytes.map((byte, at) => byte ^ (pad[at] ?? 0)));

export interface SealedKey {
  /** For the system's shell. It prints the key until `discard` is called. */
  command: string;
  discard(): void;
}

export function sealKey(key: string): SealedKey {
  const file = homeFile('sealed', newId());
  const pad = randomBytes(Buffer.byteLength(key));
  writeAtomic(file, xor(Buffer.from(key), pad), { flush: false });
  const words = [process.execPath, distFile('agent', 'unseal.cjs'), file, pad.toString('hex')];
  const command =
    process.platform === 'win32'
      ? `set ELECTRON_RUN_AS_NODE=1&& ${words.map((word) => `"${word}"`).join(' ')}`
      : `ELECTRON_RUN_AS_NODE=1 ${words.map(shellQuoted).join(' ')}`;
  return { command, discard: () => removeFile(file) };
}

export const unsealKey = (file: string, pad: string): string =>
  xor(fs.readFileSync(file), Buffer.from(pad, 'hex')).toString();
