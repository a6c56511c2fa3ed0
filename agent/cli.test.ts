import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { test } from '../testing/each-sandbox';
import { startMcp } from '../testing/mcp';
import { row, until, waitingRow } from '../testing/sandbox';

const finish = (box, verb, id, input, ...flags) => box.verb([verb, id, '--output', '-', ...flags], { input });
const snapshot = (box) =>
  fs
    .readdirSync(box.state, { recursive: true })
    .filter((name) => fs.statSync(box.file(name)).isFile())
    .map((name) => [name, box.read(name)]);

test('the verbs keep the protocol: rows, arithmetic and output files', async ({ box }) => {
  await box.start('AGENT-01', 3);
  expect(box.row('AGENT-01')).toEqual({
    ...row('AGENT-01', { stage_label: 'Drafting', context_pct_used: 0 }),
    updated_at: expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/),
  });
  const file = box.write(path.join(box.work, 'out.md'), Buffer.from('\uFEFFCafé\r\nwork', 'utf16le'));
  await box.verb([
    'stage',
    'AGENT-01',
    '--output',
    file,
    '--summary',
    'Did it.',
    '--confidence',
    'High.',
    '--label',
    'Testing',
  ]);
  expect(box.row('AGENT-01')).toMatchObject({
    stage: 2,
    progress_pct: 67,
    stage_label: 'Testing',
    output_ref: 'state/outputs/agent-01-stage-2.md',
  });
  expect(box.read('outputs/agent-01-stage-1.md')).toMatch(
    /^# Agent AGENT-01, Stage 1: Drafting\n.*Stage:\*\* 1 of 3.*## Work Output\n\nCafé\nwork\n.*## Stage Summary\n\nDid it.*## Confidence Note\n\nHigh/s,
  );
  await box.verb(['fail', 'AGENT-01', 'ToolError: it broke']);
  expect(box.row('AGENT-01')).toMatchObject({ status: 'error', error_msg: 'ToolError: it broke', stage: 2 });
  expect((await box.verb(['start', 'AGENT-01'])).message).toMatch(/^Resumed .* stage 2 of 3/);
  await finish(box, 'stage', 'AGENT-01', 'Two');
  await finish(box, 'done', 'AGENT-01', 'Three');
  expect(box.row('AGENT-01')).toMatchObject({ status: 'complete', stage: 3, progress_pct: 100, error_msg: null });

  await box.start('AGENT-01', 1);
  expect(fs.readdirSync(box.file('outputs'))).toEqual([]);
  expect(fs.readdirSync(box.file('archive', fs.readdirSync(box.file('archive'))[0]))).toHaveLength(3);
});

test('bad input says what to do next, exits non-zero and changes nothing', async ({ box }) => {
  await Promise.all([box.start('AGENT-01', 1), box.start('AGENT-02', 2)]);
  const before = snapshot(box);
  const cases = [
    [['gate', 'NOBODY', '--output', '-'], /has not started.*call start/],
    [['stage', 'AGENT-01', '--output', '-'], /no next stage. Call done/],
    [['done', 'AGENT-02', '--output', '-'], /stage 1 of 2/],
    [['gate', 'AGENT-01', '--output', '-'], /output is empty/, ' \n'],
    [['gate', 'AGENT-01', '--output', '-'], /limit of 16 MB/, 'x'.repeat(17 << 20)],
    [['gate', 'AGENT-01', '--output', 'missing.md'], /missing.md: it does not exist/],
    [['start', '../up', '--task', 't', '--stages', '1'], /cannot be an agent id/],
    [['start', 'A', '--task', 't', '--stages', '0'], /total_stages: it must be at least 1/],
    [['start', 'A', '--task', 't', '--stages', 'two'], /--stages must be a number/],
    [['start', 'A', '--task', 't', '--stages', '1', '--domain', 'cooking'], /domain must be one of/],
    [['wait', 'AGENT-01', '--for', 'AGENT-02:9'], /only 2 stages/],
    [['wait', 'AGENT-01', '--for', 'AGENT-01'], /Name another agent/],
    [['done', 'AGENT-01', '--stages', '2'], /--stages does not belong/],
    [['approve', 'AGENT-01'], /not a verb/],
  ];
  for (const [args, message, input = 'Work'] of cases) {
    const { code, json, stderr } = await box.cli([...args, '--json'], { input }).done;
    expect([code, json.error, stderr], args.join(' ')).toEqual([
      1,
      expect.stringMatching(message),
      expect.stringMatching(message),
    ]);
  }
  expect(snapshot(box)).toEqual(before);
});

test('an open gate cannot be left by another verb, and resumes as the same gate', async ({ box }) => {
  await box.start('AGENT-01');
  const gateId = () => JSON.parse(box.read('private/agents/agent-01.json')).gate.id;
  const waiting = await box.gate('AGENT-01', 'Work');
  const first = gateId();
  expect((await box.verb(['gate', 'AGENT-01'])).error).toContain('another live agent');
  for (const args of [
    ['stage', 'AGENT-01', '--output', '-'],
    ['fail', 'AGENT-01', 'Error: x'],
  ]) {
    expect((await box.verb(args, { input: 'x' })).error).toContain('is at a gate');
  }
  waiting.child.kill('SIGKILL');
  await waiting.done;
  expect((await (await box.gate('AGENT-01', 'Work', '--timeout', '0')).done).json).toMatchObject({
    action: 'waiting',
    app_running: false,
  });
  expect(gateId()).toBe(first);
  expect((await box.cli(['gate', 'AGENT-01', '--timeout', '0']).done).code).toBe(5);
  await (
    await box.gate('AGENT-01', 'Other work', '--timeout', '0')
  ).done;
  expect(gateId()).not.toBe(first);
});

test("a file agent's waiting row is resumed with its gate still to pass", async ({ box }) => {
  box.seed([waitingRow('AGENT-01', { stage: 2 })]);
  expect(await box.start('AGENT-01', 3)).toMatchObject({
    stage: 2,
    message: expect.stringContaining('must end with gate'),
  });
  expect((await finish(box, 'stage', 'AGENT-01', 'Work')).error).toContain("needs the operator's approval");
});

test("wait reports the other agent's failure, and puts its own label back", async ({ box }) => {
  await box.start('AGENT-02');
  const waiting = box.cli(['wait', 'AGENT-02', '--for', 'AGENT-01', '--json']);
  await until(() => box.row('AGENT-02').stage_label === 'Waiting for AGENT-01, which has not started');
  await box.start('AGENT-01');
  await box.verb(['fail', 'AGENT-01', 'ToolError: it broke']);
  expect(await waiting.done).toMatchObject({
    code: 1,
    json: { error: expect.stringContaining('ToolError: it broke') },
  });
  expect(box.row('AGENT-02').stage_label).toBe('Drafting');
});

test('a step stands, with a warning, while agents.json cannot be written', async ({ box }) => {
  await box.start('AGENT-01');
  fs.rmSync(box.file('agents.json'));
  fs.mkdirSync(box.file('agents.json'));
  const { json, stderr } = await box.cli(['stage', 'AGENT-01', '--output', '-', '--json'], { input: 'Work' }).done;
  expect([json.stage, stderr]).toEqual([2, expect.stringMatching(/agents.json.*The step itself is saved/)]);
});

test('over MCP, a second live process is refused the id until the first has gone', async ({ box }) => {
  const [one, two] = await Promise.all([startMcp(box), startMcp(box)]);
  const { tools } = await one.request('tools/list');
  expect(tools.map(({ name }) => name)).toEqual(['start', 'stage', 'gate', 'wait', 'done', 'fail', 'status', 'hook']);
  const start = { agent_id: 'AGENT-01', task: 'Work', total_stages: 2 };
  await one.call('start', start);
  void one.call('gate', { agent_id: 'AGENT-01', output: 'Draft' });
  await until(() => box.row('AGENT-01').status === 'waiting_approval');
  expect((await two.call('start', start)).error).toContain('another live agent');
  one.child.stdin.end();
  await until(() => one.child.exitCode !== null);
  expect((await two.call('start', start)).message).toContain('Resumed at the open gate');
});

test('the hook verb denies a held caller, and answers nothing to any other', async ({ box }) => {
  box.env.CLAUDE_CODE_SESSION_ID = 'session';
  const hook = (command, fields = {}) =>
    box.cli(['hook'], {
      input: JSON.stringify({
        hook_event_name: 'PreToolUse',
        session_id: 'session',
        tool_name: 'Bash',
        tool_input: { command },
        ...fields,
      }),
    }).done;
  await box.start('AGENT-01');
  await hook('agenticos gate AGENT-01 --output out.md');
  await box.gate('AGENT-01');
  expect((await hook('ls')).json.hookSpecificOutput.permissionDecision).toBe('deny');
  expect((await hook('agenticos gate AGENT-01 "$(ls)"')).json.hookSpecificOutput.permissionDecision).toBe('deny');
  expect((await hook('agenticos gate AGENT-01', { agent_id: 'sibling' })).stdout).toContain('another live agent');
  for (const command of ['ls', 'agenticos start AGENT-02 && touch file'])
    expect((await hook(command, { agent_id: 'helper' })).stdout).toContain('which you work for, is at a gate');
  for (const allowed of [
    hook('agenticos gate AGENT-01 --json'),
    hook('agenticos start AGENT-02', { agent_id: 'sibling' }),
    hook('ls', { session_id: 'other' }),
  ]) {
    expect(await allowed).toMatchObject({ code: 0, stdout: '' });
  }
});

test("status keeps agents' control characters from the terminal", async ({ box }) => {
  box.write('agents.json', [row('AGENT-01', { stage_label: '\u001b[2JCleared\nFAKE · complete' })]);
  expect((await box.cli(['status']).done).stdout.split('\n')[1]).toBe(
    'AGENT-01 · active · stage 1 of 3 · [2JCleared FAKE · complete',
  );
});

test('an output in a legacy code page is refused, and a real replacement character is not', async ({ box }) => {
  await box.start('AGENT-01');
  expect((await finish(box, 'stage', 'AGENT-01', Buffer.from('Café', 'latin1'))).error).toContain('save it as UTF-8');
  expect(await finish(box, 'stage', 'AGENT-01', 'The log shows \uFFFD')).toMatchObject({ stage: 2 });
});

test('wait says so when the work was finished before the waiter began', async ({ box }) => {
  box.write('agents.json', [row('AGENT-01', { status: 'complete', updated_at: '2020-01-01T00:00:00Z' })]);
  await box.start('AGENT-02');
  expect((await box.verb(['wait', 'AGENT-02', '--for', 'AGENT-01'])).message).toContain(
    'It finished "Task of AGENT-01" at 2020-01-01T00:00:00Z, before you started',
  );
});

test('status shows a connected agent whose row was erased, and that its process is gone', async ({ box }) => {
  await box.start('AGENT-01');
  const gate = await box.gate('AGENT-01');
  gate.child.kill('SIGKILL');
  await gate.done;
  box.write('agents.json', []);
  expect((await box.verb(['status'])).message).toMatch(/AGENT-01 · waiting_approval .* process gone/);
});

test('a long listing arrives whole, and a reader that leaves early is no error', async ({ box }) => {
  box.write(
    'agents.json',
    Array.from({ length: 9000 }, (_, at) => row(`A${at}`)),
  );
  expect((await box.verb(['status'])).agents).toHaveLength(9000);
  const { child, done } = box.cli(['status', '--json']);
  child.stdout.once('data', () => child.stdout.destroy());
  expect(await done).toMatchObject({ code: 0, stderr: '' });
});
