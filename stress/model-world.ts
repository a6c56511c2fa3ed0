// The files of the model test: a real state folder, in memory where the system has such a disk.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { stageRef, verdictRef } from '../shared/names';
import { StateFolder } from '../state/folder';
import { readGateContent } from '../state/gate-content';
import { resolveRef } from '../state/outputs';
import { manualClock } from '../testing/clock';
import { stageText } from '../testing/sandbox';
import { connectedAgent, fileAgent } from './model-agents';

const SCRATCH = fs.existsSync('/dev/shm') ? '/dev/shm' : os.tmpdir();

export function makeWorld() {
  const folder = new StateFolder(fs.mkdtempSync(path.join(SCRATCH, 'agenticos-model-')));
  folder.ensure();
  const read = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));
  let counter = 0;
  const world = {
    folder,
    clock: manualClock(),
    agents: [],
    /** Files whose events the app has yet to get. */
    touched: new Set(),
    /** What the operator decided, by the hash of the output that was on screen. */
    granted: [],
    actedOn: new Set(),
    abandoned: new Set(),
    mintId: () => `id${++counter}`,
    get rows() {
      return read(folder.agents);
    },
    set rows(rows) {
      world.write(folder.agents, JSON.stringify(rows));
    },
    get queue() {
      return read(folder.queue);
    },
    set queue(entries) {
      world.write(folder.queue, JSON.stringify(entries));
    },
    /** Each write has a time of its own, as it would at an agent's pace. */
    write(file, text) {
      fs.writeFileSync(file, text);
      fs.utimesSync(file, ++counter, counter);
      world.touched.add(file);
    },
    verdictFor: (id) => fs.readFileSync(resolveRef(folder, verdictRef(id)), 'utf8').split('\n')[0],
    writeOutput(self, stage) {
      const excused = self.polling && self.excused === self.hash;
      world.write(resolveRef(folder, stageRef(self.id, stage)), stageText(`Work of ${self.id} number ${counter}`));
      self.hash = readGateContent(folder, { ...self.row, stage, output_ref: null }, null).hash;
      if (excused) self.excused = self.hash;
    },
    act({ id, hash }, action) {
      world.actedOn.add(hash);
      const at = world.granted.findIndex((grant) => grant.hash === hash && grant.action === action);
      assert.ok(at >= 0, `${id} took "${action}" with no decision of its own`);
      world.granted.splice(at, 1);
    },
    launch(at, id, connected, task) {
      const self = { id, connected, polling: false };
      self.steps = (connected ? connectedAgent : fileAgent)(world, self, task);
      world.agents[at] = self;
    },
    dispose: () => fs.rmSync(folder.root, { recursive: true, force: true }),
  };
  return world;
}
