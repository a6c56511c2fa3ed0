// Runs work whose time an agent's text decides in a worker, so that it cannot stall the window, and ends it if it drags on.
import { messageOf } from '../../shared/text';

type Answer<Result> = { value: Result } | { error: string };

const IDLE_MS = 120_000;

/** The worker's side. */
export function serve<Job, Result>(work: (job: Job) => Result | Promise<Result>): void {
  addEventListener('message', async ({ data }: MessageEvent<Job>) => {
    try {
      postMessage({ value: await work(data) });
    } catch (error) {
      postMessage({ error: messageOf(error) });
    }
  });
  postMessage('ready');
}

const nextMessage = <T>(worker: Worker): Promise<T> =>
  new Promise((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<T>) => resolve(data);
    worker.onerror = () => reject(new Error('it could not be loaded'));
  });

/** Jobs run in turn, and one that is no longer wanted by its turn is dropped. The worker lives only while it is used. */
export function offThread<Job, Result>(script: string, patienceMs: number) {
  let worker: Worker | null = null;
  let queue: Promise<unknown> = Promise.resolve();
  let idle: number | undefined;
  function end(): void {
    worker?.terminate();
    worker = null;
  }

  async function run(job: Job, signal: AbortSignal): Promise<Result> {
    signal.throwIfAborted();
    clearTimeout(idle);
    let timer: number | undefined;
    let answer: Answer<Result>;
    try {
      if (!worker) await nextMessage((worker = new Worker(script, { type: 'module' })));
      worker.postMessage(job);
      const late = new Promise<never>((_, reject) => {
        timer = window.setTimeout(() => reject(new Error('it takes too long to draw')), patienceMs);
      });
      answer = await Promise.race([nextMessage<Answer<Result>>(worker), late]);
    } catch (error) {
      end();
      throw error;
    } finally {
      clearTimeout(timer);
      idle = window.setTimeout(end, IDLE_MS);
    }
    if ('error' in answer) throw new Error(answer.error);
    return answer.value;
  }

  return (job: Job, signal: AbortSignal): Promise<Result> => {
    const result = queue.then(() => run(job, signal));
    queue = result.catch(() => {});
    return result;
  };
}
