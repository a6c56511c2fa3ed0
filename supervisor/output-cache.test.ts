// A long output is searched for secrets a little at a time, and the pane does not read a gate's diff.
import fs from 'node:fs';
import { expect } from 'vitest';
import { launchByHand } from '../testing/by-hand';
import { manualClock } from '../testing/clock';
import { test } from '../testing/each-sandbox';
import { makeRepository, oneGate } from '../testing/mission';
import { stageText, until, waitingRow, WINDOWS } from '../testing/sandbox';
import { supervise } from '../testing/supervised';

const TOKEN = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');
const SEARCHING = 'The output is still being searched for secrets.';
const LONG = stageText(`${'Some words.\n'.repeat(30_000)}${TOKEN}`);

async function atLongGate(box) {
  box.seed([waitingRow('A')], () => LONG);
  const clock = manualClock(Date.now());
  const app = await supervise(box, { clock, watch: () => () => {} });
  const { hash } = app.card('A').gate;
  expect(app.card('A').warnings).toEqual([SEARCHING]);
  const keptFile = () => fs.readdirSync(box.file('private'), { recursive: true }).find((name) => name.includes(hash));
  return { app, clock, kept: () => JSON.parse(box.read('private', keptFile())).text };
}

const MASKED = LONG.replace(TOKEN, '[secret removed]');

test('a long output says that it is being searched, then what was found, and is kept masked', async ({ box }) => {
  const { app, clock, kept } = await atLongGate(box);
  await clock.settle();
  expect(app.card('A').warnings).toEqual(['Likely secret in the output (github).']);
  await app.checkUp();
  expect(kept() === MASKED).toBe(true);
  await app.quit();
});

test.for(['a decision', 'quitting'])('%s in mid-search still keeps a masked copy', async (what, { box }) => {
  const { app, kept } = await atLongGate(box);
  await (what === 'quitting' ? app.quit() : app.decide('A'));
  expect(kept() === MASKED).toBe(true);
  await app.quit();
});

test.skipIf(WINDOWS)("an output that changes beside its diff is not shown as the gate's", async ({ box, app }) => {
  makeRepository(box);
  await (await (await launchByHand(box, app, [oneGate('A')])).agent('A')).submit({ a: 'new\n' });
  const { hash } = await until(() => app.card('A').gate);
  expect(app.readPane({ agentId: 'A' })).toMatchObject({ hash, work: { hasCode: true } });
  box.write('outputs/agent-a-stage-1.md', stageText('Something else'));
  expect(app.readPane({ agentId: 'A' }).hash).not.toBe(hash);
});
