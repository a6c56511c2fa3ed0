// Stands between the app and one mission worker. When the worker ends, or the app lets go or dies,
// every process that the worker started is killed.
import { spawn } from 'node:child_process';
import os from 'node:os';
import { killWorker, WORKER_MARK } from '../system/processes/kill-worker';

const [mark = '', command = '', ...args] = process.argv.slice(2);
const { ELECTRON_RUN_AS_NODE: _mode, ...plain } = process.env;
const env = { ...(command === process.execPath ? process.env : plain), [WORKER_MARK]: mark };
const worker = spawn(command, args, { env, stdio: 'inherit', windowsHide: true });

// tree-kill runs taskkill by name on Windows, which would find one that the agent left in its folder.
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
