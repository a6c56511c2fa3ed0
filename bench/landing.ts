// From a worktree to a gate to Merge, in a large repository, against what plain git takes in a clone of it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { readRecord } from '../state/records';
import { actAs, launchByHand } from '../testing/by-hand';
import { gitIn, oneGate, writeFiles, writeHook } from '../testing/mission';
import { work } from '../testing/model';
import { now, range, sleep, until } from '../testing/sandbox';
import { size } from '../testing/size';
import { enterSandbox, supervise } from '../testing/supervised';
import { gate } from '../agent/operations/gate';
import { open } from './driver';
import { FRAME_MS, report, reportPairs, sample, TARGETS, timed } from './report';
import { aChange, CHANGE, IN_ALL, makeLargeRepository, plainGit } from './repository';

const ROUNDS = 7;
/** For what writes every file. */
const FEW_ROUNDS = 3;

const stagesOf = (count, fields = {}) => range(count).map((at) => ({ label: `Part ${at + 1}`, gate: true, ...fields }));

async function supervised(box, use) {
  const app = await supervise(box);
  return use(app).finally(app.quit);
}

/** Each round launches a mission of one agent. Returns the last of those. */
async function timeWorktrees(box, app, plain, stages) {
  let agent;
  const rounds = await sample(FEW_ROUNDS, async (at) => {
    const id = `TIMED-${at}`;
    const base = await plain.addWorktree(id);
    const ours = await timed(async () => {
      const mission = await launchByHand(box, app, [oneGate(id, { stages })], { name: id });
      agent = Object.assign(await mission.agent(id), { id });
    });
    return { ours, base };
  });
  reportPairs(`Launch to worktree ready, ${IN_ALL}, against \`git worktree add\``, rounds, TARGETS.ratio(1.2));
  return agent;
}

async function timeMerges(box, app, plain, agent) {
  const missionId = app.card(agent.id).missionId;
  async function round() {
    const files = aChange('Merged');
    await plain.stageAndDiff(files);
    const base = await plain.merge();
    await agent.submit(files);
    await app.checkUp();
    await app.decide(agent.id);
    await agent.hear();
    await app.checkUp();
    const { branch, commits } = await app.preview({ missionId });
    const order = { missionId, as: 'merge', without: [], squash: false, title: '', branch, commits };
    const ours = await timed(() => app.land(order));
    assert.equal(gitIn(box)('rev-parse', 'HEAD^{tree}'), plain.tree(), 'the app and git landed different files');
    return { ours, base };
  }
  // The first also lands the gates that came before.
  await round();
  reportPairs(`Merge, ${CHANGE}, against git`, await sample(FEW_ROUNDS, round), TARGETS.none);
  writeHook(box, 'pre-commit', 'true');
  plain.addHook();
  reportPairs('The same with a commit hook', await sample(FEW_ROUNDS, round), TARGETS.none);
}

/** From the agent's call until the window has painted the diff. `label` is the button that then answers. */
function timeGates(box, app, plain, agent, { dir, label, afterOpening = async () => ({}) }) {
  const { id, context } = agent;
  return sample(ROUNDS, async (at) => {
    const heading = `${label} ${id} ${at}.`;
    const files = aChange(heading);
    await app.inPage(`painted(() => find('#card-${id}')).then(() => find('#card-${id}').click())`);
    await sleep(200);
    const base = await plain.stageAndDiff(files);
    writeFiles(box, dir, files);
    await app.mainStall();
    const painted = app.inPage(`painted(() => find('.diff-file .added', '${heading}'))`);
    const calledAt = now();
    await gate(context, work(id, heading));
    const ours = (await painted) - calledAt;
    const more = await afterOpening(readRecord(context.folder, id).gate);
    await app.inPage(`painted(() => find('#card-${id}.needs-you'))`);
    await app.inPage(`type('#note', 'Seen.')`);
    await app.press(id, label);
    await agent.hear(AbortSignal.timeout(60_000));
    return { ours, base, stall: await app.mainStall(), ...more };
  });
}

async function throughWindow(box, plain, agent, stamp) {
  async function afterOpening({ openedAt }) {
    const startedAt = await until(() => Number(fs.readFileSync(stamp, 'utf8')), 60_000);
    fs.rmSync(stamp);
    return { check: startedAt - openedAt };
  }
  const sharer = Object.assign(actAs(box, 'SHARING'), { id: 'SHARING' });
  await sleep(size(1000, 0));
  for (const settle of [plain.settle, () => agent.git('status'), () => gitIn(box)('status')]) settle();
  await sharer.start({ task: 'Be timed', total_stages: 2 });
  const app = await open(box);
  const inWorktree = (label) => timeGates(box, app, plain, agent, { dir: agent.dir, label, afterOpening });
  const [first, later] = [await inWorktree('Send back'), await inWorktree('Proceed')];
  const shared = await timeGates(box, app, plain, sharer, { dir: box.work, label: 'Send back' });
  await app.kill();
  gitIn(box)('checkout', '.');

  const target = TARGETS.ratio(1.5);
  reportPairs(`Gate call to diff painted, ${CHANGE}, against \`git add\` and \`diff\``, first, target);
  reportPairs('The same after an approved gate', later, target);
  reportPairs('The same in your own checkout', shared, target);
  const checked = [...first, ...later];
  report("Snapshot to a check's command running", {
    ours: checked.map(({ check }) => check),
    target: TARGETS.atMost(50),
  });
  report('Longest hold on the main process in such a gate', {
    ours: [...checked, ...shared].map(({ stall }) => stall),
    target: TARGETS.atMost(FRAME_MS),
  });
}

export async function landing(newBox) {
  const box = newBox();
  const leave = enterSandbox(box);
  try {
    makeLargeRepository(box);
    const plain = plainGit(box);
    const stamp = path.join(box.tmp, 'check-began');
    const stages = [
      ...stagesOf(size(ROUNDS, 1), { run: [`date +%s%3N > '${stamp}'`] }),
      ...stagesOf(2 * FEW_ROUNDS + 1),
    ];
    const agent = await supervised(box, (app) => timeWorktrees(box, app, plain, stages));
    await throughWindow(box, plain, agent, stamp);
    await supervised(box, (app) => timeMerges(box, app, plain, agent));
  } finally {
    leave();
  }
}
