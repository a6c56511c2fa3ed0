// The agents of the model test. Each `yield` is a point at which anything else may happen.
import { encode } from '../shared/format';
import { stageRef } from '../shared/names';
import { applyDecision, firstRow, freshRecord, openGate, withRow } from '../shared/record-steps';
import { DECISION_FORMAT, RECORD_FORMAT } from '../shared/records';
import { isFinished } from '../shared/row';
import { timestamp } from '../shared/text';
import { readPrivate } from '../state/private-file';
import { processRef } from '../state/processes';
import { readRecord } from '../state/records';

const STAGES = 3;

const rowOf = (agent_id, task) =>
  firstRow({ agent_id, domain: 'general', task, stage_label: 'Working', total_stages: STAGES, spawned_by: null });

export const shellIn = (cwd) => ({
  process: processRef(),
  lasting: false,
  session: null,
  host: null,
  caller: null,
  ended: false,
  cwd,
});

/** As the hooks do when a session stops moving or, with null, moves again. */
export function setHalt(world, self, cause) {
  const record = self.connected && self.row && readRecord(world.folder, self.id);
  if (!record || isFinished(record.row)) return void (self.halted = null);
  self.halted = cause;
  const halt = cause && { cause, text: '', at: world.clock.time };
  world.write(world.folder.fileOf('agents', self.id), encode(RECORD_FORMAT, { ...record, halt }));
}

export const upsert = (rows, row) => [...rows.filter(({ agent_id }) => agent_id !== row.agent_id), row];

/** Reads a whole file, and writes it back later with no lock, as the protocol has it. */
export function* fileAgent(world, self, task) {
  const { id } = self;
  self.row = rowOf(id, task);
  function* write(change) {
    const stale = world.rows;
    yield;
    self.row = { ...self.row, ...change, updated_at: timestamp(world.clock.time) };
    world.rows = upsert(stale, self.row);
    yield;
  }
  for (let stage = 1; stage <= STAGES;) {
    yield* write({ stage, status: 'active', awaiting: null, output_ref: stageRef(id, stage) });
    world.writeOutput(self, stage);
    yield* write({ status: 'waiting_approval', awaiting: 'proceed' });
    for (let redo = false; ; yield) {
      self.polling = true;
      const stale = world.queue;
      const entry = stale.find(({ agent_id }) => agent_id === id);
      if (!entry) continue;
      self.polling = false;
      if (entry.decision === 'proceed') world.act(self, redo ? 'redo' : 'advance');
      yield;
      world.queue = stale.filter((each) => each !== entry);
      yield;
      if (entry.decision === 'proceed') {
        if (!redo) stage++;
        break;
      }
      yield* write({
        status: 'waiting_review',
        awaiting: entry.decision,
        ...(entry.decision === 'review' && { reviewer_verdict: null }),
      });
      if (entry.decision === 'research') continue;
      const verdict = world.verdictFor(id);
      redo = verdict !== 'PASS';
      yield* write({ reviewer_verdict: verdict, status: 'waiting_approval', awaiting: 'proceed' });
    }
  }
  yield* write({ status: 'complete', awaiting: null });
}

/** Goes through the real record steps. Its record and its row are two separate atomic writes. */
export function* connectedAgent(world, self, task) {
  const { id } = self;
  const stored = () => readRecord(world.folder, id);
  function* save(record) {
    world.write(
      world.folder.fileOf('agents', id),
      encode(RECORD_FORMAT, withRow(record, { updated_at: timestamp(world.clock.time) })),
    );
    self.row = stored().row;
    yield;
    world.rows = upsert(world.rows, stored().row);
    yield;
  }
  const fresh = freshRecord(world.mintId(), rowOf(id, task), world.clock.time);
  yield* save({ ...fresh, project: world.folder.outputs, owner: shellIn(world.folder.outputs) });
  while (stored().row.status === 'active') {
    world.writeOutput(self, stored().row.stage);
    yield* save(
      openGate(stored(), {
        id: world.mintId(),
        label: 'Working',
        nextLabel: null,
        openedAt: world.clock.time,
        waiter: null,
        snapshot: null,
        codeProblem: null,
        lastEdit: null,
      }),
    );
    for (; stored().gate; yield) {
      self.polling = true;
      const decision = readPrivate(world.folder.decision(id, stored().gate.id), DECISION_FORMAT);
      if (!decision) continue;
      self.polling = false;
      const next = applyDecision(stored(), decision, self.hash, world.mintId);
      // Neither of these lets it go on, so it does not matter if its output has changed since.
      if (decision.action === 'stop' || decision.action === 'timeout') world.actedOn.add(decision.hash);
      else if (!next.gate) world.act(self, decision.action);
      yield* save(next);
    }
    self.polling = false;
  }
}
