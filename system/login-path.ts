import { run } from './processes/execute';

const SHELL_TIMEOUT_MS = 5000;
let found: Promise<string | undefined> | undefined;

async function askShell(): Promise<string | undefined> {
  const shell = { command: process.env.SHELL ?? '/bin/zsh', args: ['-ilc', '/usr/bin/printenv PATH'] };
  const finished = await run(shell, [], { signal: AbortSignal.timeout(SHELL_TIMEOUT_MS) }).catch(() => null);
  // Profiles may print greetings first.
  return finished?.stdout.split('\n').findLast((line) => line.startsWith('/')) ?? process.env.PATH;
}

/** The PATH that a terminal would have. An app started from Finder lacks it, and workers need the user's tools. */
export function loginPath(): Promise<string | undefined> {
  const fromFinder = process.platform === 'darwin' && !process.env.TERM;
  return (found ??= fromFinder ? askShell() : Promise.resolve(process.env.PATH));
}
