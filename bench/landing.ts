// A gate's snapshot and Merge, against what plain git takes for the same change in a clone of the same repository.
import assert from 'node:assert/strict';
import path from 'node:path';
import { codeChange } from '../agent/operations/code-change';
import { readAssignment } from '../state/assignments';
import { launchByHand } from '../testing/by-hand';
import { gitIn, makeRepository, oneGate, writeFiles, writeHook } from '../testing/mission';
import { range } from '../testing/sandbox';
import { size } from '../testing/size';
import { enterSandbox, supervise } from '../testing/supervised';
import { markdown } from './inputs';
import { report, sample, TARGETS, timed } from './report';

const ID = 'TIMED';
const ROUNDS = 9;
const CHANGED = 10;
const FILE_CHARS = 2000;
const STAGES = range(2 * ROUNDS).map((at) => ({ label: `Part ${at + 1}`, gate: true }));

const nameAt = (at) => `folder-${Math.floor(at / 100)}/${at}.md`;

function filesAt(places) {
  const text = markdown(50 * FILE_CHARS);
  const from = (at) => (at * 97) % (text.length - FILE_CHARS);
  return Object.fromEntries(places.map((at) => [nameAt(at), `${at}\n${text.slice(from(at), from(at) + FILE_CHARS)}`]));
}

/** The same work without the app: commit in a worktree and read the diff, then squash that into the checkout. */
function plainGit(box) {
  const [clone, worktree] = ['clone', 'clone-worktree'].map((name) => path.join(box.dir, name));
  const [inClone, inWorktree] = [gitIn(box, clone), gitIn(box, worktree)];
  gitIn(box)('clone', '-q', '-c', 'gc.auto=0', '.', clone);
  inClone('worktree', 'add', '-q', '--detach', worktree);
  return {
    async round(files) {
      writeFiles(box, worktree, files);
      const snapshot = await timed(() => {
        inWorktree('add', '-A');
        inWorktree('commit', '-q', '--no-verify', '-m', 'Work');
        inWorktree('diff', 'HEAD~', 'HEAD');
      });
      const commit = inWorktree('rev-parse', 'HEAD');
      const merge = await timed(() => {
        inClone('merge', '-q', '--squash', commit);
        inClone('commit', '-q', '-m', 'Work');
      });
      inWorktree('reset', '-q', '--soft', 'main');
      return { snapshot, merge, tree: inClone('rev-parse', 'HEAD^{tree}') };
    },
    addHook: () => writeHook({ ...box, work: clone }, 'pre-commit', 'true'),
  };
}

async function throughApp(box, app, agent, files) {
  const { folder } = agent.context;
  agent.write(files);
  const snapshot = await timed(() => codeChange(folder, ID, readAssignment(folder, ID)));
  // That has stored the new blobs, so the gate itself would not be a fair sample.
  await agent.decided({});
  const { branch, commits } = await app.preview();
  const order = { missionId: app.mission().id, as: 'merge', without: [], squash: false, title: '', branch, commits };
  const merge = await timed(() => app.land(order));
  return { snapshot, merge, tree: gitIn(box)('rev-parse', 'HEAD^{tree}') };
}

async function measure(box, count) {
  const git = makeRepository(box);
  // Thousands of loose objects would set off a collection in the middle of a sample.
  git('config', 'gc.auto', '0');
  writeFiles(box, box.work, filesAt(range(count)));
  git('add', '.');
  git('commit', '-q', '-m', 'Files');
  git('gc', '-q');
  const plain = plainGit(box);
  const app = await supervise(box);
  try {
    const agent = await (await launchByHand(box, app, [oneGate(ID, { stages: STAGES })])).agent(ID);
    async function round() {
      const files = filesAt(range(CHANGED).map((at) => (at * count) / CHANGED));
      const [base, ours] = [await plain.round(files), await throughApp(box, app, agent, files)];
      assert.equal(ours.tree, base.tree, 'the app and git landed different files');
      return { base, ours };
    }
    const usual = await sample(ROUNDS, round);
    writeHook(box, 'pre-commit', 'true');
    plain.addHook();
    return { usual, hooked: await sample(ROUNDS, round) };
  } finally {
    await app.quit();
  }
}

export async function landing(newBox) {
  for (const count of size([200, 20_000], [20])) {
    const box = newBox();
    const leave = enterSandbox(box);
    const { usual, hooked } = await measure(box, count).finally(leave);
    const compare = (name, rounds, step) =>
      report(`${name}, ${CHANGED} of ${count.toLocaleString('en')} files changed, against git`, {
        ours: rounds.map(({ ours }) => ours[step]),
        base: rounds.map(({ base }) => base[step]),
        target: TARGETS.none,
      });
    compare("A gate's snapshot and diff", usual, 'snapshot');
    compare('Merge', usual, 'merge');
    compare('Merge with a commit hook', hooked, 'merge');
  }
}
