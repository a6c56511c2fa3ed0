import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { DAY_MS } from '../../shared/storage';
import { png } from '../../testing/attachments';
import { actAs, launchByHand } from '../../testing/by-hand';
import { test as base } from '../../testing/each-sandbox';
import { makeRepository, oneGate } from '../../testing/mission';
import { sleep, stageText, until, waitingRow } from '../../testing/sandbox';
import { supervise } from '../../testing/supervised';
import { gate } from '../../agent/operations/gate';
import { work } from '../../testing/model';
import { systemClock } from '../clock';

const test = base.extend({
  /** Starts a supervisor. `later` moves its clock on, and lets it tidy up. */
  open: async ({ box }, provide) => {
    const apps = [];
    await provide(async () => {
      let ahead = 0;
      const app = await supervise(box, { clock: { ...systemClock, now: () => Date.now() + ahead } });
      app.later = async (ms) => {
        await app.checkUp();
        ahead += ms;
        await app.checkUp();
        await sleep(400);
      };
      apps.push(app);
      return app;
    });
    await apps.at(-1).quit();
  },
});

const TASK = { task: 'Work', total_stages: 1 };
const leftOf = (box) =>
  fs.readdirSync(box.file('private'), { recursive: true }).filter((name) => name.includes('agent-a'));

test('a dismissed agent is cleared, and its old row brings back no card and no stage', async ({ box, open }) => {
  let app = await open();
  const agent = actAs(box, 'A');
  await agent.start({ ...TASK, total_stages: 2 });
  let stale;
  for (let stage = 1; stage <= 2; stage++) {
    await gate(agent.context, work('A', `Part ${stage}`));
    stale = box.read('agents.json');
    await app.checkUp();
    await app.decide('A');
    await agent.hear();
  }
  await app.checkUp();
  await app.dismiss({ agentId: 'A', gateId: null });
  await app.later(120_000);
  await until(() => !box.read('private/supervisor.json').includes('"A"'));
  expect(leftOf(box)).toEqual([path.join('dismissed', 'agent-a.json')]);
  expect(app.searchHistory({ query: '', cursor: null, deep: false }).entries.map(({ outcome }) => outcome)).toEqual([
    'received',
    'received',
  ]);

  await app.quit();
  box.write('agents.json', stale);
  app = await open();
  await app.later(40 * DAY_MS);
  expect(app.supervisor.cards).toEqual([]);
  expect(await agent.start({ ...TASK, total_stages: 2 })).toMatchObject({ stage: 1 });
  await gate(agent.context, work('A', 'Part 1'));
  await app.later(120_000);
  expect(app.card('A').gate.answers).toContain('proceed');
});

test('an agent that was dismissed at its gate stays stopped for a day, and is forgotten after a month', async ({
  box,
  open,
}) => {
  const app = await open();
  const agent = actAs(box, 'A');
  await agent.start(TASK);
  await gate(agent.context, work('A', 'Part'));
  await app.checkUp();
  await app.dismiss(app.gateOf('A'));
  await app.later(120_000);
  const file = box.file('private/agents/agent-a.json');
  const record = JSON.parse(fs.readFileSync(file, 'utf8'));
  expect(record.stopped).toBe(true);
  await app.later(2 * DAY_MS);
  expect(fs.existsSync(file), 'its process lives').toBe(true);
  box.write(file, JSON.stringify({ ...record, owner: { ...record.owner, ended: true } }));
  await app.later(120_000);
  await until(() => !fs.existsSync(file));
  await app.later(31 * DAY_MS);
  expect(leftOf(box)).toEqual([]);
});

test("a mission's dismissed agent keeps its approved work, and is cleared after Archive", async ({ box, open }) => {
  const git = makeRepository(box);
  const app = await open();
  const agent = await (await launchByHand(box, app, [oneGate('A')])).agent('A');
  await agent.decided({ 'new.txt': 'Approved\n' });
  await app.dismiss({ agentId: 'A', gateId: null });
  await app.later(40 * DAY_MS);
  expect(await app.freeSpace({ kind: 'history', days: 1 })).toMatch(/^Nothing/);
  await app.merge();
  expect(git('show', 'HEAD:new.txt')).toBe('Approved');
  await app.archive();
  await app.later(120_000);
  await until(() => !leftOf(box).some((name) => /^(decisions|agents|activity|locks)/.test(name)));
  expect(await app.freeSpace({ kind: 'history', days: 1 })).toMatch(/^Removed/);
});

test('attachments go only when asked, and never from an open gate', async ({ box, open }) => {
  box.write('outputs/A.png', png());
  box.write('outputs/B.png', png('red'));
  box.seed([waitingRow('A'), waitingRow('B')], ({ agent_id }) => stageText(`![](${agent_id}.png)`));
  const app = await open();
  const [a, b] = ['A', 'B'].map((agentId) => app.readPane({ agentId }).work.files.attached[0]);
  await app.dismiss(app.gateOf('A'));
  expect(await app.freeSpace({ kind: 'attachments', days: 1 })).toMatch(/^Nothing/);
  await app.later(400 * DAY_MS);
  expect((await app.readStorage()).attachments).toBe(a.bytes + b.bytes);
  expect(await app.freeSpace({ kind: 'attachments', days: 30 })).toMatch(/^Removed 1 file/);
  expect(() => app.attachmentFile(a)).toThrow('A.png is no longer stored');
  expect(fs.readFileSync(app.attachmentFile(b))).toEqual(png('red'));

  fs.truncateSync(app.attachmentFile(b), 3 * 1024 ** 3);
  await app.later(2 * DAY_MS);
  expect(app.supervisor.snapshot.problems.map(({ text }) => text).join()).toContain('Attachments take 3 GB');
});
