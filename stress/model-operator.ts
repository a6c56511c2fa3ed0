// The operator of the model test, at the real supervisor. The model decides when time passes and when file events arrive.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { callsOf } from '../shared/attention';
import { MEMORY_FORMAT } from '../shared/supervision/memory';
import { peekPrivate } from '../state/private-file';
import { readRecord } from '../state/records';
import { supervise } from '../testing/supervised';

const REFUSALS = /no open gate|look again|already has|still running|nothing to resend|cannot be stopped|has changed/;

export function makeApp(world) {
  const { folder, clock } = world;
  const app = { running: false, drawn: new Map(), seen: new Map() };
  const settings = { parallelJobs: 16 };
  let real;
  let tell;
  let questions;
  let checkedTo = 0;
  let checkedUpAt;
  let savedSeen = new Map();

  /** A model that answers when the schedule says so. */
  const ask = ({ prompt, signal }) =>
    new Promise((resolve, reject) => {
      questions.set(/Work of (\S+)/.exec(prompt)?.[1], { resolve, reject });
      signal.addEventListener('abort', reject);
    });

  app.start = async () => {
    if (app.running) return;
    Object.assign(app, { running: true, drawn: new Map(), seen: new Map(savedSeen) });
    questions = new Map();
    real = await supervise(
      { state: folder.root, env: {} },
      {
        clock,
        settings,
        watch: (_dirs, onChange) => ((tell = onChange), () => {}),
        backend: async () => ({ structured: ask, search: ask }),
      },
    );
    await app.observe();
  };

  /** As a kill would: nothing more is written. */
  app.stop = () => {
    app.running = false;
    clock.forget();
  };

  function checkHistory() {
    const file = path.join(folder.dir('history'), 'events.jsonl');
    const text = fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
    for (const line of text.slice(checkedTo).split('\n').filter(Boolean)) {
      const { outcome, agentId, hash } = JSON.parse(line);
      // A successor with the same task, at the same stage, looks just like an agent that walked on.
      if (world.abandoned.has(hash)) continue;
      assert.notEqual(outcome, 'skipped', `${agentId} was wrongly flagged as having skipped its gate`);
      if (outcome === 'received')
        assert.ok(world.actedOn.has(hash), `the card of ${agentId} claims a receipt that never happened`);
    }
    checkedTo = text.length;
  }

  function checkHalt({ id, halted }) {
    const card = real.card(id);
    if (!card?.connected || ['done', 'error', 'stopped'].includes(card.state)) return;
    assert.equal(card.need?.cause ?? null, halted ?? null, `the card of ${id} gives the wrong cause`);
    if (halted) assert.deepEqual([card.state, callsOf(card).length], ['needs-you', 1], `${id} waits unseen`);
  }

  app.quit = () => real.quit().then(app.stop);

  app.observe = async () => {
    for (const file of [folder.agents, ...world.touched]) tell(file);
    world.touched.clear();
    if (checkedUpAt !== clock.time) tell(null);
    checkedUpAt = clock.time;
    await clock.settle();
    checkHistory();
    if (app.running) world.agents.forEach(checkHalt);
    const rows = world.rows.map((row) => JSON.stringify(row));
    for (const self of world.agents)
      if (self.polling && (self.connected || rows.includes(JSON.stringify(self.row)))) app.seen.set(self.id, self.hash);
  };

  app.save = () => {
    real.searchHistory({ query: 'nothing', cursor: 0, deep: false });
    savedSeen = new Map(app.seen);
  };

  /** The app dies after saving that it sent an entry, and before the entry lands. */
  app.crashWhileSending = async (action) => {
    const { renameSync, unlinkSync } = fs;
    let died = false;
    fs.renameSync = (from, to) => {
      died ||= to === folder.queue;
      return died ? assert.fail('killed') : renameSync(from, to);
    };
    fs.unlinkSync = (file) => died || unlinkSync(file);
    await action().finally(() => Object.assign(fs, { renameSync, unlinkSync }));
    if (died) app.stop();
  };

  app.draw = () => (app.drawn = new Map(real.supervisor.cards.map((card) => [card.id, card])));

  /** A click on the card as it was last drawn, however long ago that was. A refusal is a right answer. */
  async function click(id, command) {
    const card = app.drawn.get(id);
    if (!card) return;
    try {
      await command(card, { agentId: id, gateId: card.gate?.id ?? null, hash: card.gate?.hash });
    } catch (error) {
      assert.match(error.message, REFUSALS);
    }
    await app.observe();
  }

  app.answer = (id, choice) =>
    click(id, ({ gate }, ref) => {
      const answers = gate?.answers.filter((each) => each !== 'stop') ?? [];
      const answer = answers[choice % answers.length];
      if (!answer) return;
      real.answer({ ...ref, answer, note: choice ? 'A note' : '' });
      world.granted.push({
        hash: gate.hash,
        action: answer === 'proceed' || answer === 'override' ? 'advance' : 'redo',
      });
    });

  app.ask = (id, kind) => click(id, ({ gate }, ref) => gate && real.ask({ ...ref, kind, ask: '', file: null }));
  app.resend = (id) => (app.draw(), click(id, ({ gate }, ref) => gate?.canResend && real.resend(ref)));
  app.dismiss = (id) => (app.draw(), click(id, (_card, ref) => real.dismiss(ref)));
  app.halt = (id) => click(id, () => real.stop({ agentId: id, note: '' }));

  app.finishJob = async (id, verdict) => {
    const question = questions.get(id);
    questions.delete(id);
    if (verdict) question?.resolve({ value: { verdict, notes: [] }, text: 'Found', sources: [], tokens: 1 });
    else question?.reject(new Error('Failed'));
    await app.observe();
  };

  app.reachGateLimit = async () => {
    settings.gateLimitMinutes = 0.5;
    await app.observe();
    settings.gateLimitMinutes = 0;
  };

  app.checkVisible = ({ id, hash, polling, excused, connected }) => {
    if (!polling || excused === hash || app.seen.get(id) !== hash) return;
    if (connected && readRecord(folder, id).stopped) return;
    const { gate, state } = real.card(id) ?? {};
    // A connected agent whose output changed after the decision opens its new gate itself.
    assert.ok(gate?.hash === hash || (connected && gate?.sent) || state === 'error', `${id} waits unseen`);
  };

  /** A decision for this id may still be on its way to the queue, or in it. */
  app.owes = (id) => {
    const remembered = peekPrivate(folder.memory, MEMORY_FORMAT)?.agents.find(({ row }) => row.agent_id === id);
    return world.queue.some(({ agent_id }) => agent_id === id) || remembered?.gate?.deliveries?.length > 0;
  };

  return app;
}
