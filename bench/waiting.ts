// A mission whose operator is away, and what its agents cost meanwhile.
import fs from 'node:fs';
import path from 'node:path';
import { oneGate } from '../testing/mission';
import { aos, say, work } from '../testing/model';
import { CLAUDE, now, range, sleep, until } from '../testing/sandbox';
import { size } from '../testing/size';
import { open } from './driver';
import { megabytesIn } from './footprint';
import { markdown, team } from './inputs';
import { report, TARGETS } from './report';

const PARALLEL = 2;
const STAGE_MS = 1000;
const PATIENCE_MS = 120_000;
/** Half of the agents are woken one at a time, and the rest together. */
const AGENTS = size(12, 4);

/** When the model is first told `words`, from now on. */
async function heard(model, words) {
  const from = model.requests.length;
  const { at } = await until(() => model.requests.slice(from).find(({ raw }) => raw.includes(words)), PATIENCE_MS);
  return now() - (performance.now() - at);
}

async function bareResume(box, model, at) {
  model.script(`BARE-${at}.`, [say(markdown(5000))]);
  const { json } = await box.spawn(CLAUDE, ['-p', `BARE-${at}.`, '--output-format', 'json']).done;
  const [told, from] = [heard(model, 'Go on, bare'), now()];
  await box.spawn(CLAUDE, ['-p', 'Go on, bare', '--resume', json.session_id]).done;
  return (await told) - from;
}

export async function waiting(newBox, model) {
  const [box, plain] = [newBox({ claude: true }), newBox({ claude: true })];
  const ids = range(AGENTS).map((at) => `SLOW-${at}`);
  const working = { now: 0, most: 0 };
  const stage = (id) => async () => {
    working.most = Math.max(working.most, ++working.now);
    await sleep(STAGE_MS);
    working.now--;
    return aos('gate', work(id, markdown(5000)));
  };
  for (const id of ids)
    model.script(`You are ${id},`, [aos('start', { agent_id: id }), ...range(4).map(() => stage(id))]);
  const stages = [1, 2].map((at) => ({ label: `Stage ${at}`, gate: true }));
  const mission = {
    name: 'Slow',
    workspace: 'work',
    parallel: PARALLEL,
    agents: ids.map((id) => oneGate(id, { stages })),
  };
  const members = () =>
    JSON.parse(
      box.read(
        'private/missions',
        fs.readdirSync(box.file('private/missions')).find((name) => name.endsWith('.json')),
      ),
    ).members;
  const atGate = (at) => box.rows().filter((row) => ids.includes(row.agent_id) && row.stage === at && row.awaiting);

  box.seed(team(1));
  const app = await open(box);
  const before = megabytesIn(box, app);
  await box.cli(['mission', 'run', box.write(path.join(box.dir, 'mission.json'), mission), '--yes']).done;
  await until(() => atGate(1).length === AGENTS, PATIENCE_MS).catch(() => {});
  const arrived = atGate(1).length;
  const each = () => [(megabytesIn(box, app) - before) / arrived];
  const awake = each();
  box.settings({ restMinutes: 0 });
  await until(() => members().every(({ state }) => state === 'resting'), PATIENCE_MS);
  await sleep(size(3000, 0));
  const resting = each();

  const press = async (id) => (await app.inPage(`scrollToCard('${id}')`), app.press(id, 'Proceed'));
  const [ours, base] = [[], []];
  for (const id of ids.slice(0, AGENTS / 2)) {
    base.push(await bareResume(plain, model, base.length));
    const told = heard(model, 'Approved. Work on stage 2');
    const clickedAt = await press(id);
    ours.push((await told) - clickedAt);
    await until(
      () => atGate(2).length === ours.length && members().every(({ state }) => state === 'resting'),
      PATIENCE_MS,
    );
    await app.inPage(`find('.card-list').scrollTo(0, 0)`);
  }
  for (const id of ids.slice(AGENTS / 2)) await press(id);
  await until(() => atGate(2).length === AGENTS, PATIENCE_MS);
  await app.kill();

  const count = (measure, value, most) => report(measure, { ours: [value], unit: '', target: TARGETS.atMost(most) });
  count(
    `Of ${AGENTS} agents with \`parallel: ${PARALLEL}\` and no operator, those that reach no gate`,
    AGENTS - arrived,
    0,
  );
  count('The most of them at work at once', working.most, PARALLEL);
  report('Memory for each resting agent, against one that is awake', {
    ours: resting,
    base: awake,
    unit: 'MB',
    target: TARGETS.atMost(15),
  });
  report('Click to the model hearing of it, resting, against a bare resume', {
    ours,
    base,
    target: TARGETS.ratio(1.3),
  });
}
