// Working with a session in its terminal, from the window.
import { expect, linuxOnly, test } from '../testing/fixtures';
import { aos, held, say, tool, work } from '../testing/model';
import { row, sleep, until } from '../testing/sandbox';
import { ESCAPE, openTerminal } from '../testing/terminal';

linuxOnly();

const start = aos('start', { agent_id: 'A', task: 'Add a store', total_stages: 1 });

async function send(app, text) {
  await app.pane().getByRole('textbox').fill(text);
  await app.pane().getByRole('button', { name: 'Send', exact: true }).click();
}

test('an idle terminal is woken, asked about, and reopened, and is told each thing once', async ({
  box,
  model,
  launch,
}) => {
  test.slow();
  box.withClaude();
  box.withKey();
  await box.verb(['connect']);
  const options = ['Postgres', 'SQLite'].map((label) => ({ label, description: `Keep the data in ${label}` }));
  const ask = tool('AskUserQuestion', {
    questions: [{ question: 'Which database?', header: 'DB', multiSelect: false, options }],
  });
  let interrupted = false;
  const tests = tool('Bash', { command: 'ls missing' });
  model.script('MAIN', [
    start,
    say('Shall I add a cache too?'),
    ask,
    [say('SQLite it is. First a look around.'), tests],
    () => (interrupted ? aos('gate', work('A', 'Draft')) : held().reply()),
    say('Finished.'),
    aos('gate', work('A', 'With an index')),
  ]);
  const app = await launch();
  const card = app.card('A');
  const session = openTerminal(box, 'MAIN');
  await expect(card).toContainText('Shall I add a cache too?', { timeout: 30_000 });
  await app.press('A', 'Reply');
  await expect(app.pane().getByRole('textbox')).toBeFocused();
  await app.page.keyboard.type('No cache');
  await app.page.keyboard.press('Enter');
  await expect(app.pane()).toContainText(/No cache.*Received/);

  await app
    .pane()
    .getByRole('radio', { name: /SQLite/ })
    .check();
  await app.pane().getByRole('button', { name: 'Answer' }).click();
  await until(() => model.requestsOf('MAIN').length === 5);
  expect(model.resultsOf('MAIN')[1]).toContain('"Which database?"="SQLite"');
  await expect(app.pane()).toContainText(/First a look around.*ls missing.*failed, exit 2.*No such file/);

  session.press(ESCAPE);
  await expect(card).toContainText('was interrupted');
  interrupted = true;
  await send(app, 'Carry on');
  await app.press('A', 'Proceed');
  await expect(card).toContainText('complete');
  await until(() => model.requestsOf('MAIN').length === 7);

  await app.pane().getByRole('textbox').fill('Add an index');
  await app.pane().getByRole('button', { name: 'Reopen…' }).click();
  await expect(app.page.getByRole('dialog')).toContainText('in its own terminal');
  await app.click('Reopen');
  await expect(app.pane()).toContainText('With an index');
  await sleep(1000);
  expect(['No cache', 'Carry on', 'Add an index'].map((words) => model.timesTold('MAIN', words))).toEqual([1, 1, 1]);
  expect(model.requestsOf('MAIN')).toHaveLength(8);

  await app.pane().getByRole('textbox').fill('Too late');
  const { host, process: server } = JSON.parse(box.read('private/agents/agent-a.json')).owner;
  for (const { pid } of [host, server]) process.kill(pid, 'SIGKILL');
  await expect(card).toContainText('process gone');
  await expect(app.pane().getByRole('button', { name: 'Send', exact: true })).toHaveCount(0);
  await expect(app.pane().getByRole('textbox')).toHaveValue('Too late');
});

test('a message is offered only to an agent that can take one, and a refused one stays in the box', async ({
  box,
  model,
  launch,
}) => {
  box.withClaude();
  box.withKey();
  await box.verb(['connect']);
  box.seed([row('FILE')]);
  await box.start('SCRIPT');
  model.script('MAIN', [start, tool('Bash', { command: 'true' }), held().reply]);
  box.claude('MAIN');
  const app = await launch();
  for (const id of ['FILE', 'SCRIPT']) {
    await app.select(id);
    await expect(app.pane()).toContainText(`Task of ${id}`);
    await expect(app.pane().getByRole('button', { name: 'Send', exact: true })).toHaveCount(0);
  }
  await app.select('A');
  await send(app, 'x'.repeat(9000));
  await expect(app.pane().getByRole('alert')).toContainText('a message holds 8,000');
  await expect(app.pane().getByRole('textbox')).toHaveValue(/^x{9000}$/);
  await send(app, 'On second thoughts');
  await expect(app.pane()).toContainText(/On second thoughts.*Sent/);
  await app.click('Take back');
  await expect(app.pane().getByRole('textbox')).toHaveValue('On second thoughts');
});
