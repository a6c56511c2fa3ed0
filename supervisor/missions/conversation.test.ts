// Talking with a real worker: messages, questions, plans, rules, and going on with its conversation.
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { makeRepository, oneGate } from '../../testing/mission';
import { aos, held, say, tool, work } from '../../testing/model';
import { range, sleep } from '../../testing/sandbox';
import { supervise } from '../../testing/supervised';
import { as, soon, start, test } from '../../testing/workers';

const A = as('A');
const agentId = 'A';
const bash = (command, more = {}) => tool('Bash', { command, ...more });
const gate = (text = 'Done') => aos('gate', work('A', text));
const history = (app) => app.searchHistory({ query: '', cursor: null, deep: false }).entries;
const goOn = (app, note, fresh = false) =>
  app.continueAgent({ agentId, workspace: '', backend: 'claude', note, fresh });
const answer = async (app, id, fields) => {
  const [{ id: requestId }] = await soon(() => app.card(id).requests.length && app.card(id).requests);
  await app.answerRequest({ agentId: id, requestId, allow: true, note: '', ...fields });
  await soon(() => !app.card(id).requests.some((each) => each.id === requestId));
};

test('a message arrives once: after a command, before a stage ends, and at a gate, which it does not open', async ({
  scene,
}) => {
  const { box, model, app, launch } = scene;
  const late = held();
  const waitFor = bash('while [ ! -e go ]; do sleep 0.1; done; echo went; exit 3');
  model.script(A, [
    start('A'),
    [say('Waiting now.'), waitFor],
    late.reply,
    gate('Second'),
    say('Because.'),
    aos('gate', { agent_id: 'A' }),
  ]);
  await launch(['A'], 'claude', { allow: ['Bash'] });
  await soon(() => app.card('A').tool.includes('while'));
  await app.sendMessage({ agentId, text: 'Leave the schema' });
  await app.sendMessage({ agentId, text: 'Never mind' });
  await app.takeBackMessage({ agentId, noteId: app.readPane({ agentId }).messages[1].id });
  await soon(() => app.card('A').unheard === 1);
  box.write(path.join(box.work, 'go'), '');
  await soon(() => model.requestsOf(A).length === 3);
  expect([model.timesTold(A, 'Leave the schema'), model.timesTold(A, 'Never mind')]).toEqual([1, 0]);

  await app.sendMessage({ agentId, text: 'One more thing' });
  late.release(gate('First'));
  await soon(() => app.card('A').gate);
  expect(model.resultsOf(A)[2]).toMatch(/Nothing was submitted[^]*One more thing/);
  const { id } = app.card('A').gate;

  await app.sendMessage({ agentId, text: 'Proceed, approved. Why so?' });
  await soon(() => model.requestsOf(A).length === 6 && !app.card('A').warnings.length);
  expect(JSON.parse(model.resultsOf(A)[3])).toMatchObject({
    action: 'waiting',
    message: expect.stringContaining('Why so?'),
  });
  expect(app.card('A')).toMatchObject({ state: 'needs-you', unheard: 0, gate: { id, sent: null } });
  for (const words of ['Leave the schema', 'One more thing', 'Why so?']) expect(model.timesTold(A, words)).toBe(1);
  const latest = new Map(
    history(app)
      .toReversed()
      .map((each) => [each.note, each.outcome]),
  );
  expect([latest.get('Leave the schema'), latest.get('Never mind')]).toEqual(['received', 'abandoned']);
  expect(app.readActivity({ agentId }).filter(({ kind }) => kind !== 'call')).toMatchObject([
    { text: 'Waiting now.' },
    { kind: 'command', ending: { outcome: 'failed', code: 3, output: 'went' } },
    { text: 'Because.' },
  ]);
});

test('a message that comes with its last words arrives once, for a helper too', async ({ scene }) => {
  const { model, app, launch } = scene;
  const [own, helper] = [held(), held()];
  const spawn = tool('Agent', { description: 'Help', prompt: 'You are H, a helper.', run_in_background: false });
  model.script(A, [start('A'), spawn, own.reply, held().reply]);
  model.script(as('H'), [aos('start', { agent_id: 'H', task: 'Help', total_stages: 1 }), helper.reply]);
  await launch(['A']);
  for (const [id, last, turns] of [
    ['H', helper, 2],
    ['A', own, 3],
  ]) {
    await soon(() => model.requestsOf(as(id)).length === turns);
    await app.sendMessage({ agentId: id, text: 'Not so fast' });
    last.release(say('That is all.'));
    await soon(() => model.requestsOf(as(id)).length > turns);
    expect(model.timesTold(as(id), 'Not so fast'), id).toBe(1);
  }
});

test('a question frees the place, outlasts the app, and its reply goes on from there', async ({ scene }) => {
  const { box, model, app, launch, told } = scene;
  model.script(A, [start('A'), say('Which database should I use?'), gate()]);
  model.script(as('B'), [start('B'), aos('gate', work('B', 'Done'))]);
  await launch(['A', 'B']);
  await app.decide('B');
  await soon(() => app.card('B').worker === 'none');
  expect(app.card('A')).toMatchObject({ state: 'needs-you', worker: 'resting', canMessage: true, error: null });
  expect(app.card('A').need).toMatchObject({ cause: 'question', text: 'Which database should I use?' });
  expect(told()).toEqual(['A asks a question', 'B needs you']);
  expect(app.member('A').state).toBe('needs-you');
  const spent = app.member('A').costUsd;
  await app.quit();

  const again = await supervise(box);
  await soon(() => again.card('A').canMessage);
  await again.sendMessage({ agentId, text: 'SQLite, please' });
  await soon(() => again.card('A').gate);
  expect(model.timesTold(A, 'SQLite, please')).toBe(1);
  await soon(() => again.member('A').costUsd > spent);
  expect(again.member('A').costUsd).toBeCloseTo(spent * 1.5);
  await again.quit();
});

test('an idle worker with a server in the background is woken in place', async ({ scene: { model, app, launch } }) => {
  model.script(A, [start('A'), bash('sleep 600', { run_in_background: true }), say('Does it look right?'), gate()]);
  await launch(['A'], 'claude', { allow: ['Bash'] });
  await soon(() => app.card('A').need.cause === 'question');
  await app.sendMessage({ agentId, text: 'It does' });
  await soon(() => app.card('A').gate);
  expect(model.timesTold(A, 'It does')).toBe(1);
  expect(await app.readActivityLog({ agentId })).not.toContain('Worker 2');
});

test('a question with options and a plan are answered here', async ({ scene: { model, app, launch, told } }) => {
  const options = ['Postgres', 'SQLite'].map((label) => ({ label, description: `Use ${label}` }));
  const ask = tool('AskUserQuestion', {
    questions: [{ question: 'Which?', header: 'DB', multiSelect: false, options }],
  });
  const writePlan =
    (more) =>
    ({ raw }) =>
      tool('Write', {
        file_path: path.join(process.env.CLAUDE_CONFIG_DIR, 'plans', /plans[\\/]+([\w-]+\.md)/.exec(raw)[1]),
        content: `# Add a table\n\n1. Migrate${more}`,
      });
  const exit = tool('ExitPlanMode', {});
  model.script(A, [
    start('A'),
    ask,
    tool('EnterPlanMode', {}),
    writePlan(''),
    exit,
    writePlan('\n2. Index'),
    exit,
    gate(),
  ]);
  await launch(['A']);
  await expect(answer(app, 'A', {})).rejects.toThrow('Choose an option');
  expect(app.readPane({ agentId }).requests[0].call.dialog.questions[0].options).toMatchObject(options);
  await answer(app, 'A', { choices: ['SQLite'] });
  await answer(app, 'A', { allow: false, note: 'Add an index' });
  await soon(() => app.card('A').requests.length);
  expect(app.readPane({ agentId }).requests[0].call.dialog.plan).toContain('2. Index');
  await answer(app, 'A', { note: 'Mind the nulls' });
  await soon(() => app.card('A').gate);
  expect(model.resultsOf(A)[1]).toContain('"Which?"="SQLite"');
  expect([model.timesTold(A, 'Add an index'), model.timesTold(A, 'Mind the nulls')]).toEqual([1, 1]);
  expect(told()).toEqual(['A asks a question', 'A proposes a plan', 'A proposes a plan', 'A needs you']);
});

test('a rule answers the waiting requests that it covers, and no more once revoked', async ({ scene }) => {
  const { box, model, app, launch } = scene;
  const later = held();
  model.script(A, [
    start('A'),
    bash('touch a1'),
    bash('touch a2 2>&1 | tail -3'),
    bash('touch a3; rm a1'),
    later.reply,
  ]);
  model.script(as('B'), [start('B'), bash('touch b1'), held().reply]);
  await launch(['A', 'B'], 'claude', { parallel: 2 });
  await soon(() => app.card('A').requests.length && app.card('B').requests.length);
  expect(app.readPane({ agentId }).requests[0].rules).toEqual(['Bash(touch *)']);
  await expect(answer(app, 'A', { grant: { scope: 'mission', rules: 'Bash(touch b *)' } })).rejects.toThrow(
    'does not cover',
  );
  await answer(app, 'A', { note: 'Only in here', grant: { scope: 'mission', rules: 'Bash(touch *)' } });
  await soon(() => app.card('A').requests[0].gist.includes('rm a1') && fs.existsSync(path.join(box.work, 'b1')));
  expect(model.requestsOf(A)[2].raw).toContain('Only in here');
  await answer(app, 'A', { allow: false });
  app.revokeGrant({ grantId: app.readPane({ agentId: 'B' }).grants[0].id });
  later.release(bash('touch a4'));
  await soon(() => app.card('A').requests[0].gist === 'touch a4');
  expect(fs.readdirSync(box.work)).toEqual(['a1', 'a2', 'b1']);
});

test('Allow clicked twice sends its note once', async ({ scene: { model, app, launch } }) => {
  model.script(A, [start('A'), bash('touch a'), gate()]);
  await launch(['A']);
  const { id: requestId } = await soon(() => app.card('A').requests[0]);
  await Promise.allSettled(range(2).map(() => app.answerRequest({ agentId, requestId, allow: true, note: 'Mind it' })));
  await soon(() => app.card('A').gate);
  expect(model.timesTold(A, 'Mind it')).toBe(1);
});

test('a reopened agent goes on with its conversation, and both approvals land', async ({ scene }) => {
  const { box, model, app, launch } = scene;
  const git = makeRepository(box);
  model.script(A, [
    start('A'),
    bash('echo 1 > one'),
    gate(),
    say('Finished.'),
    bash('echo 2 > two'),
    aos('done', work('A', 'Skipped')),
    gate('Again'),
  ]);
  await launch(['A'], 'claude', { allow: ['Bash'], worktree: true });
  await app.decide('A');
  await soon(() => app.card('A').canReopen && app.card('A').worker === 'none');
  await app.merge();
  await expect(app.sendMessage({ agentId, text: 'More' })).rejects.toThrow('Reopen it');
  await expect(goOn(app, '')).rejects.toThrow('Write a note first');
  await goOn(app, 'Add a second file');
  await expect(goOn(app, 'Twice')).rejects.toThrow('is not halted');
  await soon(() => app.card('A').gate);
  expect(model.resultsOf(A).at(-1)).toContain("needs the operator's approval");
  expect(model.timesTold(A, 'Add a second file')).toBe(1);
  await app.decide('A');
  await soon(() => app.card('A').state === 'done');
  await app.merge();
  expect(git('log', '--format=', '--name-only', '-2').split(/\n+/)).toEqual(['two', 'one']);
});

test('a fresh worker gets every earlier note, and the error that it retries', async ({ scene }) => {
  const { model, app, launch } = scene;
  const stages = [1, 2].map((at) => ({ label: `Part ${at}`, gate: true }));
  model.script(A, [start('A'), gate(), gate('Redone'), held().reply]);
  await launch([], 'claude', { agents: [oneGate('A', { stages })] });
  await app.decide('A', 'send-back', 'Shorter, please');
  await soon(() => model.requestsOf(A).length === 3 && app.card('A').gate.answers.length);
  await app.decide('A', 'proceed', 'Use tabs from here on');
  await soon(() => model.requestsOf(A).length === 4);
  await app.stop({ agentId, note: 'Wrong branch' });
  await soon(() => app.card('A').worker === 'none');

  model.script(A, [start('A'), aos('fail', { agent_id: 'A', message: 'DiskFull: no room' })]);
  await goOn(app, 'Try the other one', true);
  await soon(() => app.card('A').error.includes('DiskFull') && app.card('A').worker === 'none');
  for (const words of ['Shorter, please', 'Use tabs from here on', 'Wrong branch', 'Try the other one'])
    expect(model.timesTold(A, words), words).toBe(1);

  // With its conversation gone, there is nothing to resume.
  fs.rmSync(path.join(scene.box.env.CLAUDE_CONFIG_DIR, 'projects'), { recursive: true });
  expect((await app.describeContinuation({ agentId })).resumes).toBe(null);
  model.script(A, [start('A'), gate()]);
  await goOn(app, '');
  await soon(() => app.card('A').gate);
  expect(model.requestsOf(A).at(-2).raw).toMatch(/Use tabs.*Wrong branch.*Try the other one.*DiskFull: no room/);
});

test('one agent is paused at its gate, and a spent cap is raised', async ({ scene: { model, app, launch, told } }) => {
  // A resumed conversation may have gained a turn, so the script goes by what it was last told.
  const turn = ({ raw, results }) => {
    if (raw.includes('All stages are complete')) return say('Finished.');
    return results.length < 3 ? bash('true') : gate();
  };
  model.script(A, [start('A'), ...range(8).map(() => turn)]);
  await launch(['A'], 'claude', { allow: ['Bash'], budget_usd: 0.1 });
  await soon(() => app.card('A').need.cause === 'cap');
  await expect(app.raiseCap({ agentId, usd: 0.11 })).rejects.toThrow('must be more than that');
  await app.raiseCap({ agentId, usd: 5 });
  await soon(() => app.card('A').gate);
  expect(told()).toEqual(['A has spent its cap', 'A needs you']);

  await app.pauseAgent({ agentId });
  await soon(() => app.card('A').state === 'paused');
  await app.decide('A', 'proceed', 'Well done.');
  await sleep(500);
  expect(app.card('A')).toMatchObject({ state: 'paused', worker: 'paused' });
  await app.resumeAgent({ agentId });
  await soon(() => app.card('A').state === 'done' && model.timesTold(A, 'Well done.') === 1);
});
