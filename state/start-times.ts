// When each running process started. Node cannot tell, so on Windows and macOS another program is asked.
import type * as ChildProcess from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

/** Milliseconds since 1970, by pid. */
export type StartTimes = Map<number, number>;

const PATIENCE_MS = 20_000;
/** Another user's process has no start time, and is none of ours. */
const LIST_IN_POWERSHELL = `Get-Process | Where-Object StartTime | ForEach-Object { '{0} {1:o}' -f $_.Id, $_.StartTime.ToUniversalTime() }`;

export const windowsProgram = (...names: string[]): string =>
  path.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', ...names);

/** PowerShell 7 where it is installed, and else the one that comes with Windows. */
const powerShell = (): string =>
  (process.env.PATH ?? '')
    .split(path.delimiter)
    .map((dir) => path.join(dir, 'pwsh.exe'))
    .find((file) => path.isAbsolute(file) && fs.existsSync(file)) ??
  windowsProgram('WindowsPowerShell', 'v1.0', 'powershell.exe');

function question(): [string, string[], ChildProcess.ExecFileOptionsWithStringEncoding] {
  const env = { ...process.env, POWERSHELL_TELEMETRY_OPTOUT: '1', LC_ALL: 'C', TZ: 'UTC' };
  const options = { encoding: 'utf8', timeout: PATIENCE_MS, windowsHide: true, env } as const;
  return process.platform === 'win32'
    ? [powerShell(), ['-NoProfile', '-NonInteractive', '-Command', LIST_IN_POWERSHELL], options]
    : ['/bin/ps', ['-ax', '-o', 'pid=', '-o', 'lstart='], options];
}

/** Null for a list that cannot be trusted, since it lacks even this process. */
function parse(text: string | null): StartTimes | null {
  const times: StartTimes = new Map();
  for (const [, pid, time = ''] of (text ?? '').matchAll(/^ *(\d+) +(.*\S)/gm))
    times.set(Number(pid), Date.parse(time.endsWith('Z') ? time : `${time} UTC`));
  return times.get(process.pid) ? times : null;
}

/** Loaded late, since it would add to the time of every CLI call. */
const childProcess = (): typeof ChildProcess => process.getBuiltinModule('node:child_process');

export const readStartTimes = (): StartTimes | null => parse(childProcess().spawnSync(...question()).stdout as string);

export const fetchStartTimes = (): Promise<StartTimes | null> =>
  new Promise<string>((resolve) => {
    childProcess()
      .execFile(...question(), (_error, text) => resolve(text))
      .stdin?.end();
  }).then(parse, () => null);
