import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '../testing/fixtures';
import { startGithub } from '../testing/github';
import { launchMission, makeRepository, nodeCommand, oneGate, writeHook, isRunning } from '../testing/mission';
import { goesOn } from '../testing/goes-on';
import { aos, say, tool, work } from '../testing/model';
import { until } from '../testing/sandbox';

const start = (agent_id) => aos('start', { agent_id });
const write = (file_path, content) => tool('Write', { file_path, content });
const bash = (command) => tool('Bash', { command });
const TOKEN = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');

const filesUnder = (dir) =>
  fs
    .readdirSync(dir, { recursive: true })
    .map((name) => path.join(dir, name))
    .filter((file) => fs.lstatSync(file).isFile());
const holding = (dir, text) => filesUnder(dir).filter((file) => fs.readFileSync(file).includes(text));

test.beforeEach(({ box }) => void (box.withKey(), box.withClaude()));

test('a mission goes through set-up, a conflict, its resolution and a pull request', async ({ box, model, launch }) => {
  test.setTimeout(180_000);
  const git = makeRepository(box, {
    'routes.js': 'home\n',
    '.gitignore': 'deps/\n.env\n',
    '.worktreeinclude': '.env\n',
  });
  const github = await startGithub(box, git);
  Object.assign(box.env, github.env);
  box.write(path.join(box.work, '.env'), 'PORT=3000\n');
  box.write(path.join(box.work, 'deps/left'), '');
  box.write(path.join(box.work, 'unpushed.txt'), 'mine\n');
  git('add', 'unpushed.txt');
  git('commit', '-q', '-m', 'Not pushed');
  for (const id of ['CART', 'SEARCH']) {
    model.script(`You are ${id},`, [
      start(id),
      bash('cat .env deps/made'),
      write('routes.js', `home\n${id.toLowerCase()}\n`),
      aos('gate', work(id, `Added ${id}. Thanks @octocat, closes #1`)),
    ]);
  }
  const app = await launch();
  const { page } = app;
  const dialog = page.getByRole('dialog');
  const member = (id) => page.getByRole('listitem', { name: id });
  const ready = path.join(box.dir, 'ready');

  await test.step('the launch says what agents will not have, and a failed set-up can be retried', async () => {
    const setup = [
      nodeCommand(
        box,
        'compiler',
        `if (!fs.existsSync(${JSON.stringify(ready)})) console.log('no compiler'), process.exit(3)`,
      ),
      'mkdir deps && echo built> deps/made',
    ];
    const mission = { name: 'Shop routes', worktree: true, permission_mode: 'acceptEdits', allow: ['Bash'], setup };
    await launchMission(
      app,
      box,
      { ...mission, agents: [oneGate('CART'), oneGate('SEARCH')] },
      {
        review: () =>
          expect(dialog).toContainText(
            /last commit of main, under ~\/AgenticOS\/worktrees.*ignored files: deps\/.*Copied in.*\.env.*Set-up runs in each/,
          ),
      },
    );
    for (const id of ['CART', 'SEARCH'])
      await expect(member(id)).toContainText(/Set-up failed.*exited with code 3.*no compiler/s);
    expect(model.requests).toEqual([]);
    box.write(ready, '');
    for (const id of ['CART', 'SEARCH']) {
      await member(id).getByRole('button', { name: 'Continue…' }).click();
      await app.click('Start worker');
    }
    await member('CART').getByRole('button', { name: 'Activity' }).click();
    await expect(page.getByRole('log')).toContainText('$ mkdir deps');
    await app.click('Agents');
    model.replies.push({ verdict: 'PASS' });
    await app.press('CART', 'Review by agent');
    await expect(app.card('CART')).toContainText('PASS');
    for (const id of ['CART', 'SEARCH']) await app.approve(id);
    expect(model.resultsOf('You are CART,')[1]).toBe('PORT=3000\nbuilt');
  });

  await test.step('the conflict names both agents, and does not hold the other up', async () => {
    await app.click('Missions');
    await app.click('Create pull request…');
    await expect(dialog).toContainText('SEARCH conflicts in routes.js with CART.');
    await dialog.getByLabel('Message for CART').fill('Add the cart route');
    await app.click('Push and create');
    await expect(page.getByRole('group', { name: 'In the way of SEARCH' })).toContainText('routes.js with CART');
    await expect.poll(() => github.pulls).toMatchObject([{ title: 'Shop routes', baseRefName: 'main' }]);
    expect(github.pulls[0].body).toMatch(
      /```text\nDrafting\n\nSummary: Added CART. Thanks @octocat, closes #1\n```\s+Review: \*\*PASS/,
    );
  });

  await test.step('there is nothing more to push, and a resolution by hand must be pushed', async () => {
    await expect(page.locator('.mission .notice')).toContainText('The approved code of CART is on');
    await app.click('Create pull request…');
    await expect(dialog).toContainText(/Update the pull request.*No commit will be made/);
    await expect(dialog.getByRole('button', { name: 'Push' })).toBeDisabled();
    await app.click('Cancel');
    await app.click('Resolve by hand…');
    await dialog.getByRole('button', { name: 'Copy' }).first().click();
    expect(await app.electron.evaluate(({ clipboard }) => clipboard.readText())).toMatch(
      /git cherry-pick agenticos\S+search$/,
    );
    await app.click('Done');
    await expect(dialog.getByRole('alert')).toContainText(/into-main has no change to routes.js.*Commit and push/);
    await app.click('Cancel');
  });

  await test.step('the agent resolves it, and that comes back as a gate', async () => {
    goesOn(model, 'You are SEARCH,', [
      bash('cat routes.js'),
      aos('gate', work('SEARCH', 'Too early')),
      bash("printf 'home\\ncart\\nsearch\\n' > routes.js"),
      aos('gate', work('SEARCH', 'Kept both routes')),
    ]);
    await app.click('Ask the agent to resolve');
    await expect(member('SEARCH')).toContainText('at its gate');
    expect(model.timesTold('You are SEARCH,', 'SEARCH conflicts in routes.js with CART')).toBe(1);
    const [marked, early] = model.resultsOf('You are SEARCH,').slice(-3);
    expect([marked, early]).toEqual(
      [/<<<<<<<.*cart.*search/s, /Conflict markers are still/].map(expect.stringMatching),
    );
    await app.click('Agents');
    await app.approve('SEARCH');
    await app.click('Missions');
    await expect(page.getByRole('group', { name: 'In the way of SEARCH' })).toHaveCount(0);
    await app.click('Create pull request…');
    await app.click('Push');
    await expect(dialog).toHaveCount(0);
    const [{ headRefName: head }, ...more] = github.pulls;
    expect(more).toEqual([]);
    expect(github.remote('log', '--format=%s', head)).toBe('Task of SEARCH\nAdd the cart route\nStart');
    expect(github.remote('show', `${head}:routes.js`)).toBe('home\ncart\nsearch');
    expect(github.remote('ls-tree', '--name-only', head)).toBe('.gitignore\n.worktreeinclude\nREADME.md\nroutes.js');
    await expect(page.getByRole('button', { name: 'Open the pull request' })).toBeVisible();
  });

  await test.step('the archive is listed, and can be run again', async () => {
    await expect(page.getByText('✓ finished')).toBeVisible();
    await app.click('Archive…');
    await app.click('Archive');
    const archive = page.getByRole('region', { name: 'Archives' });
    await expect(archive).toContainText('Shop routes');
    expect([
      git('worktree', 'list').split('\n').length,
      git('for-each-ref', 'refs/agenticos', 'refs/heads/agenticos'),
    ]).toEqual([1, '']);
    await archive.getByRole('button', { name: 'Run again' }).click();
    await expect(page.getByLabel('Set-up')).toHaveValue(/mkdir deps/);
  });
});

test('our key reaches the model alone, and a likely secret is flagged and masked', async ({ box, model, launch }) => {
  const git = makeRepository(box);
  const dump = (name) =>
    nodeCommand(
      box,
      name,
      `fs.writeFileSync(${JSON.stringify(path.join(box.tmp, name))}, JSON.stringify(process.env))`,
    );
  for (const hook of ['post-checkout', 'pre-commit']) writeHook(box, hook, dump(hook));
  model.script('You are API,', [
    start('API'),
    bash(`${dump('shell')}; echo ${TOKEN} > token.txt; echo plain-code > code.txt`),
    aos('gate', work('API', 'Done')),
    bash('rm token.txt'),
    aos('gate', work('API', 'Without the token')),
  ]);
  const app = await launch();
  await launchMission(app, box, {
    name: 'Keys',
    worktree: true,
    allow: ['Bash'],
    setup: dump('setup'),
    agents: [oneGate('API')],
  });
  await app.click('Agents');
  await expect(app.card('API')).toContainText('Likely secret in token.txt (github)');
  model.replies.push(say('Nothing found.'), { verdict: 'REVISE' });
  await app.press('API', 'Research more');
  await app.click('Start research');
  await expect(app.pane()).toContainText('Nothing found.');
  await app.press('API', 'Review by agent');
  await app.press('API', 'Redo stage');
  const [research, review] = model.requests.filter(({ marker }) => !marker).map(({ raw }) => raw);
  expect(research).not.toContain('plain-code');
  expect(review).toMatch(/plain-code.*\+\[secret removed\]/);
  await expect(app.card('API')).toContainText('Without the token');
  await app.approve('API');
  await app.click('Missions');
  await app.click('Merge…');
  await app.click('Merge into main');
  await expect(app.page.getByText('✓ finished')).toBeVisible();
  await app.click('Archive…');
  await app.click('Archive');
  await expect(app.page.getByText('Archived.')).toBeVisible();

  expect(git('log', '-p', '--all')).not.toContain(TOKEN);
  expect(holding(box.state, TOKEN)).toEqual([]);
  expect(fs.readdirSync(box.tmp).toSorted()).toEqual(['post-checkout', 'pre-commit', 'setup', 'shell']);
  expect(holding(box.dir, 'sk-test-key')).toEqual([]);
  expect(model.requestsOf('You are API,')[0].headers['x-api-key']).toBe('sk-test-key');
});

test("workers, set-up and git get the tools of the user's login shell", async ({ box, model, launch }) => {
  test.skip(process.platform === 'win32', 'Windows has no login shell.');
  makeRepository(box);
  fs.chmodSync(
    box.write(path.join(box.home, 'nvm/bin/my-tool'), '#!/bin/sh\necho "$1 $FROM_PROFILE" >> "$HOME/ran"\n'),
    0o755,
  );
  // As iTerm2's shell integration does, it prints escape codes with no line break.
  const profile = `printf '\\033]1337;RemoteHost=me\\007'; export PATH="$HOME/nvm/bin:$PATH" FROM_PROFILE=yes ANTHROPIC_API_KEY=other`;
  box.write(path.join(box.home, '.bash_profile'), profile);
  Object.assign(box.env, { SHELL: '/bin/bash', TERM: '' });
  writeHook(box, 'post-checkout', 'my-tool git');
  model.script('You are API,', [start('API'), bash('my-tool worker'), aos('gate', work('API', 'Done'))]);
  const app = await launch();
  await launchMission(app, box, {
    name: 'Tools',
    worktree: true,
    allow: ['Bash'],
    setup: 'my-tool setup',
    agents: [oneGate('API')],
  });
  await until(() => box.row('API').status === 'waiting_approval');
  expect(fs.readFileSync(path.join(box.home, 'ran'), 'utf8')).toBe('git yes\nsetup yes\nworker yes\n');
  expect(model.requests[0].headers['x-api-key']).toBe('sk-test-key');
});

test('a kill in mid-merge changes nothing, and the merge can be made afterwards', async ({ box, launch }) => {
  const git = makeRepository(box);
  let app = await launch();
  await launchMission(app, box, { name: 'Killed', worktree: true, agents: [oneGate('API')] }, { ownTerminals: true });
  await until(async () => (await box.verb(['start', 'API'])).status);
  box.write(path.join(JSON.parse(box.read('private/plans/agent-api.json')).folder, 'a.js'), 'a\n');
  await box.gate('API');
  await app.click('Agents');
  await app.approve('API');
  const [entered, released] = ['entered', 'released'].map((name) => path.join(box.tmp, name));
  writeHook(box, 'pre-commit', `touch '${entered}'; until [ -f '${released}' ]; do sleep 0.1; done`);
  async function merge() {
    fs.rmSync(entered, { force: true });
    await app.click('Merge into main');
    await until(() => fs.existsSync(entered));
  }
  await app.click('Missions');
  await app.click('Merge…');
  await merge();
  await app.click('Stop');
  await expect(app.page.getByRole('dialog')).toContainText('was cancelled');
  await merge();
  await app.kill();
  box.write(released, '');
  app = await launch();
  expect([git('log', '--format=%s'), git('status', '--porcelain')]).toEqual(['Start', '']);
  await app.click('Missions');
  await app.click('Merge…');
  await merge();
  await expect.poll(() => git('log', '--format=%s')).toBe('Task of API\nStart');
  expect(git('worktree', 'list')).not.toContain('landing-');
});

test('checks are named at launch, and a failure on the combined code stops the merge', async ({ box, launch }) => {
  const git = makeRepository(box, {
    'check.sh':
      'echo "ok 1 - starts"\nwhile [ -e "$HOME/hold" ]; do sleep 0.1; done\n[ -e a ] && [ -e b ] || exit 0\necho "not ok 2 - a and b clash"\nexit 1\n',
  });
  const app = await launch();
  const dialog = app.page.getByRole('dialog');
  const agents = ['A', 'B'].map((id) => oneGate(id, { stages: [{ label: 'Drafting', run: 'sh check.sh' }] }));
  const review = () => expect(dialog).toContainText('Checked at a gate with: sh check.sh');
  await launchMission(app, box, { name: 'Pair', worktree: true, agents }, { ownTerminals: true, review });
  await app.click('Agents');
  for (const id of ['A', 'B']) {
    await until(async () => (await box.verb(['start', id])).status);
    const { folder } = JSON.parse(box.read(`private/plans/agent-${id.toLowerCase()}.json`));
    box.write(path.join(folder, id.toLowerCase()), 'new\n');
    await box.gate(id);
    await expect(app.card(id)).toContainText('needs you');
    await app.approve(id);
  }
  await app.click('Missions');
  await app.click('Merge…');
  await expect(dialog).toContainText('these checks run on the combined codesh check.sh');
  const hold = box.write(path.join(box.home, 'hold'), '');
  await app.click('Merge into main');
  await expect(dialog.getByRole('log')).toContainText('ok 1 - starts');
  await app.click('Stop');
  await expect(dialog.getByRole('alert')).toContainText('The checks were cancelled');
  fs.rmSync(hold);
  await app.click('Merge after checking again');
  await expect(dialog.locator('mark')).toHaveText('not ok 2 - a and b clash');
  await expect(dialog.getByRole('button', { name: 'Ask B to resolve' })).toBeVisible();
  await app.click('Cancel');
  await expect(app.page.getByRole('group', { name: 'In the way of B' })).toContainText('a and b clash');
  expect(git('log', '--format=%s')).toBe('Start');
  await app.click('Merge…');
  await app.click('Merge anyway');
  await expect.poll(() => git('log', '--format=%s')).toBe('Task of B\nTask of A\nStart');
  await expect(app.page.getByRole('group', { name: 'In the way of B' })).toHaveCount(0);
  await app.click('History');
  await expect(app.page.getByText('Merge anyway').first()).toBeVisible();
});

test('a kill of the app ends a running check, which then runs again', async ({ box, launch }) => {
  test.skip(process.platform === 'win32', 'It finds the check with ps.');
  const run = 'echo $$ > pid; echo began; until [ -e go ]; do sleep 0.1; done';
  const pid = () => Number(fs.readFileSync(path.join(box.work, 'pid'), 'utf8'));
  let app = await launch();
  const agents = [oneGate('A', { stages: [{ label: 'Drafting', run }] })];
  await launchMission(app, box, { name: 'Killed', agents }, { ownTerminals: true });
  await until(async () => (await box.verb(['start', 'A'])).status);
  await box.gate('A');
  const first = await until(pid);
  await app.kill();
  await until(() => !isRunning(first));
  app = await launch();
  const second = await until(() => pid() !== first && pid());
  await app.select('A');
  await app.page.getByRole('tab', { name: 'Checks' }).click();
  await expect(app.pane().getByRole('log')).toContainText('began');
  await app.click('Cancel checks');
  await until(() => !isRunning(second));
  box.write(path.join(box.work, 'go'), '');
  await app.click('Run again');
  await expect(app.pane()).toContainText('passed in');
});
