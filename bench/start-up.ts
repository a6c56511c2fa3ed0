// Launch, the tray click, memory and idling: the app and the floor in turn.
import { range, row, sleep } from '../testing/sandbox';
import { size } from '../testing/size';
import { launch, open } from './driver';
import { cpuOver, filesWrittenSince, megabytesOf } from './footprint';
import { idAt, seedHistory, team } from './inputs';
import { FRAME_MS, report, sample, TARGETS } from './report';

const ROUNDS = 11;
const CLICK = `{ const at = probe.now(); probe.tray.emit('click'); at }`;

async function openLaunch(box, subject) {
  const app = launch(box, subject);
  const [tray, cards] = (await Promise.all([app.tray, app.firstCard])).map((at) => at - app.startedAt);
  await sleep(size(3000, 300));
  const windowMemory = megabytesOf(app);
  await app.kill();
  return { tray, cards, windowMemory };
}

async function hiddenLaunch(box, subject) {
  const app = launch(box, subject, '--hidden');
  await app.tray;
  await sleep(size(3000, 300));
  const hiddenMemory = megabytesOf(app);
  const clickedAt = await app.inMain(CLICK);
  const firstClick = (await app.firstCard) - clickedAt;
  await sleep(700);
  await app.inMain(CLICK);
  await sleep(700);
  const shown = app.inPage(`new Promise((done) => addEventListener('focus', () => done(nextPaint()), { once: true }))`);
  await sleep(50);
  const clickedAgainAt = await app.inMain(CLICK);
  const laterClick = (await shown) - clickedAgainAt;
  await app.kill();
  return { hiddenMemory, firstClick, laterClick };
}

export async function startUp(newBox) {
  const boxes = { floor: newBox(), app: newBox(), history: newBox() };
  boxes.app.seed(team(6));
  boxes.history.seed(team(6));
  seedHistory(boxes.history, 100_000);
  const both = async (name) => ({
    ...(await openLaunch(boxes[name], name)),
    ...(await hiddenLaunch(boxes[name], name)),
  });
  // The first round fills the caches, and is left out.
  const all = await sample(ROUNDS + 1, async () => ({
    floor: await both('floor'),
    app: await both('app'),
    history: await openLaunch(boxes.history, 'app'),
  }));
  const rounds = all.slice(-ROUNDS);
  const compare = (measure, name, target, { unit = 'ms', ours = 'app', base = 'floor' } = {}) => {
    const of = (subject) => rounds.map((round) => round[subject][name]);
    report(measure, { ours: of(ours), base: of(base), unit, target });
  };
  compare('Launch to tray', 'tray', TARGETS.ratio(1.15));
  compare('Launch to first cards painted', 'cards', TARGETS.ratio(1.4));
  compare('The same with 100,000 history events, against none', 'cards', TARGETS.ratio(1.1), {
    ours: 'history',
    base: 'app',
  });
  compare('Tray click to usable window, first time', 'firstClick', TARGETS.ratio(1.5));
  compare('Tray click to usable window, later', 'laterClick', TARGETS.atMost(FRAME_MS));
  compare('Memory, `--hidden`', 'hiddenMemory', TARGETS.ratio(1.05), { unit: 'MB' });
  compare('Memory, window open', 'windowMemory', TARGETS.ratio(1.2), { unit: 'MB' });
}

export async function idle(newBox) {
  async function measure(subject) {
    const box = newBox();
    box.seed(range(6).map((at) => row(idAt(at))));
    const app = await open(box, subject);
    // Chromium writes to its own profile now and then in its first two minutes, in the floor too.
    await sleep(size(135_000, 0));
    const since = Date.now();
    const cpu = await sample(3, () => cpuOver(app, size(10_000, 200)));
    const written = filesWrittenSince(box.dir, since).length;
    await app.kill();
    return { cpu, written };
  }
  const [floor, app] = [await measure('floor'), await measure('app')];
  report('Idle CPU, six agents working', { ours: app.cpu, base: floor.cpu, unit: '%', target: TARGETS.above(0.3) });
  report('Files written in 30 s of that', { ours: [app.written], unit: '', target: TARGETS.atMost(0) });
}
