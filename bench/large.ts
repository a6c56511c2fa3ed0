// The first screen of something large. Each sample is a fresh start, so it includes loading the view's code.
import { encode } from '../shared/format';
import { freshRecord, openGate } from '../shared/record-steps';
import { RECORD_FORMAT } from '../shared/records';
import { row, sleep, stageText, waitingRow } from '../testing/sandbox';
import { open } from './driver';
import { diffOf, markdown, seedHistory } from './inputs';
import { report, sample, TARGETS } from './report';

const GATE = {
  id: 'gate',
  label: 'Coding',
  nextLabel: null,
  openedAt: Date.now(),
  waiter: null,
  snapshot: { tree: 'c'.repeat(40), leftOut: [], dropped: [], source: null },
  codeProblem: null,
};

export async function large(newBox) {
  const box = newBox();
  seedHistory(box, 100_000);
  const rounds = await sample(7, async () => {
    const record = openGate(freshRecord('run', row('AGENT-DIFF'), 0), GATE);
    box.seed([waitingRow('AGENT-FIRST'), waitingRow('AGENT-LONG'), record.row]);
    box.write('private/agents/agent-diff.json', encode(RECORD_FORMAT, record));
    box.write('outputs/agent-diff-stage-1.diff', diffOf(5000));
    box.write('outputs/agent-long-stage-1.md', stageText(`Opening words.\n\n${markdown(1024 * 1024)}`));
    const app = await open(box);
    const output = await app.time(`find('#card-AGENT-LONG').click()`, `find('[role=tabpanel]', 'Opening words')`);
    await sleep(500);
    const diff =
      (await app.time(`find('#card-AGENT-DIFF').click()`, `find('[role=tab]', 'Code')`)) +
      (await app.time(`find('[role=tab]', 'Code').click()`, `find('.diff-file .added')`));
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
