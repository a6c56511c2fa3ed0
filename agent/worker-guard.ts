// Stands between the app and one worker or command. When that ends, or the app lets go or dies,
// every process that it started is killed.
import { spawn } from 'node:child_process';
import os from 'node:os';
import type { GuardOrder } from '../system/processes/guarded';
import { killWorker, WORKER_MARK } from '../system/processes/kill-worker';

process.once('message', ({ command, args, shell, cwd, env, mark }: GuardOrder) => {
  const worker = spawn(command, args, {
    env: { ...env, [WORKER_MARK]: mark },
    shell,
    cwd,
    stdio: 'inherit',
    windowsHide: true,
  });

  // Windows cannot remove a folder that a process is in.
  process.chdir(os.homedir());

  let ending = false;
  function end(code: number, pid: number | undefined): void {
    if (!ending) void killWorker(pid, mark).finally(() => process.exit(code));
    ending = true;
  }

  worker.once('spawn', () => (process.connected ? process.send?.({ pid: worker.pid }) : end(1, worker.pid)));
  worker.once('error', (error) => {
    console.error(error.message);
    process.exit(1);
  });
  worker.once('exit', (code, signal) => {
    if (signal && !ending) console.error(`It was killed by ${signal}.`);
    end(code ?? 1, undefined);
  });
  for (const event of ['disconnect', 'SIGTERM', 'SIGINT', 'SIGHUP']) process.once(event, () => end(1, worker.pid));
});
