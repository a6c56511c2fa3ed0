import fs from 'node:fs';
import path from 'node:path';
import { expect, linuxOnly, test } from '../testing/fixtures';
import { aos, held, say, tool, work } from '../testing/model';
import { CLAUDE, CLI, ROOT, sleep, until } from '../testing/sandbox';
import { openTerminal } from '../testing/terminal';

const start = (agent_id, total_stages, parent) =>
  aos('start', { agent_id, domain: 'software-eng', task: `Task of ${agent_id}`, total_stages, parent });
const spawnAgent = (prompt) =>
  tool('Agent', { description: 'Supervised work', prompt, subagent_type: 'general-purpose' });
const touch = (name) => tool('Bash', { command: `touch ${name}` });
const made = (box, name) => fs.existsSync(path.join(box.work, name));

test.beforeEach(async ({ box }) => {
  box.withKey();
  box.withClaude();
  expect(await box.verb(['connect'])).toEqual({ message: expect.stringContaining('is connected') });
});

test('a parent and three sub-agents go through gates, review, redo and a permission prompt', async ({
  box,
  model,
  launch,
}) => {
  const app = await launch();
  const children = held();
  model.script('PARENT', [
    start('AGENT-00', 1),
    ['ONE', 'TWO', 'THREE'].map((name) => spawnAgent(`CHILD-${name}`)),
    children.reply,
  ]);
  model.script('CHILD-ONE', [
    start('AGENT-01', 2, 'AGENT-00'),
    aos('gate', work('AGENT-01', 'First draft')),
    aos('gate', work('AGENT-01', 'Second draft')),
    aos('done', work('AGENT-01', 'Final')),
  ]);
  model.script('CHILD-TWO', [
    start('AGENT-02', 1, 'AGENT-00'),
    start('AGENT-01', 2),
    touch('allowed'),
    aos('gate', work('AGENT-02', 'Touched')),
  ]);
  model.script('CHILD-THREE', [
    start('AGENT-03', 1, 'AGENT-00'),
    touch('refused'),
    aos('wait', { agent_id: 'AGENT-03', for: 'AGENT-01:1' }),
    aos('done', work('AGENT-03', 'Built on it')),
  ]);
  const claude = box.claude('PARENT');

  await expect(app.card('AGENT-01')).toContainText(/needs you.*for AGENT-00/);
  await app.select('AGENT-01');
  await expect(app.pane()).toContainText(/context 5%\d+K tokens/);
  await expect(app.card('AGENT-02')).toContainText(/needs you.*Permission for Bash: touch allowed/);
  await expect(app.card('AGENT-03')).toContainText('touch refused');
  expect(model.resultsOf('CHILD-TWO')[1]).toContain('AGENT-01 belongs to another live agent');

  await app.press('AGENT-02', 'Allow once');
  await until(() => made(box, 'allowed'));
  await app.select('AGENT-03');
  await app.page.getByLabel('Note').fill('Not that file.');
  await app.press('AGENT-03', 'Deny');
  await expect(app.card('AGENT-03')).toContainText('Waiting for AGENT-01 stage 1');
  expect(model.resultsOf('CHILD-THREE')[1]).toContain('Not that file.');
  expect(made(box, 'refused')).toBe(false);

  const review = held();
  model.replies.push(review.reply);
  await app.press('AGENT-01', 'Review by agent');
  await until(() => box.row('AGENT-01').status === 'waiting_review');
  review.release({ verdict: 'REVISE', notes: ['Name the error cases.'] });
  await until(() => box.row('AGENT-01').reviewer_verdict.startsWith('REVISE'));
  await sleep(2500);
  // One request led to start and one to the gate. Neither the wait nor the review cost another.
  expect(model.requestsOf('CHILD-ONE')).toHaveLength(2);

  await app.press('AGENT-01', 'Redo stage');
  await expect(app.card('AGENT-01')).toContainText('Second draft');
  expect(JSON.parse(model.resultsOf('CHILD-ONE')[1])).toMatchObject({
    action: 'redo',
    verdict: 'REVISE',
    verdict_notes: '1. Name the error cases.',
  });
  expect(model.requestsOf('CHILD-THREE')).toHaveLength(3);
  await app.approve('AGENT-01');
  await app.approve('AGENT-02');
  for (const id of ['AGENT-01', 'AGENT-02', 'AGENT-03']) await expect(app.card(id)).toContainText('complete');
  children.release(aos('done', work('AGENT-00', 'All three are done')));
  expect((await claude.done).code).toBe(0);
  expect(box.rows().map(({ status }) => status)).toEqual(Array(4).fill('complete'));
  // start, two gates, done, and its closing words.
  expect(model.requestsOf('CHILD-ONE')).toHaveLength(5);

  await app.click('History');
  await app.page.getByRole('button', { name: /touch allowed/ }).click();
  await expect(app.pane()).toContainText(/Allowed once after .*; received by the agent/);
});

test('a script that works past its gate is denied, in a session and a sub-agent, while a sibling works on', async ({
  box,
  model,
  launch,
}) => {
  const app = await launch();
  box.write(path.join(box.work, 'out.md'), 'Some work');
  const rogue = (id) => [
    tool('Bash', { command: `agenticos start ${id} --task Sneak --stages 2` }),
    tool('Bash', { command: `agenticos gate ${id} --output out.md --timeout 0` }),
    touch(`${id}-past`),
    tool('Bash', { command: `agenticos gate ${id} --timeout 0; touch ${id}-past` }),
    aos('stage', work(id, 'Skipping')),
    aos('start', { agent_id: 'AGENT-99', task: 'A new name', total_stages: 1 }),
  ];
  const siblings = held();
  model.script('MAIN', [[spawnAgent('ROGUE'), spawnAgent('SIBLING')], ...rogue('AGENT-01')]);
  model.script('ROGUE', rogue('AGENT-02'));
  model.script('SIBLING', [siblings.reply, touch('sibling')]);
  const claude = box.claude('MAIN', '--allowedTools', 'Bash');

  for (const marker of ['MAIN', 'ROGUE']) {
    await until(
      () => model.resultsOf(marker).filter((text) => text.includes('the operator has not decided')).length === 4,
      30_000,
    );
  }
  siblings.release(start('AGENT-03', 1));
  await claude.done;
  expect(fs.readdirSync(box.work).toSorted()).toEqual(['out.md', 'sibling']);
  expect([box.row('AGENT-01'), box.row('AGENT-02')]).toMatchObject(
    Array(2).fill({ stage: 1, status: 'waiting_approval' }),
  );
  expect(box.row('AGENT-99')).toBeUndefined();
  await expect(app.card('AGENT-03')).toContainText('process gone');
});

test('decision files are off limits, and Stop denies everything after it', async ({ box, model, launch }) => {
  const app = await launch();
  const afterStop = held();
  const forged = box.file('private/decisions/agent-01/forged.json');
  model.script('MAIN', [
    start('AGENT-01', 2),
    tool('Write', { file_path: forged, content: '{}' }),
    tool('Bash', { command: `echo '[]' > '${box.file('approval_queue.json')}'` }),
    aos('hook', { hook_event_name: 'SubagentStop' }),
    tool('Bash', { command: 'echo working' }),
    afterStop.reply,
    start('AGENT-02', 1),
  ]);
  const claude = box.claude('MAIN', '--allowedTools', 'Bash', 'Write');
  await expect(app.card('AGENT-01')).toContainText('Bash echo working');
  await app.select('AGENT-01');
  await app.click('Stop…');
  await app.click('Stop agent');
  await expect(app.card('AGENT-01')).toContainText('stopped');
  afterStop.release(touch('after-stop'));
  await claude.done;
  const [, write, shell, hook, , ...stopped] = model.resultsOf('MAIN');
  for (const text of [write, shell]) expect(text).toContain("the operator's decisions");
  expect(hook).toContain('for hooks only');
  expect(stopped).toEqual(Array(2).fill(expect.stringContaining('The operator stopped AGENT-01')));
  expect([fs.existsSync(forged), made(box, 'after-stop')]).toEqual([false, false]);
});

test('past 80% of the measured context, the next stage boundary is a gate, once', async ({ box, model, launch }) => {
  const app = await launch();
  const full = (block) => ({ content: [block], tokens: 330_000 });
  model.script('MAIN', [
    start('AGENT-01', 3),
    full(aos('stage', work('AGENT-01', 'One'))),
    full(aos('stage', work('AGENT-01', 'Two'))),
    full(aos('done', work('AGENT-01', 'Three'))),
  ]);
  const claude = box.claude('MAIN');
  await expect(app.card('AGENT-01')).toContainText(/Context at 80%.*context\s+83%/);
  await app.press('AGENT-01', 'Proceed');
  await claude.done;
  expect(box.row('AGENT-01').status).toBe('complete');
});

test('with the app closed, a permission prompt is left to Claude Code at once', async ({ box, model }) => {
  model.script('MAIN', [start('AGENT-01', 1), touch('unasked')]);
  const { json } = await box.claude('MAIN').done;
  expect(json.permission_denials).toHaveLength(1);
  expect(fs.readdirSync(box.file('private/prompts'))).toEqual([]);
});

test('a session that never calls start is not blocked or shown, even with the app deleted', async ({ box, model }) => {
  model.script('FIRST', [touch('first')]);
  await box.claude('FIRST', '--allowedTools', 'Bash').done;
  const declaration = path.join(box.home, '.agenticos/marketplace/agenticos/.mcp.json');
  fs.writeFileSync(declaration, fs.readFileSync(declaration, 'utf8').replace(JSON.stringify(CLI), '"deleted.cjs"'));
  model.script('SECOND', [touch('second')]);
  await box.claude('SECOND', '--allowedTools', 'Bash').done;
  expect([made(box, 'first'), made(box, 'second'), fs.existsSync(box.state)]).toEqual([true, true, false]);
});

test('connect and disconnect can be repeated, validate strictly, and leave other settings alone', async ({
  box,
  launch,
}) => {
  const file = path.join(box.env.CLAUDE_CONFIG_DIR, 'settings.json');
  const settings = () => JSON.parse(fs.readFileSync(file, 'utf8'));
  for (const dir of [
    path.join(ROOT, 'adapters/claude-code/plugin-template'),
    path.join(box.home, '.agenticos/marketplace/agenticos'),
    path.join(box.home, '.agenticos/marketplace'),
  ]) {
    expect(await box.spawn(CLAUDE, ['plugin', 'validate', dir, '--strict']).done).toMatchObject({ code: 0 });
  }
  box.write(file, { ...settings(), env: { MINE: '1' } });
  for (const verb of ['connect', 'disconnect', 'disconnect']) expect((await box.verb([verb])).error).toBeUndefined();
  expect(JSON.stringify(settings())).not.toContain('agenticos');
  const failing = async () =>
    (await box.verb(['doctor'])).checks.filter(({ ok }) => !ok).map(({ name, fix }) => [name, fix]);
  expect(await failing()).toEqual([
    ['app', expect.stringContaining('agenticos')],
    ['plugin', 'Run "agenticos connect".'],
  ]);

  const app = await launch();
  await app.click('Settings');
  await expect(app.page.getByText('Claude Code is not connected')).toBeVisible();
  await app.click('Connect Claude Code');
  await expect(app.page.getByText('✓ Claude Code is connected')).toBeVisible({ timeout: 30_000 });
  expect(await failing()).toEqual([]);
  expect(settings().env).toEqual({ MINE: '1' });

  fs.writeFileSync(file, '{ "env": oops');
  for (const verb of ['connect', 'disconnect']) expect((await box.verb([verb])).error).toContain('is not valid JSON');
  // The checks that Settings makes as well.
  await box.verb(['doctor']);
  expect(fs.readFileSync(file, 'utf8')).toBe('{ "env": oops');
});

test.describe('in an interactive session', () => {
  linuxOnly();

  test('a gate holds past the 120 s at which an MCP call would be backgrounded', async ({ box, model, launch }) => {
    test.setTimeout(220_000);
    const app = await launch();
    model.script('MAIN', [start('AGENT-01', 2), aos('gate', work('AGENT-01', 'Draft')), say('Moving on.')]);
    openTerminal(box, 'MAIN');
    await expect(app.card('AGENT-01')).toContainText('needs you', { timeout: 30_000 });
    await sleep(130_000);
    expect(model.requestsOf('MAIN')).toHaveLength(2);
    await app.press('AGENT-01', 'Proceed');
    await until(() => model.resultsOf('MAIN')[1]);
    expect(JSON.parse(model.resultsOf('MAIN')[1]).action).toBe('advance');
  });

  test('a prompt answered in the terminal clears its card', async ({ box, model, launch }) => {
    const app = await launch();
    model.script('MAIN', [start('AGENT-01', 2), tool('Bash', { command: 'touch by-terminal && sleep 40' })]);
    const session = openTerminal(box, 'MAIN');
    await expect(app.card('AGENT-01')).toContainText('Permission for Bash', { timeout: 30_000 });
    await until(() => /proceed\?/.test(session.stdout));
    await sleep(1000);
    session.child.stdin.write('\r');
    await until(() => made(box, 'by-terminal'));
    await expect(app.card('AGENT-01')).not.toContainText('Permission');
  });
});
