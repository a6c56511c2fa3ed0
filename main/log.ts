import { app } from 'electron';
import fs from 'node:fs';
import path from 'node:path';
import { maskSecrets } from '../state/secrets';

const MAX_BYTES = 1024 * 1024;

export const logFile = (): string => path.join(app.getPath('userData'), 'logs', 'agenticos.log');

/** Keeps this file and the one before it. A log that cannot be written is not worth a failure of its own. */
export function log(text: string): void {
  const file = logFile();
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if ((fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_BYTES) fs.renameSync(file, `${file}.1`);
    fs.appendFileSync(
      file,
      `${new Date().toISOString()} ${maskSecrets(text.slice(0, 4000)).replaceAll('\n', '\n  ')}\n`,
      {
        mode: 0o600,
      },
    );
  } catch {
    console.error(text);
  }
}
