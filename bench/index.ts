// npm run bench [part ...]. docs/performance.md has the method and the figures.
import os from 'node:os';
import { installedRuntime } from '../scripts/electron-runtime.mjs';
import { startDesktop } from '../testing/desktop';
import { startModel } from '../testing/model';
import { CLAUDE, makeSandbox } from '../testing/sandbox';
import { PARTS_CHOSEN } from '../testing/size';
import { cli, hooks } from './agent-side';
import { features } from './features';
import { SEED } from './inputs';
import { landing } from './landing';
import { large } from './large';
import { longUse } from './long-use';
import { printHead } from './report';
import { resume } from './resume';
import { idle, startUp } from './start-up';
import { paint, soak, storm } from './updates';
import { waiting } from './waiting';

const PARTS = {
  resume,
  waiting,
  paint,
  'start-up': startUp,
  idle,
  cli,
  hooks,
  storm,
  large,
  landing,
  soak,
  'long-use': longUse,
  features,
};

const chosen = PARTS_CHOSEN.length ? PARTS_CHOSEN : Object.keys(PARTS);
const unknown = chosen.find((name) => !(name in PARTS));
if (unknown) throw new Error(`"${unknown}" is not a part. The parts are ${Object.keys(PARTS).join(', ')}.`);
if (process.platform !== 'linux') throw new Error('The benchmark needs Linux, for its own desktop and for /proc.');

const [desktop, model] = await Promise.all([startDesktop(), startModel()]);
const boxes = [];

function newBox({ claude = false } = {}) {
  const box = makeSandbox();
  const spending = claude && { ANTHROPIC_API_KEY: 'scripted', AGENTICOS_CLAUDE_PATH: CLAUDE };
  Object.assign(box.env, desktop.env, { ANTHROPIC_BASE_URL: model.url }, spending);
  boxes.push(box);
  return box;
}

const machine = `${os.cpus().length} cores of ${os.cpus()[0].model}`;
console.log(`${machine}; Electron ${installedRuntime().version}; Node ${process.versions.node}; seed ${SEED}`);
printHead('Measure', 'Median (p95)', 'Baseline', 'Comparison', 'Target');
try {
  for (const name of chosen) {
    const started = Date.now();
    await PARTS[name](newBox, model);
    for (const box of boxes.splice(0)) await box.dispose();
    // Standard output is the tables alone.
    console.error(`${name} took ${Math.round((Date.now() - started) / 1000)} s`);
  }
} finally {
  model.close();
  desktop.stop();
}
