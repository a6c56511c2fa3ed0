// npm run stress [part ...]. docs/reliability.md explains the figures.
import { startDesktop } from '../testing/desktop';
import { appKills } from './app-kills';
import { mixedWriters } from './mixed-writers';
import { checkSchedules } from './model';
import { busyWriters, killedHolders } from './writers';

const desktop = await startDesktop();

const PARTS = {
  model() {
    const seed = Number(process.env.SEED ?? Date.now() % 1e9);
    const { numRuns, failed, errorInstance, counterexample } = checkSchedules(100_000, seed);
    if (failed) console.error(errorInstance, JSON.stringify(counterexample));
    return { seed, schedules: numRuns, violations: Number(failed) };
  },
  writers: () => busyWriters(32, 200),
  holders: () => killedHolders(200, 8),
  app: () => appKills(desktop, 100),
  mixed: () => mixedWriters(desktop, 8),
};

process.once('exit', desktop.stop);
const chosen = process.argv.slice(2);
for (const [name, run] of Object.entries(PARTS)) {
  if (chosen.length && !chosen.includes(name)) continue;
  const started = Date.now();
  const result = await run();
  const failed =
    ['violations', 'lost', 'unreadable', 'refused', 'skipped'].some((count) => result[count]) ||
    Object.values(result).includes(false);
  console.log(
    `${failed ? 'FAIL' : 'ok  '} ${name} (${Math.round((Date.now() - started) / 1000)} s): ${JSON.stringify(result)}`,
  );
  if (failed) process.exitCode = 1;
}
process.exit();
