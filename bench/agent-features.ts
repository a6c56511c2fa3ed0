// The other features as agents and terminals use them. Each takes a scale, 1 or 10, and returns its timings by name.
import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { png } from '../testing/attachments';
import { startMcp } from '../testing/mcp';
import { oneGate } from '../testing/mission';
import { CLI, range, sleep, stageText } from '../testing/sandbox';
import { timeNode } from './agent-side';
import { idAt, markdown, team } from './inputs';
import { sample, timed } from './report';

const ROUNDS = 5;

/** The CLI's flags for so many new pictures. */
export const attachedPictures = (box, count) => picturesIn(box, count).flatMap((file) => ['--attach', file]);

const picturesIn = (box, count) =>
  range(count).map((at) => box.write(path.join(box.work, `${at}.png`), png(`#${randomBytes(3).toString('hex')}`)));

export async function throughCli(newBox, scale) {
  const box = newBox({ claude: true });
  box.seed(team(10 * scale));
  const file = (name, content) => box.write(path.join(box.work, name), content);
  const agents = range(10 * scale).map((at) =>
    oneGate(idAt(at), { after: at ? [idAt(at - 1)] : [], owns: [`p${at}/**`] }),
  );
  const mission = file('mission.yaml', { name: 'Timed', workspace: '.', agents });
  const verb = (...args) => timeNode(box, CLI, ...args, '--json');
  return sample(ROUNDS, async (at) => {
    const [id, waiter] = [`TIMED-${at}`, `WAITER-${at}`];
    const output = ['--output', file('output.md', stageText(markdown(5000 * scale)))];
    verb('start', waiter, '--task', 'Wait', '--stages', '1');
    return {
      'start: 10 agents': verb('start', id, '--task', 'Be timed', '--stages', '3'),
      'stage: 5 KB': verb('stage', id, ...output),
      'stage with attachments: 4 pictures': verb('stage', id, ...output, ...attachedPictures(box, 4 * scale)),
      'gate, opened and left: 5 KB': verb('gate', id, ...output, '--timeout', '0'),
      'wait, for approved work: 10 agents': verb('wait', waiter, '--for', `${id}:1`),
      'fail: 10 agents': verb('fail', waiter, 'ToolError: timed'),
      'status: 10 agents': verb('status'),
      'mission check: 10 agents': verb('mission', 'check', mission),
      'connect: 10 agents': verb('connect'),
      'doctor: 10 agents': await timed(() => box.verb(['doctor'])),
      'disconnect: 10 agents': verb('disconnect'),
    };
  });
}

export async function throughMcp(newBox, scale) {
  const box = newBox();
  box.seed(team(10 * scale));
  return sample(ROUNDS, async (at) => {
    let server;
    const serving = await timed(async () => (server = await startMcp(box)));
    const call = (name, input) =>
      timed(async () => {
        const { error } = await server.call(name, { agent_id: `TIMED-${at}`, ...input });
        if (error) throw new Error(error);
      });
    const output = stageText(markdown(5000 * scale));
    const timings = {
      'server start: 10 agents': serving,
      'start: 10 agents': await call('start', { task: 'Be timed', total_stages: 3 }),
      'stage: 5 KB': await call('stage', { output }),
      'stage with attachments: 4 pictures': await call('stage', { output, attach: picturesIn(box, 4 * scale) }),
      'status: 10 agents': await call('status', {}),
      'done: 5 KB': await call('done', { output }),
    };
    server.child.kill();
    return timings;
  });
}

/** Calls the hook tool as Claude Code does, as the agent `id`. */
export async function hookedAgent(box, id) {
  const { call, request } = await startMcp(box);
  const transcript_path = box.write(path.join(box.work, `${id}.jsonl`), '');
  const hook = (hook_event_name, tool_name, tool_input, tool_use_id = 'call', more = {}) =>
    call('hook', {
      hook_event_name,
      session_id: id,
      cwd: box.work,
      transcript_path,
      tool_name,
      tool_input,
      tool_use_id,
      ...more,
    });
  async function callTool(name, input) {
    await hook('PreToolUse', `mcp__plugin_agenticos_aos__${name}`, input, name);
    return request('tools/call', { name, arguments: input, _meta: { 'claudecode/toolUseId': name } });
  }
  let commands = 0;
  async function ran(command, stdout) {
    const callId = `command-${commands++}`;
    await hook('PreToolUse', 'Bash', { command }, callId);
    await hook('PostToolUse', 'Bash', { command }, callId, { tool_response: JSON.stringify({ stdout, stderr: '' }) });
  }
  await callTool('start', { agent_id: id, task: 'Be timed', total_stages: 9 });
  return { hook, callTool, ran, transcript: transcript_path };
}

export async function throughHooks(newBox, scale) {
  const box = newBox();
  return sample(ROUNDS, async (at) => {
    const agent_id = `TIMED-${at}`;
    const { hook, ran, transcript } = await hookedAgent(box, agent_id);
    const content = markdown(10_000 * scale);
    const write = await timed(() => hook('PreToolUse', 'Write', { file_path: 'notes.md', content }));
    const command = await timed(() => ran('npm test', content));
    await sleep(300);
    const text = markdown(10_000);
    const reply = (id) => JSON.stringify({ type: 'assistant', message: { id, text, usage: { input_tokens: 9000 } } });
    box.write(transcript, `${[...range(100 * scale).map(String), 'last'].map(reply).join('\n')}\n`);
    return {
      'checking a Write: 10 KB': write,
      'noting a command and its output: 10 KB': command,
      'measuring an unread transcript: 1 MB': await timed(() =>
        hook('PreToolUse', 'mcp__plugin_agenticos_aos__stage', { agent_id }, 'last'),
      ),
    };
  });
}
