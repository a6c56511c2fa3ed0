// A mission and two tasks, with the real Claude Code. Each takes a scale, 1 or 10, and returns its timings by name.
import path from 'node:path';
import { makeRepository, oneGate, writeFiles } from '../testing/mission';
import { aos, tool, work } from '../testing/model';
import { now, range, sleep, until } from '../testing/sandbox';
import { open } from './driver';
import { markdown, team } from './inputs';
import { button, openTab, press, shows } from './page';
import { sample } from './report';

const ROUNDS = 3;

const filesOf = (count, text) => Object.fromEntries(range(count).map((at) => [`files/${at}.md`, text(at)]));

async function timeGrant(app, goesOn) {
  await app.press('TIMED', 'Allow for this mission');
  await app.shown(button('Allow', 'dialog'));
  const clickedAt = await app.inPage(`{ const at = now(); ${press('Allow', 'dialog')}; at }`);
  return { 'Allow for this mission, to the next model request: 200 files': (await goesOn) - clickedAt };
}

async function timeReview(app) {
  await app.time(openTab('Code'), `find('.diff-file .added')`);
  const timings = {
    'searching a diff: 10 changed': await app.time(
      `type('.diff-search input', 'last of all')`,
      `find('.diff-search small', '1 of 1')`,
    ),
    'beginning a comment: 10 changed': await app.time(
      press('Comment', '.file-tools'),
      `find('.line-comment textarea')`,
    ),
    'typing in it: 10 changed': await app.time(
      `type('.line-comment textarea', 'Why?')`,
      shows('Why?', '.line-comment'),
    ),
  };
  await app.time(press('Delete', '.line-comment'), `!find('.line-comment')`);
  await app.time(openTab('Checks'), button('Show log'));
  return { ...timings, "opening a check's log: 40 KB": await app.time(press('Show log'), `find('.log')`) };
}

async function timeLanding(box, app) {
  await app.press('TIMED', 'Proceed');
  await until(() => box.row('TIMED').status === 'complete');
  await app.time(press('Missions', 'nav'), shows('finished', '.mission-head'));
  await sleep(1000);
  const confirmed = async (label, outcome) => {
    await app.shown(button(label, '.mission-head'));
    await app.time(press(label, '.mission-head'), `find('dialog .primary:enabled')`);
    return app.time(`find('dialog .primary').click()`, shows(outcome, '.toast'));
  };
  return {
    'Merge, with its check: 10 changed': await confirmed('Merge', 'Merged'),
    'Archive: 200 files': await confirmed('Archive', 'Archived'),
  };
}

async function timeMission(box, app, model, scale) {
  const log = box.write(path.join(box.tmp, 'log'), markdown(40_000 * scale));
  const agents = [oneGate('TIMED', { stages: [{ label: 'Drafting', run: [`cat '${log}'`] }] })];
  const file = box.write(path.join(box.dir, 'mission.json'), {
    name: 'Timed',
    workspace: 'work',
    worktree: true,
    agents,
  });
  const changed = filesOf(10 * scale, (at) => `${markdown(2000)}\n${at === 9 ? 'The last of all.' : ''}\n`);
  let wentOn, gateCalledAt;
  const goesOn = new Promise((resolve) => (wentOn = resolve));
  function finish() {
    wentOn(now());
    writeFiles(box, JSON.parse(box.read('private/plans/agent-timed.json')).folder, changed);
    gateCalledAt = now();
    return aos('gate', work('TIMED', 'Done'));
  }
  model.script('You are TIMED,', [
    aos('start', { agent_id: 'TIMED' }),
    tool('Bash', { command: 'git tag v1' }),
    finish,
  ]);
  const launchedAt = now();
  box.cli(['mission', 'run', file, '--yes']);
  const startedAt = await app.shown(`find('#card-TIMED')`);
  await app.inPage(`find('#card-TIMED').click()`);
  const grant = await timeGrant(app, goesOn);
  const diffAt = await app.shown(`find('.diff-file .added')`);
  const checkedAt = await app.shown(`find('#card-TIMED.needs-you')`);
  return {
    'mission run to first card: 200 files': startedAt - launchedAt,
    ...grant,
    'gate call to its diff: 10 changed': diffAt - gateCalledAt,
    "gate call to its check's result: 40 KB": checkedAt - gateCalledAt,
    ...(await timeReview(app)),
    ...(await timeLanding(box, app)),
  };
}

async function timeTasks(box, app, model) {
  const start = ({ raw }) => aos('start', { agent_id: /You are ([\w-]+), supervised/.exec(raw)[1] });
  for (const text of ['Typed task', 'Shell task']) model.script(text, [start]);
  await app.time(press('Agents', 'nav'), `find('article')`);
  const opening = await app.time(press('New task', 'header'), shows('worktree', '.task-notes'));
  await app.inPage(`type('.task-text', 'Typed task')`);
  const typed = await app.time(press('Start task', 'dialog'), shows('Typed task', 'article'));
  await sleep(500);
  const calledAt = now();
  box.cli(['task', 'Shell task', '--yes']);
  return {
    'opening New task: 200 files': opening,
    'Start task to its card: 200 files': typed,
    '`agenticos task` to its card: 200 files': (await app.shown(shows('Shell task', 'article'))) - calledAt,
  };
}

export const throughMission = (newBox, scale, model) =>
  sample(ROUNDS, async () => {
    const box = newBox({ claude: true });
    makeRepository(
      box,
      filesOf(200 * scale, (at) => `File ${at}`),
    );
    box.seed(team(1));
    const app = await open(box);
    const timings = { ...(await timeMission(box, app, model, scale)), ...(await timeTasks(box, app, model)) };
    await app.kill();
    await box.dispose();
    return timings;
  });
