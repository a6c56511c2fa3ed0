// A day's work with three agents and a quick task, with no terminal.
import { expect, test } from '../testing/fixtures';
import { launchMission, makeRepository, oneGate } from '../testing/mission';
import { aos, held, say, tool, work } from '../testing/model';
import { range, until } from '../testing/sandbox';

const KINDS = [
  (at) => `sh check.sh ${at} 2>&1 | tail -5`,
  (at) => `git tag --force mark-${at}`,
  (at) => `touch file-${at}`,
  (at) => `mkdir -p dir-${at} && touch dir-${at}/kept`,
];
const commands = (from) => range(10).map((at) => tool('Bash', { command: KINDS[at % 4](from + at) }));
const as = (id) => `You are ${id},`;
const start = (agent_id) => aos('start', { agent_id });

test('thirty commands ask four times, and a message, a reply, a reopening and a task each arrive once', async ({
  box,
  model,
  launch,
}) => {
  test.slow();
  box.withClaude();
  box.withKey();
  makeRepository(box, { 'check.sh': 'echo 3 passing\n' });
  const steered = held();
  const [first, ...rest] = commands(0);
  model.script(as('API'), [
    start('API'),
    first,
    steered.reply,
    ...rest.slice(1),
    aos('gate', work('API', 'The endpoint')),
  ]);
  model.script(as('SYNC'), [
    start('SYNC'),
    ...commands(10),
    say('Which database should I use?'),
    aos('gate', work('SYNC', 'The store')),
  ]);
  model.script(as('DOCS'), [
    start('DOCS'),
    ...commands(20),
    aos('gate', work('DOCS', 'The guide')),
    say('Finished.'),
    aos('gate', work('DOCS', 'The guide, with an index')),
  ]);
  const app = await launch();
  const { page } = app;
  await launchMission(app, box, {
    name: 'Day',
    worktree: true,
    agents: ['API', 'SYNC', 'DOCS'].map((id) => oneGate(id)),
  });
  await app.click('Agents');
  const write = async (id, text) => {
    await app.select(id);
    await expect(app.pane()).toContainText(`Task of ${id}`);
    await app.pane().getByRole('textbox').fill(text);
  };
  const inPane = (name) => app.pane().getByRole('button', { name, exact: true });
  const approve = async (id) => {
    await app.select(id);
    await expect(app.pane()).toContainText(`Task of ${id}`);
    await inPane('Proceed').click({ timeout: 60_000 });
    await expect(app.card(id)).toContainText('complete');
  };

  await expect(app.card('API')).toContainText('Permission', { timeout: 60_000 });
  await expect(app.card('SYNC')).toContainText('Permission', { timeout: 60_000 });
  for (const rule of ['sh check.sh', 'git tag', 'touch', 'mkdir']) {
    await app.select('SYNC');
    await expect(app.pane().getByRole('group', { name: new RegExp(`Permission for Bash: ${rule}`) })).toBeVisible();
    await inPane('Allow for this mission…').click();
    await expect(page.getByLabel('Rule')).toHaveValue(new RegExp(`^Bash\\(${rule} \\*\\)`));
    await app.click('Allow');
  }

  await until(() => model.requestsOf(as('API')).length === 3);
  await write('API', 'Leave the schema alone');
  await inPane('Send').click();
  await expect(app.pane()).toContainText('Sent.');
  steered.release(rest[0]);
  await expect(app.pane()).toContainText('Received');

  await expect(app.card('SYNC')).toContainText('Which database should I use?', { timeout: 60_000 });
  await write('SYNC', 'SQLite will do');
  await page.keyboard.press('Enter');

  await approve('DOCS');
  await until(() => model.requestsOf(as('DOCS')).length === 13);
  await write('DOCS', 'Add an index too');
  await inPane('Reopen…').click();
  await app.click('Reopen');
  await expect(app.pane()).toContainText('with an index', { timeout: 60_000 });
  for (const id of ['DOCS', 'SYNC', 'API']) await approve(id);

  const idIn = ({ raw }) => /You are ([\w-]+), supervised/.exec(raw)[1];
  model.script('Fix the typo', [
    (request) => start(idIn(request)),
    (request) => aos('gate', work(idIn(request), 'Typo fixed')),
  ]);
  await page.keyboard.press('ControlOrMeta+n');
  await page.keyboard.type('Fix the typo');
  await expect(page.getByRole('dialog')).toContainText('work');
  await page.keyboard.press('Enter');
  await expect(app.pane()).toContainText('Typo fixed', { timeout: 60_000 });

  const told = [
    ['API', 'Leave the schema alone'],
    ['SYNC', 'SQLite will do'],
    ['DOCS', 'Add an index too'],
  ];
  expect(told.map(([id, words]) => model.timesTold(as(id), words))).toEqual([1, 1, 1]);
  expect(model.requestsOf('Fix the typo')).toHaveLength(2);
  const events = box
    .read('private/history/events.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const count = (action) => new Set(events.filter((each) => each.action === action).map(({ id }) => id)).size;
  expect([count('grant'), count('rule'), count('allow')]).toEqual([4, 26, 0]);
});
