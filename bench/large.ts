// Large things in the window. Each sample is a fresh start, so it includes loading the view's code.
import { encode } from '../shared/format';
import { keyOf } from '../shared/names';
import { freshRecord, openGate } from '../shared/record-steps';
import { RECORD_FORMAT } from '../shared/records';
import { range, row, sleep, stageText, waitingRow } from '../testing/sandbox';
import { size } from '../testing/size';
import { open } from './driver';
import { diffOf, markdown, ODD_TEXTS, seedHistory } from './inputs';
import { FRAME_MS, report, reportPairs, sample, TARGETS } from './report';

const MB = 1024 * 1024;
const ROUNDS = 5;
const GATE = {
  id: 'gate',
  label: 'Coding',
  nextLabel: null,
  openedAt: Date.now(),
  waiter: null,
  snapshot: { tree: 'c'.repeat(40), leftOut: [], dropped: [], source: null },
  lastEdit: null,
  codeProblem: null,
};

/** Returns its row. */
function gateWithDiff(box, id, diff) {
  const record = openGate(freshRecord('run', row(id), 0), GATE);
  box.write(`private/agents/${keyOf(id)}.json`, encode(RECORD_FORMAT, record));
  box.write(`outputs/${keyOf(id)}-stage-1.diff`, diff);
  return record.row;
}

const select = (id) => `scrollToCard('${id}').then(() => find('#card-${id}').click())`;
const openDiff = (app, id, files) =>
  app.time(`find('#card-${id}').click()`, `find('.diff-totals', '${files} files') && find('.diff-file .added')`);

async function firstScreens(box) {
  seedHistory(box, size(100_000, 1000));
  const rounds = await sample(ROUNDS, async () => {
    box.seed([waitingRow('AGENT-FIRST'), waitingRow('AGENT-LONG'), gateWithDiff(box, 'DIFF', diffOf(50, 100))]);
    box.write('outputs/agent-long-stage-1.md', stageText(`Opening words.\n\n${markdown(MB)}`));
    const app = await open(box);
    await app.time(select('AGENT-FIRST'), `find('[role=tabpanel]', 'AGENT-FIRST')`);
    const output = await app.time(`find('#card-AGENT-LONG').click()`, `find('[role=tabpanel]', 'Opening words')`);
    await sleep(500);
    const diff = await openDiff(app, 'DIFF', 50);
    const history = await app.time(`find('nav button', 'History').click()`, `find('.history-list li')`);
    await sleep(1000);
    const search = await app.time(
      `type('#search', 'needle')`,
      `document.querySelectorAll('.history-list li').length === 1`,
    );
    await app.kill();
    return { output, diff, history, search };
  });
  const measures = {
    output: 'Opening a 1 MB output',
    diff: 'Opening a 5,000-line diff',
    history: 'Opening 100,000 history events',
    search: 'Finding the oldest of them',
  };
  for (const [name, measure] of Object.entries(measures))
    report(measure, { ours: rounds.map((round) => round[name]), target: TARGETS.atMost(200) });
}

/** The two take turns in one app, after a third has loaded the viewer. */
async function manyFiles(box) {
  const counts = { WARM: 5, FEW: 20, MANY: size(2000, 40) };
  box.seed([
    waitingRow('TEXT'),
    ...Object.entries(counts).map(([id, files]) => gateWithDiff(box, id, diffOf(files, 30))),
  ]);
  const app = await open(box);
  async function fromText(id) {
    await app.time(select('TEXT'), `find('[role=tabpanel]', 'Work of TEXT')`);
    await sleep(200);
    return openDiff(app, id, counts[id].toLocaleString('en'));
  }
  await fromText('WARM');
  const rounds = await sample(11, async () => ({ base: await fromText('FEW'), ours: await fromText('MANY') }));
  reportPairs('Opening a diff of 2,000 files, against one of 20', rounds, TARGETS.ratio(1.5));
  await app.pageStall();
  // As with a wheel, and then as with the scroll bar.
  for (const screens of [0.3, 15]) await app.inPage(`scrollThrough('.diff-files', ${size(100, 5)}, ${screens})`);
  report('Scrolling it: the longest task', { ours: [await app.pageStall()], target: TARGETS.atMost(50) });
  await app.kill();
}

async function oddOutputs(box) {
  const kinds = Object.entries(ODD_TEXTS).slice(0, size(Infinity, 2));
  const rows = range(kinds.length).map((at) => waitingRow(`ODD-${at}`));
  box.seed([waitingRow('TEXT'), ...rows], ({ agent_id }) => {
    const [, make] = kinds[agent_id.slice('ODD-'.length)] ?? [];
    return stageText(`Work of ${agent_id}.\n\n${make?.(size(MB, 20_000)) ?? ''}`);
  });
  const app = await open(box);
  await sleep(size(2000, 0));
  const stalls = [];
  for (const [at, [kind]] of kinds.entries()) {
    await app.pageStall();
    await app.time(select(`ODD-${at}`), `find('[role=tabpanel]', 'Work of ODD-${at}.')`);
    await sleep(size(500, 0));
    await app.inPage(`scrollThrough('#output', ${size(20, 2)}, 1)`);
    stalls.push({ kind, ms: await app.pageStall() });
  }
  await app.kill();
  const { kind, ms } = stalls.toSorted((a, b) => b.ms - a.ms)[0];
  report(`The window's longest stall over ${kinds.length} odd outputs of 1 MB (${kind})`, {
    ours: [ms],
    target: TARGETS.atMost(100),
  });
}

/** From a gate's arrival, through reading it and its copy for history, to the decision. */
async function mainProcess(box) {
  box.seed([waitingRow('FIRST')]);
  const app = await open(box);
  for (const [name, chars] of size(
    [
      ['100 KB', MB / 10],
      ['1 MB', MB],
      ['15 MB', 14.5 * MB],
    ],
    [['100 KB', MB / 10]],
  )) {
    const ours = await sample(3, async (at) => {
      const id = `LARGE-${Math.round(chars)}-${at}`;
      await box.start(id);
      await app.mainStall();
      const gate = await box.gate(id, `Work of ${id}.\n\n${markdown(chars)}`);
      await app.inPage(`painted(() => find('#card-${id}.needs-you'))`);
      await app.time(select(id), `find('[role=tabpanel]', 'Work of ${id}.')`);
      await sleep(500 + chars / 7000);
      await app.press(id, 'Proceed');
      await gate.done;
      const stall = await app.mainStall();
      await box.verb(['fail', id, 'ToolError: timed']);
      await app.press(id, 'Dismiss');
      return stall;
    });
    report(`Longest hold on the main process by an output of ${name}`, { ours, target: TARGETS.atMost(FRAME_MS) });
  }
  await app.kill();
}

export async function large(newBox) {
  for (const measure of [firstScreens, manyFiles, oddOutputs, mainProcess]) await measure(newBox());
}
