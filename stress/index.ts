// npm run stress [part ...]. docs/reliability.md explains the figures.
import { startDesktop } from '../testing/desktop';
import { PARTS_CHOSEN, size } from '../testing/size';
import { appKills } from './app-kills';
import { checkLandings } from './landing';
import { mixedWriters } from './mixed-writers';
import { checkSchedules } from './model';
import { busyWriters, killedHolders } from './writers';

const desktop = await startDesktop();

const seed = Number(process.env.SEED ?? size(Date.now() % 1e9, 1));

async function schedules(check, count) {
  const violations = await check(count, seed).then(
    () => 0,
    (error) => (console.error(error), 1),
  );
  return { seed, schedules: count, violations };
}

const PARTS = {
  model: () => schedules(checkSchedules, size(10_000, 3)),
  landing: () => schedules(checkLandings, size(100, 1)),
  writers: () => busyWriters(size(32, 2), size(200, 5)),
  holders: () => killedHolders(size(200, 1), 8),
  app: () => appKills(desktop, size(100, 2)),
  mixed: () => mixedWriters(desktop, size(8, 2)),
};

process.once('exit', desktop.stop);
for (const [name, run] of Object.entries(PARTS)) {
  if (PARTS_CHOSEN.length && !PARTS_CHOSEN.includes(name)) continue;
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
