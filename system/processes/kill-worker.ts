import { execute, killTree } from './execute';

/** Set in a worker's environment, and so inherited by all that it starts. */
export const WORKER_MARK = 'AGENTICOS_WORKER';

/** Kills a worker's process tree, then the processes that left the tree. Windows does not show those. */
export async function killWorker(pid: number | undefined, mark: string): Promise<void> {
  if (pid) await killTree(pid);
  if (process.platform === 'win32') return;
  const { stdout } = await execute({ command: 'ps', args: [] }, ['axeww', '-o', 'pid=,command=']).catch(() => ({
    stdout: '',
  }));
  const strays = stdout.split('\n').filter((line) => `${line} `.includes(` ${WORKER_MARK}=${mark} `));
  await Promise.all(strays.map((line) => killTree(parseInt(line, 10))));
}
