// The other features as the operator uses them. Each takes a scale, 1 or 10, and returns its timings by name.
import path from 'node:path';
import { makeRepository, oneGate } from '../testing/mission';
import { aos, say, work } from '../testing/model';
import { range, sleep, until } from '../testing/sandbox';
import { hookedAgent } from './agent-features';
import { open } from './driver';
import { markdown, seedHistory, team } from './inputs';
import { sample } from './report';

const ROUNDS = 5;
const press = (label, within = '') => `find('${within} button:not([aria-disabled])', '${label}').click()`;
const shows = (text, selector = 'body') => `find('${selector}', '${text}')`;

/** From a click on a card's button until the page shows something. */
async function afterPress(app, id, label, check) {
  const clickedAt = await app.press(id, label);
  return (await app.inPage(`painted(() => ${check})`)) - clickedAt;
}

async function timeGate(box, app, model, scale) {
  const first = markdown(5000 * scale);
  await box.start('TIMED');
  let gate = await box.gate('TIMED', `First words.\n\n${first}`);
  await app.inPage(`type('#search', 'TIMED')`);
  await sleep(300);
  model.replies.push(say('Nothing was found.'), { verdict: 'REVISE' });
  const timings = {
    'opening a card: 5 KB': await app.time(`find('#card-TIMED').click()`, shows('First words', '[role=tabpanel]')),
  };
  await app.press('TIMED', 'Research more');
  await app.inPage(`painted(() => find('dialog[open]'))`);
  timings['research, first use, less the model: 5 KB'] = await app.time(
    press('Start research', 'dialog'),
    shows('findings are ready'),
  );
  timings['review, less the model: 5 KB'] = await afterPress(app, 'TIMED', 'Review', shows('REVISE', 'article'));
  await app.press('TIMED', 'Redo stage');
  await gate.done;
  gate = await box.gate('TIMED', `Second words.\n\n${first.replaceAll('npm', 'yarn')}`);
  await app.inPage(`painted(() => ${shows('Changes', '[role=tab]')})`);
  timings['diff after a redo: 5 KB'] = await app.time(`find('[role=tab]', 'Changes').click()`, `find('.diff .added')`);
  await app.press('TIMED', 'Proceed');
  await gate.done;
  await box.verb(['fail', 'TIMED', 'ToolError: timed']);
  timings['Dismiss: 100 agents'] = await afterPress(app, 'TIMED', 'Dismiss', `!find('#card-TIMED')`);
  return timings;
}

async function timePermission(box, app) {
  const { hook } = await hookedAgent(box, 'ASKING');
  await app.inPage(`type('#search', 'ASKING')`);
  await sleep(300);
  const askedAt = await app.inPage('now()');
  const answered = hook('PermissionRequest', 'Bash', { command: 'ls' }).then(() => app.inPage('now()'));
  const shownAt = await app.inPage(`painted(() => ${shows('Allow once', 'article')})`);
  const clickedAt = await app.press('ASKING', 'Allow once');
  return {
    'permission prompt to card: 100 agents': shownAt - askedAt,
    'Allow once to agent: 100 agents': (await answered) - clickedAt,
  };
}

async function timeHistory(box, app) {
  const filePath = JSON.stringify(path.join(box.work, 'export'));
  await app.inMain(`void (probe.electron.dialog.showSaveDialog = async () => ({ filePath: ${filePath} }))`);
  return {
    'timeline: 2,000 events': await app.time(press('History', 'nav'), `find('.lane')`),
    'export: 2,000 events': await app.time(press('Export Markdown'), shows('Exported', '.toast')),
    'opening Settings: 100 agents': await app.time(press('Settings', 'nav'), `find('form.settings')`),
    'saving Settings: 100 agents': await app.time(press('Save settings'), shows('are saved', '.toast')),
  };
}

export const throughWindow = (newBox, scale, model) =>
  sample(ROUNDS, async () => {
    const box = newBox();
    box.env.ANTHROPIC_API_KEY = 'scripted';
    box.seed(team(100 * scale));
    seedHistory(box, 2000 * scale);
    const app = await open(box);
    const timings = {
      'searching agents: 100 agents': await app.time(`type('#search', 'nobody')`, shows('No agent matches')),
      ...(await timeGate(box, app, model, scale)),
      ...(await timePermission(box, app)),
      ...(await timeHistory(box, app)),
    };
    await app.kill();
    await box.dispose();
    return timings;
  });

export const throughMission = (newBox, scale, model) =>
  sample(ROUNDS, async () => {
    const box = newBox({ claude: true });
    const git = makeRepository(box);
    for (const at of range(200 * scale)) box.write(path.join(box.work, `files/${at}.md`), `File ${at}`);
    git('add', '.');
    git('commit', '-q', '-m', 'Files');
    const mission = { name: 'Timed', workspace: 'work', worktree: true, agents: [oneGate('TIMED')] };
    const file = box.write(path.join(box.dir, 'mission.json'), mission);
    let gateCalledAt;
    const finish = async () => {
      const { folder } = JSON.parse(box.read('private/plans/agent-timed.json'));
      for (const at of range(10 * scale)) box.write(path.join(folder, `files/${at}.md`), markdown(2000));
      gateCalledAt = await app.inPage('now()');
      return aos('gate', work('TIMED', 'Done'));
    };
    model.script('You are TIMED,', [aos('start', { agent_id: 'TIMED' }), finish]);
    box.seed(team(1));
    const app = await open(box);
    const launchedAt = await app.inPage('now()');
    box.cli(['mission', 'run', file, '--yes']);
    const startedAt = await app.inPage(`painted(() => find('#card-TIMED'))`);
    const atGateAt = await app.inPage(`painted(() => find('#card-TIMED.needs-you'))`);
    await app.time(`find('#card-TIMED').click()`, `find('.diff-file') && !find('#card-TIMED button', 'Proceed…')`);
    await app.press('TIMED', 'Proceed');
    await until(() => box.row('TIMED').status === 'complete');
    await app.time(press('Missions', 'nav'), shows('finished', '.mission-head'));
    await sleep(1000);
    const confirmed = async (label, outcome) => {
      await app.time(press(label, '.mission-head'), `find('dialog[open]')`);
      await app.inPage(`painted(() => find('dialog .primary:enabled'))`);
      return app.time(press(label, 'dialog'), shows(outcome, '.toast'));
    };
    const timings = {
      'mission run to first card: 200 files': startedAt - launchedAt,
      'gate call to card, with its diff: 10 changed': atGateAt - gateCalledAt,
      'Merge: 10 changed': await confirmed('Merge', 'Merged'),
      'Archive: 200 files': await confirmed('Archive', 'Archived'),
    };
    await app.kill();
    await box.dispose();
    return timings;
  });
