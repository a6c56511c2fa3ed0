// What `doctor` says of each runner besides the default one.
import { connectionFor, tryRunner } from '../../adapters/registry';
import { DEFAULT_RUNNER_ID, isKnownRunner, runnerIds, runnerName } from '../../shared/runners';
import type { Settings } from '../../shared/settings';

async function describe(runner: string, settings: Settings): Promise<string> {
  const [works, state] = await Promise.all([
    tryRunner(runner, settings),
    isKnownRunner(runner) ? connectionFor(runner, settings).then((connection) => connection.state()) : 'missing',
  ]);
  const asWorker = works ? 'ready to work' : state === 'missing' ? 'not installed' : 'not set up to be a worker';
  if (state === 'missing') return asWorker;
  return `${asWorker}; ${state === 'enabled' ? 'connected' : `for its terminal, run "agenticos connect ${runner}"`}`;
}

/** One that is not installed is no fault, unless Settings names it. */
export const runnerChecks = (settings: Settings) =>
  runnerIds(settings.runners)
    .filter((runner) => runner !== DEFAULT_RUNNER_ID)
    .map((runner) => ({ name: runnerName(runner), test: () => describe(runner, settings) }));
