// The app of the model test: the real reconcile, commands and delivery, over files held in memory.
import assert from 'node:assert/strict';
import { keyOf } from '../shared/names';
import * as commands from '../shared/supervision/commands';
import { noteTaken, updateQueue, unanswered, unsend } from '../shared/supervision/delivery';
import { runningJob } from '../shared/supervision/memory';
import { reconcile } from '../shared/supervision/reconcile';

export function makeApp(world) {
  const app = { running: true, memory: new Map(), drawn: new Map(), seen: new Map() };
  let disk = { memory: app.memory, seen: new Map(), unlanded: '' };
  const agentOf = (id) => app.memory.get(keyOf(id));
  const put = (agent) => (app.memory = new Map(app.memory).set(keyOf(agent.row.agent_id), agent));

  app.save = () => (disk = { memory: app.memory, seen: new Map(app.seen), unlanded: '' });
  app.stop = () => (app.running = false);
  app.start = () => {
    if (!app.running)
      Object.assign(app, {
        running: true,
        memory: unsend(disk.memory, disk.unlanded),
        drawn: new Map(),
        seen: new Map(disk.seen),
      });
  };

  app.observe = (reset = false) => {
    const { memory, events } = reconcile(noteTaken(app.memory, world.queue, world.now), {
      ...world,
      reset,
      rows: new Map(world.rows.map((row) => [keyOf(row.agent_id), row])),
      invalid: new Set(),
      outputOf: (row) => world.outputs.get(row.output_ref),
      savedDecision: (_id, gateId) => world.decisions.get(gateId) ?? null,
    });
    app.memory = memory;
    for (const { outcome, agentId, hash } of events) {
      // A successor with the same task, at the same stage, looks just like an agent that walked on.
      assert.ok(
        outcome !== 'skipped' || world.abandoned.has(hash),
        `${agentId} was wrongly flagged as having skipped its gate`,
      );
      if (outcome === 'received')
        assert.ok(
          world.actedOn.has(hash) || world.abandoned.has(hash),
          `the card of ${agentId} claims a receipt that never happened`,
        );
    }
    for (const self of world.agents)
      if (self.polling && (self.connected || world.rows.includes(self.row))) app.seen.set(self.id, self.hash);
  };

  /** With `crash`, the app dies after saving that it sent an entry, and before the entry lands. */
  app.deliver = (crash = false) => {
    app.observe();
    const ticket = world.mintId();
    const plan = updateQueue(app.memory, world.queue, world.now, ticket);
    if (!plan.entries) return;
    const { row, gate } = plan.memory.get(plan.sent?.key) ?? {};
    if (plan.sent?.delivery.entry.decision === 'review') world.verdicts.set(row.agent_id, gate.review.verdict);
    app.memory = plan.memory;
    app.save();
    if (crash) [disk.unlanded, app.running] = [ticket, false];
    else world.queue = plan.entries;
  };

  app.draw = () => (app.drawn = app.memory);

  /** A click on the card as it was last drawn, however long ago that was. A refusal is a right answer. */
  function click(id, command) {
    const drawn = app.drawn.get(keyOf(id));
    if (!drawn?.gate || drawn.hidden || drawn.gate.decision) return null;
    app.observe();
    try {
      put(command(commands.atGate(agentOf(id), { agentId: id, gateId: drawn.gate.id, hash: drawn.gate.hash }), drawn));
    } catch (error) {
      assert.match(error.message, /no open gate|look again|already has|still running/);
      return null;
    }
    app.save();
    return drawn.gate.hash;
  }

  app.answer = (id, choice) => {
    const hash = click(id, (agent, drawn) => {
      const answers = commands.answersFor(drawn).filter((answer) => answer !== 'stop');
      return commands.decide(agent, answers[choice % answers.length], choice ? 'A note' : '', world);
    });
    if (!hash) return;
    const { decision } = agentOf(id).gate;
    world.decisions.set(decision.gateId, decision);
    world.granted.push({ hash, action: decision.action });
  };

  app.ask = (id, kind) => click(id, (agent) => commands.startJob(agent, { kind, ask: '', file: null }, world));

  app.finishJob = (id, verdict) => {
    app.observe();
    const job = runningJob(agentOf(id)?.gate ?? null);
    if (!job) return;
    const found =
      job.kind === 'review'
        ? { review: { verdict, notes: '', by: 'model', tokens: 1 } }
        : { findings: { question: '', text: 'Found', tokens: 1 } };
    put(commands.finishJob(agentOf(id), job.id, verdict ? found : { error: 'Failed' }, world));
    if (verdict && job.kind === 'review') world.verdicts.set(id, verdict);
    app.save();
  };

  app.resend = (id) => {
    app.observe();
    const gate = agentOf(id)?.gate;
    if (!gate || !unanswered(gate, world.now)) return;
    put(commands.resend(agentOf(id), gate.id, world.now));
    app.save();
  };

  app.dismiss = (id) => {
    app.observe();
    if (!agentOf(id)) return;
    put(commands.dismiss(agentOf(id)));
    app.save();
    world.rows = world.rows.filter(({ agent_id }) => agent_id !== id);
  };

  app.checkVisible = ({ id, hash, polling, excused }) => {
    if (!polling || excused === hash || app.seen.get(id) !== hash) return;
    const { gate, hidden, run } = agentOf(id);
    // A connected agent whose output changed after the decision opens its new gate itself.
    assert.ok((gate?.hash === hash || (run && gate?.decision)) && !hidden, `${id} waits unseen`);
  };

  /** A decision for this id is still on its way to the queue, or in it. */
  app.owes = (id) =>
    world.queue.some(({ agent_id }) => agent_id === id) ||
    [app.memory, disk.memory].some((memory) => memory.get(keyOf(id))?.gate?.deliveries.length);

  return app;
}
