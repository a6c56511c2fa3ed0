import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '../testing/fixtures';
import { isRunning, launchMission, lingering, makeRepository, oneGate, workerPid } from '../testing/mission';
import { goesOn } from '../testing/goes-on';
import { aos, held, tool, work } from '../testing/model';
import { row, sleep, until } from '../testing/sandbox';

const start = (agent_id) => aos('start', { agent_id });
const write = (file_path, content) => tool('Write', { file_path, content });
const as = (id) => `You are ${id},`;
const member = (app, id) => app.page.getByRole('listitem', { name: id });

test.beforeEach(({ box }) => void (box.withKey(), box.withClaude()));

test('a three-agent mission goes from the form to merge and archive', async ({ box, model, launch }) => {
  test.setTimeout(180_000);
  const git = makeRepository(box);
  const app = await launch();
  const { page } = app;
  model.script(as('AGENT-01'), [
    tool('Bash', { command: 'echo early' }),
    start('AGENT-01'),
    write('docs/not-mine.md', 'x'),
    write('api/sync.js', 'export const sync = "first";\n'),
    aos('done', work('AGENT-01', 'Skipping the gate')),
    aos('gate', work('AGENT-01', 'First version')),
    write('api/sync.js', 'export const sync = "second";\n'),
    aos('gate', work('AGENT-01', 'Second version')),
  ]);
  model.script(as('AGENT-02'), [
    start('AGENT-02'),
    tool('Read', { file_path: 'api/sync.js' }),
    write('tests/sync.js', 'test\n'),
    aos('gate', work('AGENT-02', 'Tests')),
  ]);
  model.script(as('AGENT-03'), [start('AGENT-03'), aos('stage', work('AGENT-03', 'The outline')), held().reply]);

  await test.step('the form', async () => {
    await app.click('Missions');
    await app.click('New mission');
    await page.getByLabel('Name').fill('Bookmark sync');
    await page.getByLabel('Workspace').fill(box.work);
    await page.getByLabel('A git worktree for each agent').check();
    await page.getByLabel('Permissions').selectOption('acceptEdits');
    const agent = (number) => page.getByRole('group', { name: `Agent ${number}` });
    for (const [at, owns] of ['api/**', 'tests', '**/*.js'].entries()) {
      if (at) await app.click('Add agent');
      await agent(at + 1)
        .getByLabel('Task')
        .fill(`Part ${at + 1}`);
      await agent(at + 1)
        .getByLabel('Owns')
        .fill(owns);
      await agent(at + 1)
        .getByLabel('Stage label')
        .fill('Drafting');
    }
    await agent(1).getByLabel('Check').fill('Authentication runs first');
    await agent(2).getByLabel('After').fill('AGENT-01');
    await agent(3).getByLabel('Gate').uncheck();
    await agent(3).getByRole('button', { name: 'Add stage' }).click();
    await agent(3).getByLabel('Stage label').last().fill('Writing');
    await app.click('Launch…');
    await expect(agent(3)).toContainText('overlaps "api/**" of AGENT-01');
    await agent(3).getByLabel('Owns').fill('docs/**');
    await app.answerDialog('showSaveDialog', { filePath: path.join(box.dir, 'saved.yaml') });
    await app.click('Save…');
    await expect
      .poll(async () => (await box.verb(['mission', 'check', path.join(box.dir, 'saved.yaml')])).message)
      .toContain('is sound');
    await app.click('Launch…');
    await expect(page.getByRole('dialog')).toContainText(`3 agents will work on ${box.work}Paid by your API key.`);
    await app.click('Launch workers');
    await expect(page.getByRole('img', { name: /AGENT-01: at its gate.*AGENT-02: blocked by AGENT-01/ })).toBeVisible();
    await member(app, 'AGENT-01').getByRole('button', { name: 'Activity' }).click();
    await expect(page.getByRole('log')).toContainText('> Write sync.js');
  });

  await test.step('the plan binds, and the reviewer gets the diff and the check', async () => {
    const [early, , foreign, , skip] = model.resultsOf(as('AGENT-01'));
    expect([early, foreign, skip]).toEqual(
      [/start tool before anything/, /may edit only api/, /needs the operator's approval/].map(expect.stringMatching),
    );
    await member(app, 'AGENT-01').getByRole('button', { name: 'Show agent' }).click();
    await page.getByRole('tab', { name: 'Code' }).click();
    await expect(app.pane()).toContainText(
      /To check: Authentication runs first.*api\/sync.js.*new file.*\+export const sync = "first"/s,
    );
    model.replies.push((request) => ({
      verdict:
        /Authentication runs first/.test(request.raw) && /\+export const sync/.test(request.raw) ? 'REVISE' : 'PASS',
    }));
    await app.press('AGENT-01', 'Review by agent');
    await app.press('AGENT-01', 'Redo stage');
    await expect(app.card('AGENT-01')).toContainText('Second version');
    expect(model.requestsOf(as('AGENT-02'))).toEqual([]);
  });

  await test.step('a dependent starts from the approved code, not from later edits', async () => {
    const { folder } = JSON.parse(box.read('private/plans/agent-01.json'));
    box.write(path.join(folder, 'api/sync.js'), 'export const sync = "never shown";\n');
    await app.approve('AGENT-01');
    await expect(app.card('AGENT-02')).toContainText('needs you');
    expect(model.requestsOf(as('AGENT-02'))[0].raw).toContain('Second version');
    expect(model.resultsOf(as('AGENT-02'))[1]).toContain('"second"');
    await app.approve('AGENT-02');
  });

  await test.step('a killed worker, and Continue', async () => {
    goesOn(model, as('AGENT-03'), [write('docs/guide.md', 'guide\n'), aos('gate', work('AGENT-03', 'The guide'))]);
    process.kill(workerPid(box, 'AGENT-03'), 'SIGKILL');
    await expect(app.card('AGENT-03')).toContainText(/WorkerEnded.*SIGKILL/);
    await app.press('AGENT-03', 'Continue');
    await app.click('Start worker');
    await expect(app.card('AGENT-03')).toContainText(/needs you.*2\/2/);
    expect(model.requestsOf(as('AGENT-03')).at(-1).raw).toContain('The outline');
    await app.approve('AGENT-03');
  });

  await test.step('a conflict holds only its own agent back; then merge', async () => {
    await app.click('Missions');
    await expect(page.getByText(/finished · \$[1-9]/)).toBeVisible();
    box.write(path.join(box.work, 'docs/guide.md'), 'mine\n');
    git('add', '.');
    git('commit', '-q', '-m', 'Mine');
    await app.click('Merge…');
    await app.click('Merge into main');
    await expect(page.getByRole('group', { name: 'In the way of AGENT-03' })).toContainText(
      'AGENT-03 conflicts in docs/guide.md with main',
    );
    expect([git('show', 'HEAD:docs/guide.md'), git('log', '--format=%s'), git('status', '--porcelain')]).toEqual([
      'mine',
      'Part 2\nPart 1\nMine\nStart',
      '',
    ]);
    git('reset', '-q', '--hard', 'HEAD~3');
    await app.click('Merge…');
    await app.click('Merge into main');
    await expect.poll(() => git('ls-files')).toBe('README.md\napi/sync.js\ndocs/guide.md\ntests/sync.js');
    expect(git('show', 'HEAD:api/sync.js')).toContain('"second"');
  });

  await test.step('archive', async () => {
    await app.click('Archive…');
    await app.click('Archive');
    await expect(page.getByText(/Archived\. Unmerged work was kept/)).toBeVisible();
    await expect(page.getByRole('region', { name: 'Archives' })).toContainText(/agent-01 was kept because/);
    const [name] = fs.readdirSync(box.file('archive'));
    expect(fs.readdirSync(box.file('archive', name))).toEqual(
      expect.arrayContaining([
        'README.md',
        'mission.yaml',
        'decisions.md',
        'agent-01-stage-1.diff',
        'agent-01-review.md',
        'agent-03-stage-2.md',
      ]),
    );
    expect(
      JSON.parse(box.read('archive', name, 'decisions.json'))
        .map(({ action }) => action)
        .toSorted(),
    ).toEqual(['advance', 'advance', 'advance', 'redo']);
    expect([box.rows(), fs.readdirSync(box.file('outputs')), git('worktree', 'list').split('\n').length]).toEqual([
      [],
      [],
      2,
    ]);

    model.script(as('AGENT-01'), [start('AGENT-01'), aos('gate', work('AGENT-01', 'Other work'))]);
    await launchMission(app, box, { name: 'Later', agents: [oneGate('AGENT-01')] });
    await until(() => box.row('AGENT-01').status === 'waiting_approval');
    expect(model.requestsOf(as('AGENT-01')).at(-1).raw).not.toContain('Second version');
    expect(box.read('archive', name, 'agent-01-stage-1.md')).toContain('Second version');
  });
});

test('Stop kills the whole process tree, and the next worker takes the free place', async ({ box, model, launch }) => {
  const app = await launch();
  model.script(as('AGENT-01'), [start('AGENT-01'), tool('Bash', { command: lingering(box, 'pid') })]);
  model.script(as('AGENT-02'), [start('AGENT-02'), aos('gate', work('AGENT-02', 'Draft'))]);
  await launchMission(app, box, {
    name: 'Pair',
    parallel: 1,
    model: 'haiku',
    allow: ['Bash'],
    agents: [oneGate('AGENT-01'), oneGate('AGENT-02')],
  });
  const grandchild = await until(() => Number(fs.readFileSync(path.join(box.work, 'pid'), 'utf8')), 40_000);
  await expect(member(app, 'AGENT-02')).toContainText('queued');
  await app.click('Agents');
  const worker = workerPid(box, 'AGENT-01');
  await app.select('AGENT-01');
  await app.click('Stop…');
  await app.click('Stop agent');
  await expect(app.card('AGENT-02')).toContainText('needs you');
  expect([isRunning(worker), isRunning(grandchild)]).toEqual([false, false]);
  expect(model.requestsOf(as('AGENT-02'))[0].body.model).toContain('haiku');
});

test('quitting asks first, a crash leaves no orphan, and the mission resumes at the same gate', async ({
  box,
  model,
  launch,
}) => {
  let app = await launch();
  model.script(as('AGENT-01'), [start('AGENT-01'), aos('gate', work('AGENT-01', 'Draft'))]);
  await launchMission(app, box, { name: 'Solo', agents: [oneGate('AGENT-01')] });
  await expect(member(app, 'AGENT-01')).toContainText('at its gate');
  let worker = workerPid(box, 'AGENT-01');
  await app.answerDialog('showMessageBox', { response: 0 });
  await app.electron.evaluate((electron) => electron.app.quit());
  await expect
    .poll(() => app.electron.evaluate(() => globalThis.lastDialog?.message))
    .toBe('Quit and stop 1 running worker?');
  expect(isRunning(worker)).toBe(true);

  for (const end of [() => app.kill(), () => app.answerDialog('showMessageBox', { response: 1 }).then(app.quit)]) {
    await end();
    await until(() => !isRunning(worker));
    const requests = model.requests.length;
    app = await launch();
    await expect(app.card('AGENT-01')).toContainText(/paused.*A decision is kept/);
    await expect(app.page.getByRole('banner')).not.toContainText('failed');
    await app.click('Missions');
    await expect(app.page.getByText('■ paused')).toBeVisible();
    expect(model.requests).toHaveLength(requests);
    goesOn(model, as('AGENT-01'), [aos('gate', { agent_id: 'AGENT-01' })]);
    await app.click('Resume');
    await expect(member(app, 'AGENT-01')).toContainText('at its gate');
    // It rests there until it is spoken to.
    expect(model.requests).toHaveLength(requests);
    await app.click('Agents');
    await app.select('AGENT-01');
    await app.pane().getByRole('textbox').fill('Still there?');
    await app.click('Send');
    await until(() => model.requests.length === requests + 1);
    await until(() => isRunning(JSON.parse(box.read('private/agents/agent-01.json')).gate.waiter.pid));
    worker = workerPid(box, 'AGENT-01');
  }
  await app.click('Agents');
  await app.approve('AGENT-01');
  await expect(app.card('AGENT-01')).toContainText('complete');
});

test('Continue takes over a file agent that ran out of context, on the login and without the key', async ({
  box,
  model,
  launch,
}) => {
  box.withLogin();
  box.write('outputs/agent-07-stage-1.md', 'What stage one found');
  box.write('agents.json', [
    row('AGENT-07', {
      stage: 2,
      total_stages: 2,
      status: 'error',
      error_msg: 'ContextExhausted: Context limit reached at stage 2',
    }),
  ]);
  model.script(as('AGENT-07'), [start('AGENT-07'), aos('gate', work('AGENT-07', 'Stage two'))]);
  const app = await launch();
  await app.press('AGENT-07', 'Continue');
  await app.click('Use your Claude Code login');
  await app.page.getByLabel('Workspace').fill(box.work);
  await expect(app.page.getByRole('dialog')).toContainText('Paid by your Claude Code login');
  await app.click('Start worker');
  await app.approve('AGENT-07');
  await expect(app.card('AGENT-07')).toContainText('complete');
  expect(model.requests[0].raw).toContain('What stage one found');
  expect(JSON.stringify(model.requests.map(({ headers }) => headers))).not.toContain('sk-test-key');
});

test('mission run launches from a terminal; an error can be retried, and the cap ends a worker', async ({
  box,
  model,
  launch,
}) => {
  const app = await launch();
  model.script(as('AGENT-01'), [
    start('AGENT-01'),
    aos('fail', { agent_id: 'AGENT-01', message: 'ToolError: no network' }),
  ]);
  const file = box.write(path.join(box.dir, 'plan.json'), {
    name: 'Capped',
    workspace: 'work',
    budget_usd: 0.5,
    agents: [oneGate('AGENT-01', { stages: [{ label: 'Drafting', run: 'npm test' }] })],
  });
  const { stderr, code } = await box.cli(['mission', 'run', file, '--yes']).done;
  expect([code, stderr]).toEqual([
    0,
    `Workspace: ${box.work}\nChecked at a gate with: npm test\nPaid by your API key.\n`,
  ]);
  expect((await box.verb(['mission', 'run', file, '--yes'])).error).toContain(
    'AGENT-01 belongs to the mission "Capped"',
  );
  await expect(app.card('AGENT-01')).toContainText('ToolError: no network');

  goesOn(model, as('AGENT-01'), Array(9).fill(aos('status', {})));
  await app.press('AGENT-01', 'Retry');
  await app.click('Start worker');
  await expect(app.card('AGENT-01')).toContainText(/needs you.*Raise cap/);
  expect(model.requests.length).toBeLessThan(9);
});

test('Copy prompt serves an own terminal, and the plan still binds', async ({ box, model, launch }) => {
  const app = await launch();
  await launchMission(
    app,
    box,
    { name: 'By hand', agents: [oneGate('AGENT-01'), oneGate('AGENT-02', { after: ['AGENT-01'] })] },
    { ownTerminals: true },
  );
  await member(app, 'AGENT-01').getByRole('button', { name: 'Copy prompt' }).click();
  await expect
    .poll(() => app.electron.evaluate(({ clipboard }) => clipboard.readText()))
    .toContain('1. Drafting. End it with `gate`.');
  expect((await box.verb(['start', 'AGENT-02'])).error).toContain('only when AGENT-01 is approved');
  expect(await box.verb(['start', 'AGENT-01'])).toMatchObject({ total_stages: 1 });
  const gate = await box.gate('AGENT-01');
  await app.click('Agents');
  await app.approve('AGENT-01');
  await gate.done;
  await expect.poll(async () => (await box.verb(['start', 'AGENT-02'])).status).toBe('active');
  await sleep(300);
  expect(model.requests).toEqual([]);
});
