// Agents' writes on their way to the screen: one at a time, in a storm, and for a long time.
import fs from 'node:fs';
import { now, range, row, sleep } from '../testing/sandbox';
import { size } from '../testing/size';
import { open } from './driver';
import { megabytesOf } from './footprint';
import { idAt, team } from './inputs';
import { FRAME_MS, report, sample, TARGETS } from './report';

/** Keeps each row as text, so that writing costs the benchmark little of the machine. */
function rowWriter(box, rows) {
  const texts = rows.map((each) => JSON.stringify(each, null, 2));
  let clock = Date.now();
  box.seed(rows);
  return {
    relabel(at, stage_label) {
      texts[at] = JSON.stringify({ ...rows[at], stage_label, updated_at: new Date(++clock).toISOString() }, null, 2);
    },
    /** Returns the time at which the new rows became visible to readers. */
    save() {
      const temp = box.write(`${box.tmp}/rows`, `[${texts.join(',\n')}]`);
      const at = now();
      fs.renameSync(temp, box.file('agents.json'));
      return at;
    },
  };
}

/** Those who wait come first in the list, and the writes go to those at work. */
async function openAtWorking(box) {
  const app = await open(box);
  await app.inPage(`scrollToCard('${idAt(0)}')`);
  await sleep(1000);
  return app;
}

function writeToPaint(app, write, { twice = false } = {}) {
  return sample(40, async (at) => {
    const label = `Step ${at}${twice ? ' again' : ''}.`;
    const painted = app.inPage(`painted(() => find('article', '${label}'))`);
    await sleep(400 + Math.random() * FRAME_MS);
    if (twice) await sleep(5, write('An earlier step'));
    const wroteAt = write(label);
    return (await painted) - wroteAt;
  });
}

export async function paint(newBox) {
  const floorBox = newBox();
  const floor = await open(floorBox, 'floor');
  const toFloor = (label) => [now(), fs.writeFileSync(floorBox.file('floor.txt'), label, { flag: 'r+' })][0];
  const bases = [await writeToPaint(floor, toFloor), await writeToPaint(floor, toFloor, { twice: true })];
  await floor.kill();

  for (const [count, frames] of [
    [6, 1],
    [100, 1],
    [1000, 2],
  ]) {
    const box = newBox();
    const writer = rowWriter(box, team(count));
    const app = await openAtWorking(box);
    const write = (label) => (writer.relabel(0, label), writer.save());
    const target = TARGETS.above(frames * FRAME_MS);
    const agents = `${count.toLocaleString('en')} agents`;
    report(`Write to card painted, ${agents}`, { ours: await writeToPaint(app, write), base: bases[0], target });
    const ours = await writeToPaint(app, write, { twice: true });
    report(`The second of two writes 5 ms apart, ${agents}`, { ours, base: bases[1], target });
    await app.kill();
  }
}

export async function storm(newBox) {
  const box = newBox();
  const writer = rowWriter(box, team(1000));
  const app = await openAtWorking(box);
  await app.inPage(`{
    globalThis.longTasks = 0;
    globalThis.redrawn = new Set();
    new PerformanceObserver((list) => (longTasks += list.getEntries().length)).observe({ type: 'longtask' });
    for (const card of document.querySelectorAll('article'))
      new MutationObserver(() => redrawn.add(card.ariaLabel)).observe(card, { subtree: true, childList: true, characterData: true });
  }`);
  const sentBefore = await app.inMain('probe.cardsSent');
  const updates = size(2000, 100);
  const from = now();
  // Only the even agents change.
  for (const at of range(updates)) {
    writer.relabel((at * 2) % 1000, `Step ${at}`);
    writer.save();
    await sleep(Math.max(0, from + at * 5 - now()));
  }
  const rate = Math.round(updates / ((now() - from) / 1000));
  await sleep(500);
  const sent = (await app.inMain('probe.cardsSent')) - sentBefore;
  const [longTasks, redrawn] = await app.inPage('[longTasks, [...redrawn]]');
  const needless = Math.max(0, sent - updates) + redrawn.filter((id) => /[13579]$/.test(id)).length;
  const target = TARGETS.atMost(0);
  report(`${rate} updates a second over 1,000 agents: renderer tasks over 50 ms`, {
    ours: [longTasks],
    unit: '',
    target,
  });
  report('The same: unchanged cards sent or redrawn', { ours: [needless], unit: '', target });
  await app.kill();
}

export async function soak(newBox) {
  const box = newBox();
  const rows = range(20).map((at) => row(idAt(at)));
  const writer = rowWriter(box, rows);
  const app = await open(box, 'app', '--js-flags=--expose-gc');
  let step = 0;
  /** Counts the updates that reach the window, since the app merges writes that come together. */
  async function update(updates) {
    while ((await app.inMain('probe.cardsSent')) < updates) {
      for (const at of rows.keys()) writer.relabel(at, `Step ${++step}`);
      await sleep(8, writer.save());
    }
  }
  async function liveJavaScript() {
    const inMain = await app.inMain('gc(), process.memoryUsage().heapUsed');
    return (inMain + (await app.inPage('gc(), heapBytes()'))) / 2 ** 20;
  }
  const fresh = megabytesOf(app);
  // Nothing is collected by force, and there is no pause, before the memory is measured.
  await update(size(500_000, 500));
  const [used, live] = [megabytesOf(app), await liveJavaScript()];
  await update(size(550_000, 600));
  const compare = (measure, ours, base, most) =>
    report(measure, { ours: [ours], base: [base], unit: 'MB', target: TARGETS.ratio(most) });
  compare('Memory after 500,000 updates, against a fresh app', used, fresh, 1.2);
  compare('Live JavaScript 50,000 updates later, against then', await liveJavaScript(), live, 1.1);
  await app.kill();
}
