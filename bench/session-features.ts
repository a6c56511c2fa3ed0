// What the operator does with a session that has our hooks. Each takes a scale, 1 or 10, and returns its timings by name.
import { now, range, sleep } from '../testing/sandbox';
import { hookedAgent } from './agent-features';
import { markdown } from './inputs';
import { openTab, press, shows, singleOut } from './page';

const ID = 'SESSION';

async function timePermission(app, { hook }) {
  const askedAt = now();
  const answered = hook('PermissionRequest', 'Bash', { command: 'ls' }).then(now);
  const shownAt = await app.shown(shows('Allow once', 'article'));
  const clickedAt = await app.press(ID, 'Allow once');
  return {
    'permission prompt to card: 100 agents': shownAt - askedAt,
    'Allow once to agent: 100 agents': (await answered) - clickedAt,
  };
}

async function timeMessage(app, { ran }, scale) {
  await app.inPage(`type('#note', ${JSON.stringify(markdown(700 * scale).replace(/\s+/g, ' '))})`);
  const sent = await app.time(press('Send', '.composer'), shows('Sent.', '.messages'));
  const calledAt = now();
  await ran('ls', 'README.md');
  return {
    'sending a message: 700 letters': sent,
    "the agent's next call to Received: 700 letters": (await app.shown(shows('Received', '.messages'))) - calledAt,
  };
}

async function timeCommands(app, { ran, callTool }, scale) {
  await app.time(openTab('Summary'), `find('.pane-body.Summary')`);
  const log = markdown(2000);
  for (const at of range(30 * scale)) await ran(`npm test -- test/part-${at}.test.js`, log);
  await ran('git status', 'Clean');
  await sleep(300);
  const activity = await app.time(openTab('Activity'), shows('git status', '.steps'));
  const calledAt = now();
  // It waits at the gate until its server is ended.
  callTool('gate', { agent_id: ID, output: 'Lint passes.' }).catch(() => {});
  const flaggedAt = await app.shown(shows('no lint command', `#card-${ID}`));
  return { 'Activity: 30 commands': activity, 'gate call to its command flags: 30 commands': flaggedAt - calledAt };
}

export async function timeSession(box, app, scale) {
  const agent = await hookedAgent(box, ID);
  await singleOut(app, ID);
  await app.time(`find('#card-${ID}').click()`, `find('.composer button')`);
  return {
    ...(await timePermission(app, agent)),
    ...(await timeMessage(app, agent, scale)),
    ...(await timeCommands(app, agent, scale)),
  };
}
