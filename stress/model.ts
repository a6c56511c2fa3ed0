// A model-based test of the promises: no gate opens without its own decision, no decision acts twice,
// and a waiting agent that the app has seen stays visible and can be released.
import * as fc from 'fast-check';
import assert from 'node:assert/strict';
import { checkClaim } from '../agent/operations/claims';
import { timestamp } from '../shared/text';
import { processRef } from '../state/processes';
import { readRecord } from '../state/records';
import { setHalt, shellIn, upsert } from './model-agents';
import { makeApp } from './model-operator';
import { makeWorld } from './model-world';

const IDS = ['AGENT-01', 'AGENT-02', 'AGENT-03', 'AGENT-04'];

const step = (self) => self.halted || (self.done ||= self.steps.next().done);
const isDecided = (world, self, as) =>
  world.granted.some(({ hash, action }) => hash === self.hash && action === (as ?? action));

/** Each event gets the world, the app, one agent and a small number. Those in APP_EVENTS need the app running. */
const WORLD_EVENTS = {
  agent: [30, (_world, _app, self, times) => Array.from({ length: 1 + times }, () => step(self))],
  everyAgent: [10, (world) => world.agents.forEach(step)],
  longAgent: [4, (_world, _app, self) => Array.from({ length: 12 }, () => step(self))],
  second: [6, ({ clock }) => (clock.time += 1000)],
  halfMinute: [2, ({ clock }) => (clock.time += 31_000)],
  start: [6, (_world, app) => app.start()],
  stop: [2, (_world, app) => app.stop()],
  endTurn: [
    2,
    (world, _app, self, choice) => setHalt(world, self, ['question', 'interrupted', 'limit', 'error'][choice]),
  ],
  prompt: [3, (world, _app, self) => self.halted && setHalt(world, self, null)],
  fromAnotherProject: [
    1,
    ({ folder }, _app, { id, connected }) => {
      const record = connected && readRecord(folder, id);
      const claim = (cwd) => () =>
        checkClaim({ folder, self: { ...shellIn(cwd), process: processRef(process.ppid) } }, id, record);
      if (!record) return;
      assert.throws(claim(folder.internal), /another project/);
      assert.doesNotThrow(claim(folder.outputs));
    },
  ],
  // A file agent cannot be made to notice a change that comes after the decision.
  editOutput: [
    2,
    (world, _app, self) =>
      self.polling &&
      !isDecided(world, self, self.connected ? 'redo' : undefined) &&
      !world.queue.length &&
      world.writeOutput(self, self.row.stage),
  ],
  // The queue goes by id alone. To tell a killed agent from its successor, the app must see the one, then the other.
  reuseId: [
    2,
    async (world, app, self, choice) => {
      const killed = app.running && self.polling && !self.connected && app.seen.get(self.id) === self.hash;
      if (!killed && (!self.done || app.owes(self.id))) return;
      const at = IDS.indexOf(self.id);
      world.abandoned.add(self.hash);
      world.clock.time += 2000;
      world.launch(at, self.id, self.connected, choice % 2 ? self.row.task : world.mintId());
      for (let steps = 0; steps < 2; steps++) step(world.agents[at]);
      if (killed) await app.observe().then(app.save);
    },
  ],
};

/** The app has taken a file agent's card or row away, so its waiting unseen is no fault. */
const excuse = (self) => self.connected || (self.excused = self.hash);

async function inTurn(items, action) {
  for (const item of items) await action(item);
}

const APP_EVENTS = {
  observe: [6, (_world, app) => app.observe()],
  deliver: [14, (_world, app) => app.observe().then(app.draw)],
  crashWhileSending: [1, (_world, app, { id }) => app.crashWhileSending(() => app.answer(id, 0))],
  quit: [1, (_world, app) => app.quit()],
  save: [2, (_world, app) => app.save()],
  click: [10, (_world, app, { id }, choice) => app.answer(id, choice === 3 ? 1 : 0)],
  clickAll: [5, (world, app) => inTurn(world.agents, ({ id }) => app.answer(id, 0))],
  doubleClick: [
    3,
    (_world, app, { id }, choice) =>
      app.answer(id, 0).then(() => (choice % 2 ? app.answer(id, 0) : app.ask(id, 'review'))),
  ],
  ask: [4, (_world, app, { id }, choice) => app.ask(id, choice ? 'review' : 'research')],
  finishJob: [6, (_world, app, { id }, choice) => app.finishJob(id, ['PASS', 'REVISE', 'REJECT', null][choice])],
  // Resend tells the operator to check first that the agent really is still waiting.
  resend: [2, (world, app, self) => self.polling && isDecided(world, self) && app.resend(self.id)],
  dismiss: [1, (_world, app, self) => !self.connected && (excuse(self), app.dismiss(self.id))],
  halt: [1, (_world, app, self) => self.connected && app.halt(self.id)],
  gateLimit: [
    1,
    (world, app) =>
      app.reachGateLimit().then(() => world.agents.filter(({ id }) => hasTimedOut(world, id)).forEach(excuse)),
  ],
  reset: [
    1,
    async (world, app) => {
      world.rows = [];
      world.agents.forEach(excuse);
      await app.observe();
      world.clock.time += 1000;
      await app.observe();
    },
  ],
};

const hasTimedOut = (world, id) => world.rows.some((row) => row.agent_id === id && row.status === 'error');

/** With the app up and an operator who answers all that is shown, every agent must finish. */
async function drain(world, app) {
  await app.start();
  for (const self of world.agents) if (self.halted) setHalt(world, self, null);
  for (let round = 0; round < 60 && world.agents.some(({ done }) => !done); round++) {
    world.clock.time += 16_000;
    for (const self of world.agents.filter(({ done }) => !done)) {
      // A row that the app never saw, or that the operator cleared, shows again at the agent's next write.
      if (self.polling && !self.connected && (self.excused === self.hash || app.seen.get(self.id) !== self.hash)) {
        world.rows = upsert(world.rows, (self.row = { ...self.row, updated_at: timestamp(world.clock.time) }));
      }
      await app.observe();
      app.draw();
      await app.answer(self.id, 0);
      if (self.polling) await app.resend(self.id);
      for (let steps = 0; steps < 12; steps++) step(self);
    }
  }
  assert.deepEqual(
    world.agents.filter(({ done }) => !done).map(({ id }) => id),
    [],
    'an agent could not be released',
  );
}

export async function play(kinds, schedule) {
  const world = makeWorld();
  const app = makeApp(world);
  try {
    kinds.forEach((connected, at) => world.launch(at, IDS[at], connected, 'A task'));
    await app.start();
    for (const [name, who, choice] of schedule) {
      const [, event] = WORLD_EVENTS[name] ?? (app.running ? APP_EVENTS[name] : []);
      await event?.(world, app, world.agents[who % kinds.length], choice);
      if (app.running) world.agents.forEach(app.checkVisible);
    }
    await drain(world, app);
  } finally {
    world.dispose();
  }
}

const names = Object.entries({ ...WORLD_EVENTS, ...APP_EVENTS }).flatMap(([name, [weight]]) =>
  Array(weight).fill(name),
);
const event = fc.noBias(fc.tuple(fc.constantFrom(...names), fc.nat(11), fc.nat(3)));
const kinds = fc.array(fc.constantFrom(false, false, true), { minLength: 2, maxLength: IDS.length });

/** With `only`, other failures are passed over. */
export function checkSchedules(numRuns, seed, { only = /./, ...options } = {}) {
  const holds = async (agents, schedule) => {
    try {
      await play(agents, schedule);
    } catch (error) {
      if (only.test(error.message)) throw error;
    }
  };
  return fc.assert(fc.property(kinds, fc.array(event, { maxLength: 200, size: 'max' }), holds), {
    numRuns,
    seed,
    ...options,
  });
}
