// Runs a mission's `setup` commands in a folder.
import { stripVTControlCharacters } from 'node:util';
import { plural } from '../../shared/text';
import { maskSecrets } from '../../state/secrets';
import { runCommand } from './command';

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

async function runOne(command: string, { cwd, signal, log }: SetUp): Promise<void> {
  signal.throwIfAborted();
  log(`$ ${command}`);
  let [last, count, partial] = [[] as string[], 0, ''];
  function take(raw: string): void {
    const line = stripVTControlCharacters(raw.slice(0, LINE_CHARS)).trimEnd();
    if (line) last = [...last.slice(1 - LINES_QUOTED), line];
    if (++count <= LINES_LOGGED) log(line);
  }
  function onText(text: string): void {
    const lines = (partial + text).split(/\r\n?|\n/);
    partial = lines.pop()?.slice(0, LINE_CHARS) ?? '';
    lines.forEach(take);
  }
  const { code, why } = await runCommand({ command, cwd, signal, limitMs: PATIENCE_MS, onText });
  if (partial) take(partial);
  if (count > LINES_LOGGED) log(`${plural(count - LINES_LOGGED, 'more line')} not kept.`);
  const how = code === null ? `failed: ${why}` : `exited with code ${code}`;
  if (code !== 0) throw new Error(maskSecrets([`Set-up failed: "${command}" ${how}.`, ...last].join('\n')));
}

/** One after another, until one fails. */
export async function runSetUp(setUp: SetUp): Promise<void> {
  for (const command of setUp.commands) await runOne(command, setUp);
}
