// Vitest's `test`, with the real supervisor and all four real programs, and no window.
import { execFileSync } from 'node:child_process';
import { vi } from 'vitest';
import { readAssignment } from '../state/assignments';
import { StateFolder } from '../state/folder';
import { readSteps } from '../state/journal';
import { isAlive } from '../state/processes';
import { readRecord } from '../state/records';
import { test as base } from './each-sandbox';
import { startRunners } from './runners';
import { supervise } from './supervised';
import { soon } from './workers';

vi.setConfig({ testTimeout: 240_000 });

export const test = base.skipIf(process.platform === 'win32').extend({
  scene: async ({ box }, provide) => {
    const models = await startRunners(box);
    Object.assign(process.env, models.env);
    const [folder, settings] = [new StateFolder(box.state), {}];
    const recordOf = (id) => readRecord(folder, id);
    const scene = {
      box,
      models,
      settings,
      recordOf,
      app: await supervise(box, { settings }),
      launch: (agents, fields = {}) =>
        scene.app.launchMission({
          mission: { name: 'Team', workspace: box.work, agents, ...fields },
          backend: 'claude',
        }),
      folderOf: (id) => readAssignment(folder, id).folder,
      stepsOf: (id) => readSteps(folder, recordOf(id)),
      /** Resolves to the id of its open gate, once that is another than `earlier` and is waited at. */
      atGate: (id, earlier) =>
        soon(() => {
          const { gate } = recordOf(id);
          return gate.waiter && gate.id !== earlier && scene.app.card(id).gate.id === gate.id && gate.id;
        }),
      isRunning: (id) => isAlive(recordOf(id).owner.process),
      /** Claude Code is its owner's parent, and any other program its owner's child. */
      killProgram(id) {
        const { process: owner, host, session } = recordOf(id).owner;
        const child = () => Number(execFileSync('pgrep', ['-P', String(owner.pid)], { encoding: 'utf8' }));
        process.kill(session.includes(':') ? child() : host.pid, 'SIGKILL');
      },
      async restart() {
        await scene.app.quit();
        scene.app = await supervise(box, { settings });
        await soon(() => scene.app.mission());
      },
    };
    await provide(scene);
    await scene.app.quit();
    models.close();
  },
});
