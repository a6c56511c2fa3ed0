// Each way that a real worker can stop, with the real supervisor and no window.
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { oneGate } from '../../testing/mission';
import { aos, held, tool, work } from '../../testing/model';
import { CLAUDE, sleep } from '../../testing/sandbox';
import { as, soon, start, test } from '../../testing/workers';

const KEY_IN_SETTINGS = { env: { ANTHROPIC_API_KEY: 'sk-from-settings' } };

test('a 401 at launch gives a card with the cause', async ({ scene: { model, app, launch, told } }) => {
  model.script(as('A'), [{ status: 401 }]);
  await launch(['A'], 'api');
  await soon(() => app.card('A').canContinue);
  expect(app.card('A').error).toMatch(/its key or login was refused \(401\)/);
  expect(told()).toEqual(['A hit an error']);
});

test('retries are shown; a limit pauses the mission, and one click resumes it', async ({ scene }) => {
  const { model, app, launch, told } = scene;
  const retry = held();
  const replies = [{ status: 429 }, retry.reply()];
  model.script(as('A'), [start('A'), () => replies.shift() ?? { status: 429 }]);
  await launch(['A', 'B']);
  await soon(() => app.card('A').warnings.includes('The model answered 429. Trying again, 1 of 3.'));
  retry.release({ status: 429 });
  await soon(() => app.mission().state === 'paused' && app.card('A').worker === 'awaited');
  expect(app.card('A')).toMatchObject({ state: 'needs-you', need: { cause: 'limit' } });
  expect([app.member('B').state, model.requestsOf(as('B')), told()]).toEqual(['queued', [], ['A reached a limit']]);

  model.script(as('A'), [start('A'), aos('gate', work('A', 'After the limit'))]);
  await app.resumeMission({ missionId: app.card('A').missionId });
  await soon(() => app.card('A').gate);
  expect(told()).toEqual(['A reached a limit', 'A needs you']);
});

test('a finished worker with a server in the background gives up its place', async ({ scene }) => {
  const { model, app, launch } = scene;
  const server = tool('Bash', { command: 'sleep 600', run_in_background: true });
  model.script(as('A'), [start('A'), server, aos('gate', work('A', 'It runs'))]);
  model.script(as('B'), [start('B'), held().reply]);
  await launch(['A', 'B'], 'claude', { allow: ['Bash'] });
  await app.decide('A');
  await soon(() => app.card('B').state === 'working');
  expect(app.card('A').state).toBe('done');
});

test('a paused agent is handed only to the terminal that the operator chose', async ({ scene }) => {
  const { box, model, app, launch } = scene;
  model.script(as('A'), [start('A'), held().reply]);
  await launch(['A']);
  await soon(() => app.card('A').state === 'working');
  await app.pauseMission({ missionId: app.mission().id });
  expect((await box.verb(['start', 'A'])).error).toMatch(/belongs to the mission "Team".*the id A-2/);
  await app.takeBrief({ agentId: 'A' });
  await soon(() => app.member('A').state === 'manual');
  expect((await box.verb(['start', 'A'], { cwd: box.tmp })).error).toContain('another project');
  expect((await box.verb(['start', 'A'])).message).toContain('Resumed');
});

test('a worker whose hooks would not run is stopped before it can edit', async ({ scene }) => {
  const { box, model, app, launch, setEnv } = scene;
  const flags = `['--managed-settings', '{"allowManagedHooksOnly":true}', ...process.argv.slice(2)]`;
  const script = `require('child_process').spawnSync(${JSON.stringify(CLAUDE)}, ${flags}, { stdio: 'inherit' })`;
  const managed = box.write(path.join(box.tmp, 'claude.cjs'), script);
  setEnv({ AGENTICOS_CLAUDE_PATH: managed });
  model.script(as('A'), [tool('Write', { file_path: 'not-mine.md', content: 'x' })]);
  await launch(['A'], 'api', { permission_mode: 'acceptEdits' });
  await soon(() => app.card('A').error.includes('its gates could not be enforced'));
  expect([fs.readdirSync(box.work), model.requests]).toEqual([[], []]);
});

test.for([
  ['api', null, 'sk-ours'],
  ['claude', 'key', 'sk-from-settings'],
])(
  "with a key in Claude Code's settings, a mission on %s names who pays",
  async ([backend, paidBy, key], { scene }) => {
    const { box, model, app, launch } = scene;
    box.write(path.join(box.env.CLAUDE_CONFIG_DIR, 'settings.json'), KEY_IN_SETTINGS);
    model.script(as('A'), [start('A'), held().reply]);
    await launch(['A'], backend);
    await soon(() => app.card('A').state === 'working');
    expect([app.mission().paidBy, model.requestsOf(as('A'))[0].headers['x-api-key']]).toEqual([paidBy, key]);
  },
);

test("a worker that the project's own key would pay for waits for consent", async ({ scene }) => {
  const { box, model, app, launch, told } = scene;
  box.write(path.join(box.work, '.claude/settings.json'), KEY_IN_SETTINGS);
  model.script(as('A'), [start('A'), held().reply]);
  await launch(['A', 'B']);
  await soon(() => app.card('A').worker === 'awaited');
  expect(app.card('A').need.text).toMatch(/would use the API key in .*, not your Claude Code login/);
  expect(app.mission()).toMatchObject({ state: 'paused', paidBy: 'key' });
  expect(told()).toEqual(['A would be paid by another account']);
  await app.resumeMission({ missionId: app.mission().id });
  await soon(() => app.card('A').state === 'working');
});

test("a limit in a finished worker's last turn is left for the next worker to report", async ({ scene }) => {
  const { model, app, launch } = scene;
  model.script(as('A'), [start('A'), aos('gate', work('A', 'Done')), { status: 429 }]);
  model.script(as('B'), [{ status: 429 }]);
  await launch(['A', 'B']);
  await app.decide('A');
  await soon(() => app.card('B').need.cause === 'limit');
});

test('a waiting worker leaves its place to others, and needs you if they come after it', async ({ scene }) => {
  const { model, app, launch } = scene;
  const waitFor = (other) => aos('wait', { agent_id: 'A', for: other });
  model.script(as('A'), [start('A'), waitFor('B'), waitFor('C')]);
  model.script(as('B'), [start('B'), aos('gate', work('B', 'Done'))]);
  await launch([], 'claude', { agents: [oneGate('A'), oneGate('B'), oneGate('C', { after: ['A'] })] });
  await app.decide('B');
  await soon(() => app.card('A').need.cause === 'waits-in-a-circle');
});

test('a worker whose server stays dead can do nothing', async ({ scene: { box, model, app, launch, setEnv } }) => {
  // Claude Code starts the server again, so from the kill on every new Node process must fail.
  const preload = box.write(path.join(box.tmp, 'preload.cjs'), '');
  setEnv({ NODE_OPTIONS: `${box.env.NODE_OPTIONS ?? ''} --require ${JSON.stringify(preload)}` });
  async function writeAfterKill() {
    box.write(preload, 'process.exit(1);');
    process.kill(JSON.parse(box.read('private/agents/agent-a.json')).owner.process.pid, 'SIGKILL');
    await sleep(300);
    return tool('Write', { file_path: 'unwatched.md', content: 'x' });
  }
  model.script(as('A'), [start('A'), writeAfterKill]);
  await launch(['A'], 'claude', { permission_mode: 'acceptEdits' });
  await soon(() => app.card('A').worker === 'resting');
  expect([model.resultsOf(as('A'))[1], fs.readdirSync(box.work)]).toEqual([expect.stringMatching(/hook/i), []]);
});
