// From the operator's click until the agent has its answer.
import { once } from 'node:events';
import { startMcp } from '../testing/mcp';
import { now, range, sleep, stageText } from '../testing/sandbox';
import { size } from '../testing/size';
import { launch } from './driver';
import { idAt, markdown } from './inputs';
import { report, sample, TARGETS } from './report';

const POLL_MS = 2000;
const POLLER_CLICKS = 15;
const CLICKS = 30;
const SOONER = { CLI: 60, MCP: 100 };

async function poller(box) {
  const stages = range(POLLER_CLICKS).map((at) => at + 1);
  const { child } = box.fileAgent({ id: 'POLLER', stages: POLLER_CLICKS, gates: stages });
  const app = launch(box, 'app');
  await app.firstCard;
  const samples = await sample(POLLER_CLICKS, async (at) => {
    await app.inPage(
      `painted(() => find('.needs-you', 'Stage ${at + 1}/') && find('article .primary:not([aria-disabled])'))`,
    );
    // Clicks are spread evenly over the poll's period.
    await sleep(((at + 0.5) / POLLER_CLICKS) * POLL_MS);
    const took = once(child.stdout, 'data').then(now);
    const clickedAt = await app.press('POLLER', 'Proceed');
    return (await took) - clickedAt;
  });
  await app.kill();
  return samples;
}

/** Each gives a function that opens a gate, and resolves to a promise of the time of its answer. */
const INTERFACES = {
  async CLI(box, ids) {
    for (const id of ids) await box.start(id, 99);
    return async (id) => ({ answered: once((await box.gate(id, markdown(5000))).child.stdout, 'data').then(now) });
  },
  async MCP(box, ids) {
    const { call } = await startMcp(box);
    for (const agent_id of ids) await call('start', { agent_id, task: 'Wait', total_stages: 99 });
    return (agent_id) => ({ answered: call('gate', { agent_id, output: stageText(markdown(5000)) }).then(now) });
  },
};

async function connected(box, waiting, connect) {
  const ids = range(waiting).map(idAt);
  const gate = await connect(box, ids);
  const gates = [];
  for (const id of ids) gates.push(await gate(id));
  const app = launch(box, 'app');
  await app.firstCard;
  await sleep(2000);
  const samples = await sample(CLICKS, async () => {
    // An agent's next gate goes to the end of the list, which may not be drawn.
    const at = ids.indexOf(await app.inPage(`find('article.needs-you').ariaLabel`));
    const clickedAt = await app.press(ids[at], 'Proceed');
    const elapsed = (await gates[at].answered) - clickedAt;
    await sleep(100);
    gates[at] = await gate(ids[at]);
    await sleep(300);
    return elapsed;
  });
  await app.kill();
  await box.dispose();
  return samples;
}

export async function resume(newBox) {
  const base = await poller(newBox());
  for (const [name, connect] of Object.entries(INTERFACES)) {
    for (const waiting of size([6, 100], [6])) {
      const ours = await connected(newBox(), waiting, connect);
      report(`Click to agent resumed, ${name}, ${waiting} waiting`, {
        ours,
        base,
        target: TARGETS.sooner(SOONER[name]),
      });
    }
  }
}
