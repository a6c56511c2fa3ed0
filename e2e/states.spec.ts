// Each way that a real session can stop, resume or change hands: its card, and its one notification.
import fs from 'node:fs';
import path from 'node:path';
import { keyOf } from '../shared/names';
import { expect, linuxOnly, test as base } from '../testing/fixtures';
import { aos, held, say, tool, work } from '../testing/model';
import { watchNotifications } from '../testing/notifications';
import { CLAUDE, sleep, until } from '../testing/sandbox';
import { ESCAPE, openTerminal } from '../testing/terminal';

const start = (agent_id = 'A') => aos('start', { agent_id, task: 'Add a store', total_stages: 2 });
const gate = aos('gate', work('A', 'Draft'));
const touch = (name) => tool('Bash', { command: `touch ${name}` });
const helper = (prompt) => tool('Agent', { description: 'Help', prompt, subagent_type: 'general-purpose' });
const forever = () => held().reply;
const ownerOf = (box) => JSON.parse(box.read('private/agents', `${keyOf('A')}.json`)).owner;
const made = (box, name) => fs.existsSync(path.join(box.work, name));

const test = base.extend({
  /** The app in the tray. `toldOnce` waits long enough for a second notification to show. */
  scene: async ({ box, desktop, model, launch }, use) => {
    Object.assign(box.withClaude(), { CLAUDE_CODE_MAX_RETRIES: '0' });
    box.withKey();
    await box.verb(['connect']);
    const told = watchNotifications(desktop);
    const app = await launch();
    await app.native('hide');
    const toldOnce = async (pattern) => {
      await until(() => told().length);
      await sleep(3000);
      expect(told()).toEqual([expect.stringMatching(pattern)]);
    };
    await use({ box, model, app, told, toldOnce, card: app.card('A') });
  },
});

linuxOnly();

const ENDINGS = {
  'a question': [
    say('Which database should I use?\n1. Postgres\n2. SQLite'),
    'asks a question',
    'Which database should I use?',
  ],
  'words of its own': [say('That will do.'), 'ended its turn', 'That will do.'],
  'a usage limit': [{ status: 429 }, 'reached a limit', '429'],
  'a low balance': [{ status: 400, message: 'Your credit balance is too low' }, 'reached a limit', 'too low'],
  'a refused key': [{ status: 401 }, 'got an error from the model', 'API'],
};

for (const [name, [reply, says, detail]] of Object.entries(ENDINGS)) {
  test(`interactive: a turn that ends with ${name}`, async ({ scene: { box, model, card, toldOnce } }) => {
    let answered = false;
    model.script('MAIN', [start(), () => (answered ? forever()() : reply), forever()]);
    const session = openTerminal(box, 'MAIN');
    await expect(card).toContainText(new RegExp(`needs you.*A · work.*It ${says}`), { timeout: 30_000 });
    await expect(card).toContainText(detail);
    await toldOnce(`A ${says}`);
    answered = true;
    await session.type('Go on');
    await expect(card.locator('.state')).toHaveText('working');
  });

  test(`headless: a turn that ends with ${name}`, async ({ scene: { box, model, card, toldOnce } }) => {
    model.script('MAIN', [start(), reply]);
    await box.claude('MAIN').done;
    await expect(card).toContainText(new RegExp(`process gone.*It ${says}.*Continue`));
    await toldOnce(detail.replace('?', ''));
  });
}

test('Esc at a gate: Proceed is kept, and the card says who must act', async ({ scene }) => {
  const { box, model, app, card, told } = scene;
  model.script('MAIN', [start(), gate, aos('gate', { agent_id: 'A' }), forever()]);
  const session = openTerminal(box, 'MAIN');
  await until(() => told().length, 30_000);
  session.press(ESCAPE);
  await expect(card).toContainText('It was interrupted');
  await app.native('show');
  await app.press('A', 'Proceed');
  await expect(card).toContainText(/needs you.*It was interrupted.*Proceed is kept until it asks again.*Reply/);
  expect(box.row('A').stage).toBe(1);
  await session.type('Go on');
  await expect(card).toContainText(/working.*2\/2/);
});

test('a supervised sub-agent works on through Esc, and is gone when its parent ends it', async ({ scene }) => {
  const { box, model, card, toldOnce } = scene;
  let interrupted = false;
  const end = ({ results }) => tool('TaskStop', { task_id: /agentId: (\w+)/.exec(results[0])[1] });
  model.script('MAIN', [helper('CHILD'), (request) => (interrupted ? end(request) : forever()())]);
  model.script('CHILD', [start(), forever()]);
  const session = openTerminal(box, 'MAIN');
  await until(() => model.requestsOf('CHILD').length === 2, 30_000);
  session.press(ESCAPE);
  await until(() => model.requestsOf('MAIN')[1].closed);
  await expect(card.locator('.state')).toHaveText('working');
  interrupted = true;
  await session.type('End it');
  await expect(card).toContainText('process gone');
  await toldOnce('A has lost its process');
});

test('/clear leaves the work to a fresh worker', async ({ scene: { box, model, card } }) => {
  model.script('MAIN', [start(), say('Done for now.')]);
  const session = openTerminal(box, 'MAIN');
  await expect(card).toContainText('ended its turn', { timeout: 30_000 });
  await session.type('/clear');
  await expect(card).toContainText(/needs you.*It lost its conversation.*Continue/);
});

test('a turn that ends to await a helper is still working', async ({ scene: { box, model, card, told } }) => {
  model.script('MAIN', [start(), helper('CHILD'), say('I will wait for it.')]);
  model.script('CHILD', [forever()]);
  openTerminal(box, 'MAIN');
  await until(() => model.requestsOf('MAIN').length === 3, 30_000);
  await sleep(2000);
  await expect(card.locator('.state')).toHaveText('working');
  expect(told()).toEqual([]);
});

test('a resumed session has its card back, interactive or headless', async ({ scene: { box, model, card } }) => {
  const second = held();
  model.script('MAIN', [start(), say('Later.'), second.reply]);
  const { json } = await box.claude('MAIN').done;
  await expect(card).toContainText('process gone');
  const headless = box.claude('Go on', '--resume', json.session_id);
  await expect(card.locator('.state')).toHaveText('working');
  await expect(card.getByRole('button', { name: 'Continue' })).toHaveCount(0);
  second.release(say('Which one?'));
  await headless.done;
  await expect(card).toContainText('process gone');
  openTerminal(box, `--resume ${json.session_id}`);
  await expect(card).toContainText(/needs you.*Which one\?/, { timeout: 30_000 });
});

test('a server that dies is restarted; one that stays dead fails closed, and the card says so', async ({ scene }) => {
  const { box, model, card, toldOnce } = scene;
  const [first, second] = [held(), held()];
  const skill = tool('Skill', { skill: 'agenticos:supervised-work' });
  model.script('MAIN', [skill, start(), first.reply, second.reply, forever()]);
  openTerminal(box, '--allowedTools Bash,Skill -- MAIN');
  await until(() => model.requestsOf('MAIN').length === 3, 30_000);
  expect(model.resultsOf('MAIN')[1]).toContain('Started as A');
  const { pid } = ownerOf(box).process;
  process.kill(pid, 'SIGKILL');
  await sleep(300);
  first.release(aos('status', {}));
  await until(() => ownerOf(box).process.pid !== pid && model.requestsOf('MAIN').length === 4);
  await expect(card.locator('.state')).toHaveText('working');

  process.kill(ownerOf(box).process.pid, 'SIGKILL');
  await expect(card).toContainText(/needs you.*It is not enforced/);
  await expect(card.getByRole('button', { name: 'Continue' })).toHaveCount(0);
  second.release(touch('unwatched'));
  await until(() => model.requestsOf('MAIN').length === 5);
  expect(made(box, 'unwatched')).toBe(false);
  await toldOnce('A is not enforced');
});

test('a session whose hooks are turned off is not enforced', async ({ scene: { box, model, card, toldOnce } }) => {
  model.script('MAIN', [start(), forever()]);
  const managed = ['--managed-settings', '{"allowManagedHooksOnly":true}'];
  box.claude('MAIN', ...managed, '--allowedTools', 'mcp__plugin_agenticos_aos');
  await expect(card).toContainText(/needs you.*It is not enforced/, { timeout: 30_000 });
  await toldOnce('A is not enforced');
});

test('a permission request that outlives its hook stays on the card', async ({ scene }) => {
  const { box, model, card, toldOnce } = scene;
  const file = path.join(box.home, '.agenticos/marketplace/agenticos/hooks/hooks.json');
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replaceAll('3900', '2'));
  model.script('MAIN', [start(), touch('late'), forever()]);
  const session = openTerminal(box, 'MAIN');
  await expect(card).toContainText(/needs you.*touch late.*Answer it in its terminal/, { timeout: 30_000 });
  await toldOnce(/A asks for permission \| Bash \(in work\)/);
  session.press('\r');
  await expect(card.locator('.state')).toHaveText('working');
});

test('a Deny that comes after the terminal allowed it is not recorded as received', async ({ scene }) => {
  const { box, model, app, card } = scene;
  const ask = held();
  const slow = tool('Bash', { command: 'touch ran; sleep 6' });
  model.script('MAIN', [start(), helper('CHILD'), slow, forever()]);
  model.script('CHILD', [ask.reply]);
  const session = openTerminal(box, 'MAIN');
  await expect(card).toContainText('touch ran', { timeout: 30_000 });
  ask.release(touch('other'));
  await expect(card).toContainText('1 of 2');
  await sleep(1000);
  session.press('\r');
  await until(() => made(box, 'ran'));
  await app.native('show');
  await app.select('A');
  await app.page
    .getByRole('group', { name: /touch ran/ })
    .getByRole('button', { name: 'Deny' })
    .click();
  await until(() => model.requestsOf('MAIN').length === 4);
  await sleep(1000);
  await app.click('History');
  await app.page.getByRole('button', { name: /touch ran/ }).click();
  await expect(app.pane()).toContainText(/Denied.*closed without reaching the agent/);
});

test('a helper is held while its parent is at a gate', async ({ scene: { box, model, card } }) => {
  const late = held();
  model.script('MAIN', [start(), helper('CHILD'), gate]);
  model.script('CHILD', [late.reply]);
  box.claude('MAIN', '--allowedTools', 'Bash');
  await expect(card).toContainText('needs you', { timeout: 30_000 });
  late.release(touch('behind-the-gate'));
  await until(() => model.resultsOf('CHILD')[0]?.includes('which you work for, is at a gate'));
  expect(made(box, 'behind-the-gate')).toBe(false);
});

test('an approval stays in its project, and a session with no id gets one', async ({ scene }) => {
  const { box, model, app, card } = scene;
  model.script('FIRST', [start(), gate]);
  const first = box.claude('FIRST');
  await expect(card).toContainText('needs you', { timeout: 30_000 });
  first.child.kill('SIGKILL');
  await expect(card).toContainText('process gone');
  await app.native('show');
  await app.press('A', 'Proceed');

  const own = aos('gate', work('add-a-store', 'Mine'));
  model.script('OTHER', [start(), gate, aos('start', { task: 'Add a store', total_stages: 2 }), own]);
  box.spawn(CLAUDE, ['-p', 'OTHER'], { cwd: box.tmp });
  await expect(app.card('add-a-store')).toContainText(/needs you.*add-a-store · tmp/, { timeout: 30_000 });
  const refusal = expect.stringMatching(/another project.*call start with the id A-2/);
  expect(model.resultsOf('OTHER').slice(0, 2)).toEqual([refusal, refusal]);
  expect(box.row('A').stage).toBe(1);
});

test('Allow once is offered only for a command that is wholly shown', async ({ scene: { box, model, app, card } }) => {
  const command = 'npm run build && npm run test && npm run lint && rm -rf ./data/WWWWWWW';
  model.script('MAIN', [start(), tool('Bash', { command })]);
  box.claude('MAIN');
  await app.native('show');
  await expect(card).toContainText('rm -rf', { timeout: 30_000 });
  const isCut = () => card.locator('.news p').evaluate((line) => line.scrollHeight > line.clientHeight + 1);
  await card.evaluate(({ style }) => (style.width = '700px'));
  await expect(card.getByRole('button', { name: 'Allow once' })).toBeVisible();
  expect(await isCut()).toBe(false);
  await card.evaluate(({ style }) => (style.width = '280px'));
  await expect(card.getByRole('button')).toHaveText(['Read the request']);
  expect(await isCut()).toBe(true);
});

test('an ordinary session has a small card, and is never answered or recorded', async ({ scene }) => {
  const { box, model, app, toldOnce } = scene;
  const last = held();
  model.script('Tidy', [touch('tidied'), last.reply]);
  const session = openTerminal(box, "'Tidy the docs'");
  const small = app.page.getByRole('region', { name: 'Other sessions', includeHidden: true });
  await expect(small).toContainText(/work.*needs you in its terminal.*touch tidied.*Tidy the docs/, {
    timeout: 30_000,
  });
  await toldOnce('A session in work needs you in its terminal');
  session.press('\r');
  await expect(small).toContainText('working');
  last.release(say('Tidied.'));
  await expect(small).toContainText('idle');
  expect([box.rows(), fs.readdirSync(box.file('private/history'))]).toEqual([[], []]);
  await session.type('/exit');
  await expect(small).toHaveCount(0);
});
