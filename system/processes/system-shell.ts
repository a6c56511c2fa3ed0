// The operator's command lines run where npm's scripts do: in /bin/sh, and on Windows in cmd.exe.
// Unlike PowerShell, cmd finds npm.cmd whatever the execution policy is, knows &&, and passes exit codes on as they are.
import { windowsProgram } from '../../state/start-times';
import type { Program } from './execute';

/** What to give `spawn`, with its `shell` option, so that all of a command runs and prints UTF-8. */
export function forSystemShell(line: string): Program {
  if (process.platform !== 'win32') return { command: line, args: [] };
  // cmd would run the first line alone, and report success.
  const lines = line.split(/\r?\n/).filter((each) => each.trim());
  const command = `"${windowsProgram('chcp.com')}" 65001 >nul & ${lines.join('&& ')}`;
  // Python pays no heed to the console when it writes to a pipe.
  return { command, args: [], env: { PYTHONIOENCODING: 'utf-8' } };
}
