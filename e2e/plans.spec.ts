import { expect, test } from '../testing/fixtures';
import { commitFiles, launchMission, makeRepository, oneGate } from '../testing/mission';
import { aos, held, say, tool, work } from '../testing/model';
import { until } from '../testing/sandbox';

const start = (agent_id) => aos('start', { agent_id });
const write = (file_path, content) => tool('Write', { file_path, content });
const gate = (id, output) => aos('gate', work(id, output));
const as = (id) => `You are ${id},`;

/** Scripts a conversation from wherever it is taken up again. Returns what each step is answered, as that comes. */
function goesOn(model, id, steps) {
  const results = [];
  let at = 0;
  const next = (request) => {
    if (at) results.push(request.results.at(-1));
    const step = steps[at++] ?? say('Finished.');
    return typeof step === 'function' ? step() : step;
  };
  model.script(as(id), Array(20).fill(next));
  return results;
}

test.beforeEach(({ box }) => void (box.withKey(), box.withClaude()));

test('workers wait for each other between stages, with one place, through a pause and a kill', async ({
  box,
  model,
  launch,
}) => {
  test.setTimeout(180_000);
  const git = makeRepository(box);
  const api = held();
  model.script(as('UI'), [start('UI'), write('app/page.js', 'page\n'), aos('stage', work('UI', 'Sketched'))]);
  goesOn(model, 'API', [start('API'), api.reply, api.reply]);
  const agents = [
    oneGate('UI', {
      role: 'Frontend engineer',
      owns: ['app/**', '!app/api/**'],
      stages: [{ label: 'Sketching' }, { label: 'Connecting', after: ['API:1'] }],
    }),
    oneGate('API', {
      role: 'Backend engineer',
      owns: ['app/api/**'],
      stages: [{ label: 'Designing' }, { label: 'Finishing', after: ['UI'] }],
    }),
    oneGate('DOCS', { worktree: false, after: ['API'] }),
  ];
  let app = await launch();
  const member = (id) => app.page.getByRole('listitem', { name: id });
  const slow = { timeout: 40_000 };
  const mission = { name: 'Shop', goal: 'Sell more hats', worktree: true, parallel: 1, permission_mode: 'acceptEdits' };
  await launchMission(app, box, { ...mission, agents });

  await expect(member('API')).toContainText('working, stage 1', slow);
  await expect(member('UI')).toContainText('stage 2 waits for API:1');
  expect(model.requestsOf(as('UI'))).toHaveLength(3);
  expect(model.requestsOf(as('UI'))[0].raw).toMatch(/Sell more hats.*Frontend engineer/);

  await member('UI').getByRole('button', { name: 'Stop…' }).click();
  await app.page.getByRole('dialog').getByRole('button', { name: /^Stop/ }).click();
  await member('UI').getByRole('button', { name: 'Continue…' }).click();
  await app.click('Start worker');
  await expect(member('UI')).toContainText('stage 2 waits for API:1');
  await until(() => model.requestsOf(as('API')).length === 2, slow.timeout);
  await app.click('Pause');
  await expect(member('API')).toContainText('paused');
  await app.click('Resume');
  await expect(member('API')).toContainText('working, stage 1', slow);
  await until(() => model.requestsOf(as('API')).length === 3, slow.timeout);
  await app.kill();
  // Its first worker may have heard of the Stop before it ended.
  const heardStop = model.requestsOf(as('UI'))[3]?.results.at(-1).includes('The operator stopped UI');
  expect(model.requestsOf(as('UI'))).toHaveLength(heardStop ? 4 : 3);

  const toldUi = goesOn(model, 'UI', [
    start('UI'),
    tool('Read', { file_path: 'app/api/hats.js' }),
    write('app/api/hats.js', 'mine\n'),
    gate('UI', 'Connected'),
  ]);
  const toldApi = goesOn(model, 'API', [
    start('API'),
    write('app/api/hats.js', 'list of hats\n'),
    gate('API', 'The design of the hats route'),
    tool('Read', { file_path: 'app/page.js' }),
    gate('API', 'Finished'),
  ]);
  const copyIn = ({ raw }) => /copy at (.*?)\. Do not/.exec(raw)[1];
  model.script(as('DOCS'), [
    start('DOCS'),
    (request) => tool('Read', { file_path: `${copyIn(request)}/app/api/hats.js` }),
    (request) => write(`${copyIn(request)}/lost.md`, 'lost\n'),
    gate('DOCS', 'Read it'),
  ]);
  app = await launch();
  await app.click('Missions');
  await app.click('Resume');
  await app.click('Agents');
  await expect(app.card('API')).toContainText('Backend engineer');
  for (const id of ['API', 'UI', 'API', 'DOCS']) {
    await expect(app.card(id).getByRole('button', { name: 'Proceed' })).toBeVisible(slow);
    await expect(app.card(id)).not.toContainText('Waiting for');
    await app.approve(id);
  }
  await until(() => model.resultsOf(as('DOCS')).length === 4);
  expect(toldUi.slice(0, 3)).toEqual([
    expect.stringContaining('The design of the hats route'),
    expect.stringContaining('list of hats'),
    expect.stringContaining('UI may edit only'),
  ]);
  expect(toldApi.slice(2, 4).join()).toMatch(/Approved.*Connected.*page/s);
  expect(model.resultsOf(as('DOCS')).slice(1, 3).join()).toMatch(/list of hats.*is thrown away/s);
  await app.click('Missions');
  await app.click('Merge…');
  await app.page
    .getByRole('dialog')
    .getByRole('button', { name: /^Merge/ })
    .click();
  await until(() => git('rev-list', '--count', 'main') === '3');
});

test('a worker on older work is marked, held, and given the newer code', async ({ box, model, launch }) => {
  test.setTimeout(180_000);
  makeRepository(box, { list: 'start\n' });
  const busy = held();
  for (const id of ['A', 'B']) model.script(as(id), [start(id), write(`${id}.txt`, `${id}\n`), gate(id, 'Done')]);
  model.script(as('C'), [start('C'), busy.reply, aos('gate', { agent_id: 'C' }), tool('Read', { file_path: 'A.txt' })]);
  const app = await launch();
  const slow = { timeout: 40_000 };
  const agents = [oneGate('A'), oneGate('B', { after: ['A'] }), oneGate('C', { after: ['A'] })];
  await launchMission(app, box, { name: 'Lists', worktree: true, permission_mode: 'acceptEdits', agents });
  await app.click('Agents');
  await app.approve('A', slow);
  await app.approve('B', slow);
  // Its last words must not take a step of the next script.
  await until(() => model.requestsOf(as('B')).length === 4, slow.timeout);

  commitFiles(box, { 'A.txt': 'mine\n' });
  const rework = (id, file) => [
    start(id),
    tool('Read', { file_path: 'A.txt' }),
    write(file, 'both\n'),
    gate(id, 'Again'),
  ];
  goesOn(model, 'A', rework('A', 'A.txt'));
  goesOn(model, 'B', rework('B', 'more.txt'));
  await app.click('Missions');
  await app.click('Merge…');
  await app.page
    .getByRole('dialog')
    .getByRole('button', { name: /conflict/i })
    .click();
  await expect(app.page.getByRole('dialog')).toContainText('Nothing was changed');
  await app.click('Cancel');
  await app.click('Ask the agent to resolve');
  await app.click('Agents');
  await app.approve('A', slow);

  await expect(app.card('C')).toContainText('Built on older work of A.');
  await app.press('C', 'Bring up to date');
  await app.click('Missions');
  busy.release(write('early.txt', 'early\n'));
  await app.page.getByRole('listitem', { name: 'B' }).getByRole('button', { name: 'Bring up to date' }).click();
  await until(() => model.resultsOf(as('C')).length === 4, slow.timeout);
  expect(model.resultsOf(as('C')).slice(1).join()).toMatch(/cannot work on stage 1.*newly approved work of A.*both/s);
  await expect(app.page.getByRole('listitem', { name: 'B' })).toContainText('at its gate', slow);
  expect(box.read('outputs/agent-b-stage-1.diff').match(/^\+\+\+.*/gm)).toEqual(['+++ b/more.txt']);
});
