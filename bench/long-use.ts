// What months of use must not slow down.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { launchByHand } from '../testing/by-hand';
import { makeRepository, oneGate } from '../testing/mission';
import { size } from '../testing/size';
import { enterSandbox, supervise } from '../testing/supervised';
import { seedHistory } from './inputs';
import { report, sample, TARGETS, timed } from './report';

const ID = 'TIMED';

/** Takes a mission through its gate, and times Archive. With no worktree, git's time hides nothing. */
async function timeArchive(box) {
  const leave = enterSandbox(box);
  const app = await supervise(box);
  try {
    const agent = await (await launchByHand(box, app, [oneGate(ID)], { worktree: false })).agent(ID);
    await agent.decided({});
    const ms = await timed(app.archive);
    const [newest] = app.supervisor.snapshot.missions;
    const archives = fs.readdirSync(box.file('archive'));
    assert.ok(!newest && archives.every((name) => box.read('archive', name, 'decisions.md').includes(`Work of ${ID}`)));
    return ms;
  } finally {
    await app.quit().finally(leave);
  }
}

export async function longUse(newBox) {
  const [fresh, used] = [newBox(), newBox()];
  for (const box of [fresh, used]) makeRepository(box);
  seedHistory(used, size(300_000, 300));
  const rounds = await sample(15, async () => [await timeArchive(fresh), await timeArchive(used)]);
  report('Archive with 300,000 earlier events, against none', {
    ours: rounds.map(([, ms]) => ms),
    base: rounds.map(([ms]) => ms),
    target: TARGETS.ratio(1.2),
  });
}
