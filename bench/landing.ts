// From a worktree to a gate to Merge, in a large repository, against what plain git takes in a clone of it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { gate } from '../agent/operations/gate';
import { readAssignment } from '../state/assignments';
import { readRecord } from '../state/records';
import { actAs, launchByHand } from '../testing/by-hand';
import { gitIn, oneGate, writeFiles, writeHook } from '../testing/mission';
import { work } from '../testing/model';
import { now, range, sleep, until } from '../testing/sandbox';
import { size } from '../testing/size';
import { enterSandbox, supervise } from '../testing/supervised';
import { open } from './driver';
import { FRAME_MS, report, reportPairs, sample, TARGETS, timed } from './report';
import { aChange, CHANGE, IN_ALL, makeLargeRepository, plainGit } from './repository';

const ROUNDS = 7;
/** For what writes every file. */
const FEW_ROUNDS = 3;

const stagesOf = (count) => range(count).map((at) => ({ label: `Part ${at + 1}`, gate: true }));

/** A mission of one agent, up to that agent's start. */
async function launch(box, app, id, stages) {
  const mission = await launchByHand(box, app, [oneGate(id, { stages })], { name: id });
  return Object.assign(await mission.agent(id), { id });
}

/** Returns the last round's agent. */
async function timeWorktrees(box, app, plain) {
  const rounds = await sample(FEW_ROUNDS, async (at) => {
    let agent;
    const base = await plain.addWorktree(`plain-${at}`);
    const ours = await timed(async () => (agent = await launch(box, app, `TIMED-${at}`, stagesOf(2 * FEW_ROUNDS))));
    return { ours, base, agent };
  });
  reportPairs(`Launch to worktree ready, ${IN_ALL}, against \`git worktree add\``, rounds, TARGETS.ratio(1.2));
  return rounds.at(-1).agent;
}

async function timeMerges(box, app, plain, agent) {
  const { missionId } = readAssignment(agent.context.folder, agent.id);
  async function round() {
    const files = aChange('Merged');
    await plain.stageAndDiff(files);
    const base = await plain.merge();
    await agent.decided(files);
    const { branch, commits } = await app.preview({ missionId });
    const order = { missionId, as: 'merge', without: [], squash: false, title: '', branch, commits };
    const ours = await timed(() => app.land(order));
    assert.equal(gitIn(box)('rev-parse', 'HEAD^{tree}'), plain.tree(), 'the app and git landed different files');
    return { ours, base };
  }
  reportPairs(`Merge, ${CHANGE}, against git`, await sample(FEW_ROUNDS, round), TARGETS.none);
  writeHook(box, 'pre-commit', 'true');
  plain.addHook();
  reportPairs('The same with a commit hook', await sample(FEW_ROUNDS, round), TARGETS.none);
}

/** Has the agent's card in the pane while `arrive` opens a gate, and then answers with the button `label`. */
async function throughGate(app, agent, label, arrive) {
  const { id } = agent;
  await app.inPage(`painted(() => find('#card-${id}')).then(() => find('#card-${id}').click())`);
  await sleep(size(500, 0));
  await app.mainStall();
  const timings = await arrive(async () => {
    await gate(agent.context, work(id, 'Done'));
    return readRecord(agent.context.folder, id).gate.openedAt;
  });
  await app.inPage(`painted(() => find('#card-${id}.needs-you')).then(() => type('#note', 'Seen.'))`);
  await app.press(id, label);
  await agent.hear(AbortSignal.timeout(60_000));
  return { ...timings, stall: await app.mainStall() };
}

const timeGates = (box, app, plain, agent, dir, label) =>
  sample(ROUNDS, (at) =>
    throughGate(app, agent, label, async (callGate) => {
      const heading = `${label} ${agent.id} ${at}.`;
      const files = aChange(heading);
      const base = await plain.stageAndDiff(files);
      writeFiles(box, dir, files);
      const painted = app.inPage(`painted(() => find('.diff-file .added', '${heading}'))`);
      const calledAt = now();
      const snapshot = (await callGate()) - calledAt;
      return { ours: (await painted) - calledAt, base, snapshot };
    }),
  );

const timeChecks = (app, agent, stamp) =>
  sample(ROUNDS, () =>
    throughGate(app, agent, 'Send back', async (callGate) => {
      fs.rmSync(stamp, { force: true });
      const openedAt = await callGate();
      return { check: (await until(() => Number(fs.readFileSync(stamp, 'utf8')), 60_000)) - openedAt };
    }),
  );

async function throughWindow(box, plain, agent, stamp) {
  const sharer = Object.assign(actAs(box, 'SHARING'), { id: 'SHARING' });
  await sleep(size(1000, 0));
  for (const settle of [plain.settle, () => agent.git('status'), () => gitIn(box)('status')]) settle();
  await sharer.start({ task: 'Be timed', total_stages: 2 });
  const app = await open(box);
  const gates = {
    'in a worktree': await timeGates(box, app, plain, agent, agent.dir, 'Send back'),
    'after an approved gate': await timeGates(box, app, plain, agent, agent.dir, 'Proceed'),
    'in your checkout': await timeGates(box, app, plain, sharer, box.work, 'Send back'),
  };
  const checked = await timeChecks(app, agent, stamp);
  await app.kill();

  for (const [where, rounds] of Object.entries(gates)) {
    const against = 'against `git add` and `diff`';
    reportPairs(`Gate call to diff painted, ${where}, ${CHANGE}, ${against}`, rounds, TARGETS.ratio(1.5));
    const snapshots = rounds.map(({ snapshot, base }) => ({ ours: snapshot, base }));
    reportPairs('Of that, the snapshot and its diff', snapshots, TARGETS.none);
  }
  report("Snapshot to a check's command running", {
    ours: checked.map(({ check }) => check),
    target: TARGETS.atMost(50),
  });
  report('Longest hold on the main process in a gate with a check', {
    ours: checked.map(({ stall }) => stall),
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
    const stages = [...stagesOf(size(ROUNDS, 1)), { label: 'Checked', run: [`date +%s%3N > '${stamp}'`] }];
    const app = await supervise(box);
    let agent;
    try {
      await timeMerges(box, app, plain, await timeWorktrees(box, app, plain));
      agent = await launch(box, app, 'GATED', stages);
    } finally {
      await app.quit();
    }
    await throughWindow(box, plain, agent, stamp);
  } finally {
    leave();
  }
}
