// A mission whose agents the test plays itself, through the real operations and on a real repository.
import { gate } from '../agent/operations/gate';
import { start } from '../agent/operations/start';
import { keyOf } from '../shared/names';
import { readAssignment } from '../state/assignments';
import { StateFolder } from '../state/folder';
import { processRef } from '../state/processes';
import { gitIn, oneGate, writeFiles } from './mission';
import { work } from './model';

export const twoGates = (id, fields = {}) =>
  oneGate(id, {
    stages: [
      { label: 'First', gate: true },
      { label: 'Second', gate: true },
    ],
    ...fields,
  });

/** An agent's calls. None of them waits: a gate is left open, and asked after again. */
export function actAs(box, agent_id, cwd = box.work) {
  const context = {
    folder: new StateFolder(box.state),
    self: { process: processRef(), host: null, lasting: false, session: null, caller: null, ended: false, cwd },
    signal: AbortSignal.abort(),
    tell() {},
  };
  const agent = {
    context,
    get dir() {
      return readAssignment(context.folder, agent_id).folder;
    },
    git: (...args) => gitIn(box, agent.dir)(...args),
    write: (files) => writeFiles(box, agent.dir, files),
    start: (request = {}) => start(context, { agent_id, ...request }),
    hear: (signal = context.signal) => gate({ ...context, signal }, { agent_id }),
    /** Resolves to the diff that the gate shows. */
    async submit(files = {}) {
      agent.write(files);
      const { stage } = await gate(context, work(agent_id, `Work of ${agent_id}`));
      const diff = `${keyOf(agent_id)}-stage-${stage}.diff`;
      return readAssignment(context.folder, agent_id).worktree && box.read('outputs', diff);
    },
  };
  return agent;
}

export async function launchByHand(box, app, agents, fields = {}) {
  await app.launchMission({
    mission: { name: 'Test', workspace: box.work, worktree: true, agents, ...fields },
    backend: null,
  });
  return {
    /** Waits until its worktree is ready, and starts it. */
    async agent(id) {
      await app.takeBrief({ agentId: id });
      const agent = actAs(box, id);
      await agent.start();
      agent.decided = async (files, answer = 'proceed') => {
        const diff = await agent.submit(files);
        await app.checkUp();
        await app.decide(id, answer);
        await agent.hear();
        await app.checkUp();
        return diff;
      };
      return agent;
    },
  };
}
