// The loop, on a real folder and a clock that the test moves.
import fs from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { scratchOf } from '../state/commit';
import { watchFolders } from '../state/watch';
import { manualClock } from '../testing/clock';
import { test as base } from '../testing/each-sandbox';
import { startMcp } from '../testing/mcp';
import { makeRepository, oneGate } from '../testing/mission';
import { aos, startModel, tool, work } from '../testing/model';
import { CLAUDE, row, stageText, until, waitingRow } from '../testing/sandbox';
import { supervise } from '../testing/supervised';
import { systemClock } from './clock';

const test = base.extend({
  /** Starts a supervisor. `tick` delivers the file events, and lets time pass. */
  open: async ({ box }, provide) => {
    const apps = [];
    await provide(async (options = {}) => {
      const clock = manualClock(Date.now());
      const changes = [];
      const app = await supervise(box, {
        clock,
        watch: () => () => {},
        onChange: (change) => changes.push(change),
        ...options,
      });
      app.changes = changes;
      app.tick = async (ms = 0) => {
        clock.time += ms;
        await app.checkUp();
        await clock.settle();
      };
      apps.push(app);
      return app;
    });
    for (const app of apps) await app.quit();
  },
});

test('only the cards that changed are announced, and all that is offered is plain data', async ({ box, open }) => {
  box.seed([waitingRow('AGENT-01'), row('AGENT-02')]);
  const app = await open();
  const { revision } = app.card('AGENT-01');
  app.changes.length = 0;
  box.write('agents.json', [waitingRow('AGENT-01'), row('AGENT-02', { stage: 2 })]);
  await app.tick();
  expect(app.changes.flatMap(({ cards }) => cards.map(({ id }) => id))).toEqual(['AGENT-02']);
  box.write('outputs/agent-01-stage-1.md', stageText('Other work'));
  await app.tick();
  expect(app.card('AGENT-01').revision).not.toBe(revision);
  const offered = [app.supervisor.snapshot, app.changes, app.readPane({ agentId: 'AGENT-01' })];
  expect(JSON.parse(JSON.stringify(offered))).toEqual(offered);
});

test('a command is judged by the folder, not by the card that was last drawn', async ({ box, open }) => {
  await box.start('AGENT-01');
  const app = await open();
  expect(app.card('AGENT-01').canDismiss).toBe(true);
  const server = await startMcp(box);
  await server.call('stage', work('AGENT-01', 'Taken up by a session'));
  await expect(app.dismiss({ agentId: 'AGENT-01', gateId: null })).rejects.toThrow('still running');
});

test('an agent goes quiet with time, unless it waits for other work', async ({ box, open }) => {
  box.seed([row('AGENT-01'), row('AGENT-02', { stage_label: 'Waiting for AGENT-01 stage 2 output' })]);
  await box.verb(['start', 'AGENT-03', '--task', 'Work', '--stages', '1', '--label', 'Waiting for the compiler']);
  const app = await open();
  await app.tick(5 * 60_000);
  expect(app.supervisor.cards.map(({ state }) => state)).toEqual(['quiet', 'waiting', 'quiet']);
});

test('the gate limit fails a gate when its time is up, and not before', async ({ box, open }) => {
  await box.start('AGENT-01');
  const gate = await box.gate('AGENT-01');
  const app = await open({ settings: { gateLimitMinutes: 10 } });
  await app.tick(9 * 60_000);
  expect(app.card('AGENT-01').gate.sent).toBeNull();
  await app.tick(60_000);
  expect((await gate.done).json).toMatchObject({ action: 'stop', status: 'error' });
  await app.tick();
  expect(app.card('AGENT-01').errorCode).toBe('ApprovalTimeout');
});

test('an emptied agents.json clears the cards only once it has lasted', async ({ box, open }) => {
  box.seed([row('AGENT-01')]);
  const app = await open();
  box.write('agents.json', []);
  await app.tick();
  await app.tick(900);
  expect(app.supervisor.cards).toHaveLength(1);
  await app.tick(100);
  expect(app.supervisor.cards).toEqual([]);
});

test('a decision that waited for the queue is not sent once its output has changed', async ({ box, folder, open }) => {
  box.seed([waitingRow('AGENT-01')]);
  const app = await open({ watch: watchFolders, clock: systemClock });
  const lock = `${scratchOf(folder, folder.queue)}.lock`;
  fs.mkdirSync(lock, { recursive: true });
  await app.decide('AGENT-01');
  await until(() => app.card('AGENT-01').gate.sent);
  box.seed([waitingRow('AGENT-01', { updated_at: '2027-01-02T11:00:00Z' })], () => stageText('Other work'));
  fs.rmdirSync(lock);
  await until(() => app.card('AGENT-01').state === 'needs-you');
  await app.quit();
  expect(box.queue()).toEqual([]);
});

test('a whole mission runs with no Electron: workers, gates, a redo, a dependent, Merge and Archive', async ({
  box,
  app,
}) => {
  const model = await startModel();
  onTestFinished(model.close);
  box.env.ANTHROPIC_API_KEY = 'scripted';
  Object.assign(process.env, { ANTHROPIC_BASE_URL: model.url, AGENTICOS_CLAUDE_PATH: CLAUDE });
  const git = makeRepository(box);
  const write = (file_path, content) => tool('Write', { file_path, content });
  model.script('You are API,', [
    aos('start', { agent_id: 'API' }),
    write('api.js', 'first\n'),
    aos('gate', work('API', 'First')),
    write('api.js', 'second\n'),
    aos('gate', work('API', 'Second')),
  ]);
  model.script('You are DOCS,', [
    aos('start', { agent_id: 'DOCS' }),
    tool('Bash', { command: 'cp api.js docs.md' }),
    aos('gate', work('DOCS', 'Docs')),
  ]);
  const agents = [oneGate('API'), oneGate('DOCS', { after: ['API'] })];
  await app.launchMission({
    mission: { name: 'Headless', workspace: box.work, worktree: true, permission_mode: 'acceptEdits', agents },
    backend: 'api',
  });
  await app.decide('API', 'send-back');
  await until(() => app.card('API').gate.gist.includes('Second'));
  await app.decide('API');
  await app.decide('DOCS');
  await until(() => app.member('DOCS').state === 'done');
  await app.merge();
  expect([git('show', 'main:docs.md'), git('log', '--format=%s')]).toEqual([
    'second',
    'Task of DOCS\nTask of API\nStart',
  ]);
  expect(await app.archive()).not.toContain('was kept');
  await until(() => !app.supervisor.cards.length);
});
