// A property of landing, on real repositories: whatever agents and the user do, every line that reaches a branch was
// approved or is the user's own, and no approved line is lost. Each line that anyone writes is unique, so it can be traced.
import * as fc from 'fast-check';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import fs from 'node:fs';
import path from 'node:path';
import { isHeld } from '../shared/mission/inputs';
import { keyOf } from '../shared/names';
import { readAssignment } from '../state/assignments';
import { readRecord } from '../state/records';
import { launchByHand } from '../testing/by-hand';
import { commitFiles, makeRepository, oneGate } from '../testing/mission';
import { makeSandbox, stageText, until } from '../testing/sandbox';
import { enterSandbox, supervise } from '../testing/supervised';

const IDS = ['A', 'B', 'C'];
const FILES = ['shared.txt', 'one.txt', 'dir/two.txt'];
const STAGES = Array.from({ length: 3 }, (_, at) => ({ label: `Part ${at + 1}`, gate: true }));
/** What each stage comes after. In the second plan A and B wait for each other. */
const PLANS = [{ C: [['A:1', 'B:1']] }, { A: [[], [], ['B:2']], B: [[], ['A:1']], C: [[], ['A:1'], ['B']] }];
/** All that the product may answer to a click at a bad moment. */
const REFUSALS =
  /conflicts in|nothing new|No code has been approved|was cancelled|is not ready|is closing|must finish|Nothing stands|has changed since|already has|which you left out/;

const linesOf = (text) => text.match(/line-\d+/g) ?? [];
const quietly = (action) =>
  Promise.resolve()
    .then(action)
    .catch(() => {});
const refusable = (promise) => promise.catch((error) => assert.match(error.message, REFUSALS));

function edit(world, agent, choice) {
  const name = choice < 3 ? FILES[choice] : `${agent.id}-${choice}.txt`;
  const file = path.join(agent.dir, name);
  const lines = fs.existsSync(file) ? linesOf(fs.readFileSync(file, 'utf8')) : [];
  const line = `line-${++world.count}`;
  agent.fresh.add(line);
  agent.write({ [name]: `${(choice % 2 ? [...lines, line] : [line, ...lines]).join('\n')}\n` });
}

/** Takes out the lines that are not approved, or with none given just the conflict markers. */
function tidy(agent, unwanted = new Set()) {
  for (const name of fs.readdirSync(agent.dir, { recursive: true }).filter((each) => each.endsWith('.txt'))) {
    const kept = linesOf(fs.readFileSync(path.join(agent.dir, name), 'utf8')).filter((line) => !unwanted.has(line));
    agent.write({ [name]: kept.length ? `${kept.join('\n')}\n` : null });
  }
  for (const line of unwanted) agent.fresh.delete(line);
}

async function decide(world, agent, answer, hears = true) {
  tidy(agent);
  await agent.submit();
  await world.app.checkUp();
  const { stage } = world.app.card(agent.id);
  const added = world.box.read('outputs', `${keyOf(agent.id)}-stage-${stage}.diff`).match(/(?<=^\+)line-\d+/gm) ?? [];
  await world.app.decide(agent.id, answer);
  // A resolution may keep a line that the user wrote on another branch. It may land if the gate showed it as added.
  for (const line of answer === 'proceed' ? added : [])
    if (world.own.main.has(line) || world.own.experiment.has(line)) world.own.both.add(line);
  if (answer === 'proceed') for (const line of agent.fresh) world.approved.add(line);
  if (answer === 'proceed') agent.fresh.clear();
  agent.unheard = !hears;
  if (hears) await agent.hear();
}

/** Each gets the world, an agent that is at work, and a small number. */
const AGENT_EVENTS = {
  edit: [8, edit],
  approve: [7, (world, agent, choice) => (edit(world, agent, choice), decide(world, agent, 'proceed', choice > 0))],
  async sendBack(world, agent, choice) {
    edit(world, agent, choice);
    await decide(world, agent, 'send-back');
    tidy(agent, new Set(agent.fresh));
  },
  async refused(world, agent) {
    agent.write({ 'not-owned.md': `line-${++world.count}\n` });
    await assert.rejects(agent.submit(), /do not own|Conflict markers/);
    agent.git('add', '-A');
    agent.git('commit', '-q', '-m', 'Refused');
    agent.write({ 'not-owned.md': null });
  },
  ownCommit: (_world, agent) => quietly(() => (agent.git('add', '-A'), agent.git('commit', '-q', '-m', 'Mine'))),
  ownBranch: (world, agent) => quietly(() => agent.git('checkout', '-q', '-b', `side-${++world.count}`)),
  async killedAtGate(world, agent, choice) {
    const run = world.box.cli(['gate', agent.id, '--output', '-'], { input: stageText('Killed') });
    await sleep(60 + choice * 25);
    run.child.kill('SIGKILL');
    await run.done;
  },
};

const USER_EVENTS = {
  merge: [
    4,
    ({ app }, _id, choice) =>
      refusable(app.merge({ squash: choice % 2 === 0, without: IDS.slice(0, choice % 3 ? 0 : 1) })),
  ],
  async quitWhileMerging(world, _id, choice) {
    const merging = refusable(world.app.merge());
    await sleep(30 + choice * 40);
    await Promise.all([world.app.quit(), merging]);
    world.app = await supervise(world.box);
    await until(world.app.mission);
  },
  resolve: [2, ({ app }, agentId) => refusable(app.askToResolve({ missionId: app.mission().id, agentId }))],
  catchUp: ({ app }, agentId) => refusable(app.bringUpToDate({ missionId: app.mission().id, agentId })),
  switchBranch: ({ git }, _id, choice) =>
    git('checkout', '-q', ...[['main'], ['experiment'], ['--detach']][choice % 3]),
  commit(world, _id, choice) {
    const [file, line] = [path.join(world.box.work, FILES[choice % 3]), `line-${++world.count}`];
    if (!world.git('branch', '--show-current')) return;
    world.own[world.git('branch', '--show-current')].add(line);
    commitFiles(world.box, { [FILES[choice % 3]]: `${fs.readFileSync(file, 'utf8')}${line}\n` });
  },
  collectGarbage: ({ git }) => (git('reflog', 'expire', '--expire=now', '--all'), git('gc', '-q', '--prune=now')),
};

/** The agent, started and away from a gate, or null if it has nothing to do. */
async function atWork(world, id) {
  const known = world.agents.get(id);
  if (known?.unheard) await known.hear().then(() => (known.unheard = false));
  await world.app.checkUp();
  if (['done', 'blocked'].includes(world.app.member(id).state)) return null;
  const agent = await world.mission
    .agent(id)
    .catch((error) => void assert.match(error.message, /cannot start yet|must wait/));
  if (agent && !known) world.agents.set(id, Object.assign(agent, { id, fresh: new Set() }));
  if (agent && isHeld(readAssignment(agent.context.folder, id), readRecord(agent.context.folder, id)))
    if ((await agent.hear(AbortSignal.timeout(3000))).action === 'waiting') return null;
  return agent ? world.agents.get(id) : null;
}

/** Every line in any blob of the branch's history. */
function linesReachable({ git, box }, branch) {
  const input = git('rev-list', '--objects', '--no-object-names', branch);
  return new Set(
    linesOf(execFileSync('git', ['cat-file', '--batch'], { cwd: box.work, env: box.env, input, encoding: 'latin1' })),
  );
}

function checkBranches(world) {
  for (const branch of ['main', 'experiment']) {
    for (const line of linesReachable(world, branch)) {
      const own = world.own[branch].has(line) || world.own.both.has(line);
      assert.ok(own || world.approved.has(line), `${line} reached ${branch} without approval`);
    }
  }
}

/** Finishes every agent, has each conflict resolved, and lands it all on main. */
async function finish(world) {
  for (let round = 0; round < 30; round++) {
    for (const id of IDS) for (let agent; (agent = await atWork(world, id));) await decide(world, agent, 'proceed');
    await refusable(world.app.merge({ branch: 'main' }));
    await world.app.checkUp();
    const { obstacles, members, id: missionId } = world.app.mission();
    if (!obstacles.length && members.every(({ state }) => state === 'done')) return;
    if (obstacles[0]) await refusable(world.app.askToResolve({ missionId, agentId: obstacles[0].agentId }));
    for (const { agentId, behind } of round < 5 ? members : [])
      if (behind.length) await USER_EVENTS.catchUp(world, agentId);
  }
  assert.fail('the work could not be landed');
}

export async function playLanding(schedule, plan = PLANS[0]) {
  const box = makeSandbox();
  const leave = enterSandbox(box);
  const git = makeRepository(box, Object.fromEntries(FILES.map((name, at) => [name, `line-${at}\n`])));
  git('checkout', '-q', '-b', 'experiment');
  commitFiles(box, { 'experiment.txt': 'line-3\n' });
  const own = { both: new Set(['line-0', 'line-1', 'line-2']), main: new Set(), experiment: new Set(['line-3']) };
  const world = { box, git, own, count: 3, approved: new Set(), agents: new Map(), app: await supervise(box) };
  try {
    const agents = IDS.map((id) =>
      oneGate(id, { stages: STAGES.map((stage, at) => ({ ...stage, after: plan[id]?.[at] })), owns: ['**/*.txt'] }),
    );
    const current = new Proxy({}, { get: (_target, name) => world.app[name] });
    world.mission = await launchByHand(box, current, agents);
    for (const [name, who, choice] of schedule) {
      const agent = name in AGENT_EVENTS ? await atWork(world, IDS[who]) : IDS[who];
      if (agent) await [AGENT_EVENTS[name] ?? USER_EVENTS[name]].flat().at(-1)(world, agent, choice);
    }
    checkBranches(world);
    await finish(world);
    checkBranches(world);
    const landed = new Set(linesOf(git('grep', '-h', 'line-', 'main')));
    for (const line of world.approved) assert.ok(landed.has(line), `${line} was approved, and lost`);
  } finally {
    await world.app.quit();
    leave();
    await box.dispose();
  }
}

const names = Object.entries({ ...AGENT_EVENTS, ...USER_EVENTS }).flatMap(([name, event]) =>
  Array(event[0] ?? 1).fill(name),
);
const event = fc.noBias(fc.tuple(fc.constantFrom(...names), fc.nat(2), fc.nat(5)));

export const checkLandings = (numRuns, seed) =>
  fc.assert(
    fc.property(fc.array(event, { minLength: 15, maxLength: 30 }), fc.noBias(fc.constantFrom(...PLANS)), playLanding),
    {
      numRuns,
      seed,
      endOnFailure: true,
    },
  );
