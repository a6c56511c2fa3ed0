// Scripted agents that go through the real operations. They call no model.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../shared/text';
import { setUpProject, writeFiles } from './demo-project';
import { DEMO_AGENTS, type DemoAgent, type DemoStage } from './demo-script';
import { processRef } from '../state/processes';
import { StateFolder } from '../state/folder';
import type { Context } from './operations/context';
import { gate } from './operations/gate';
import { start } from './operations/start';
import { done, fail, stage } from './operations/steps';
import { wait } from './operations/wait';

const WORK_MS = 1200;

/** Returns false if the operator stopped the agent. */
async function passGate(context: Context, request: DemoStage & { agent_id: string }): Promise<boolean> {
  for (let attempt = request; ; await sleep(WORK_MS)) {
    writeFiles(context.self.cwd, attempt.files ?? {});
    const { action, note, verdict_notes: notes } = await gate(context, attempt);
    if (action !== 'redo') return action !== 'stop';
    const asked = (notes ?? note ?? '').replace(/^/gm, '> ');
    const output = `${request.output}\n\n### Sent back\n\nA real agent would now act on these notes. This one is a script.\n\n${asked}`;
    attempt = { ...request, ...(request.mended ?? { output }) };
  }
}

async function play(context: Context, agent: DemoAgent): Promise<void> {
  const { id, domain, task, after, stages } = agent;
  fs.mkdirSync(context.self.cwd, { recursive: true });
  if (agent.project) await setUpProject(context, agent);
  await start(context, { agent_id: id, domain, task, total_stages: stages.length, label: stages[0]?.label });
  if (after) await wait(context, { agent_id: id, for: after });
  for (const [at, current] of stages.entries()) {
    await sleep(WORK_MS);
    const next = stages[at + 1];
    const request = { ...current, agent_id: id, label: next?.label ?? '' };
    if (!current.gate) await (next ? stage : done)(context, request);
    else if (!(await passGate(context, request))) return;
  }
}

const scratch = process.argv[2] ?? '';
/** Each works in the scratch folder, so that no project of the user's is read, or has its checks run. */
const contextOf = ({ place }: DemoAgent): Context => ({
  folder: new StateFolder(scratch),
  self: {
    process: processRef(),
    lasting: true,
    session: null,
    host: null,
    caller: null,
    ended: false,
    cwd: path.join(scratch, 'projects', place),
  },
  signal: new AbortController().signal,
  tell() {},
});
process.once('disconnect', () => process.exit());
for (const agent of DEMO_AGENTS) {
  const context = contextOf(agent);
  play(context, agent).catch((error: unknown) =>
    fail(context, { agent_id: agent.id, message: messageOf(error) }).catch(() => {}),
  );
}
