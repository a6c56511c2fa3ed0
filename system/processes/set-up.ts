// Runs a mission's `setup` commands in a folder.
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { duration, plural } from '../../shared/text';
import { maskSecrets } from '../../state/secrets';
import { newId } from '../../state/write';
import { childEnvironment } from '../environment';
import { startGuarded } from './guarded';

const PATIENCE_MS = 30 * 60_000;
const LINES_LOGGED = 5000;
const LINES_QUOTED = 8;
const LINE_CHARS = 1000;

export interface SetUp {
  commands: string[];
  cwd: string;
  signal: AbortSignal;
  log(line: string): void;
}

async function runCommand(command: string, { cwd, signal, log }: SetUp): Promise<void> {
  signal.throwIfAborted();
  log(`$ ${command}`);
  const running = startGuarded({ program: command, cwd, env: childEnvironment(), mark: newId() });
  running.stdin.end();
  let last: string[] = [];
  let count = 0;
  for (const input of [running.stdout, running.stderr]) {
    createInterface({ input }).on('line', (raw) => {
      const line = stripVTControlCharacters(raw.slice(0, LINE_CHARS)).trimEnd();
      if (line) last = [...last.slice(1 - LINES_QUOTED), line];
      if (++count <= LINES_LOGGED) log(line);
    });
  }
  let late = false;
  const timer = setTimeout(() => ((late = true), running.stop()), PATIENCE_MS);
  signal.addEventListener('abort', running.stop);
  const code = await running.ended.finally(() => {
    clearTimeout(timer);
    signal.removeEventListener('abort', running.stop);
  });
  if (count > LINES_LOGGED) log(`${plural(count - LINES_LOGGED, 'more line')} not kept.`);
  signal.throwIfAborted();
  const how = late ? `did not finish in ${duration(PATIENCE_MS)}` : `exited with code ${code}`;
  if (code !== 0) throw new Error(maskSecrets([`Set-up failed: "${command}" ${how}.`, ...last].join('\n')));
}

/** One after another, until one fails. */
export async function runSetUp(setUp: SetUp): Promise<void> {
  for (const command of setUp.commands) await runCommand(command, setUp);
}
