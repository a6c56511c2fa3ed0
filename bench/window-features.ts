// The other features as the operator uses them. Each takes a scale, 1 or 10, and returns its timings by name.
import path from 'node:path';
import { say } from '../testing/model';
import { attachedPictures } from './agent-features';
import { open } from './driver';
import { idAt, markdown, seedHistory, team } from './inputs';
import { afterPress, button, openTab, press, shows, singleOut } from './page';
import { sample } from './report';
import { timeSession } from './session-features';

const ROUNDS = 3;

async function timeGate(box, app, model, scale) {
  const first = markdown(5000 * scale);
  await box.start('TIMED');
  let gate = await box.gate('TIMED', `First words.\n\n${first}`, ...attachedPictures(box, 4 * scale));
  await singleOut(app, 'TIMED');
  await app.shown(`find('#card-TIMED.needs-you')`);
  model.replies.push(say('Nothing was found.'), { verdict: 'REVISE' });
  const timings = {
    'opening a card: 5 KB': await app.time(`find('#card-TIMED').click()`, shows('First words', '[role=tabpanel]')),
    'attachments, to the first picture: 4 pictures': await app.time(openTab('Files'), `find('.file-list img')`),
  };
  await app.press('TIMED', 'Research');
  await app.shown(button('Start research', 'dialog'));
  timings['research, first use, less the model: 5 KB'] = await app.time(
    press('Start research', 'dialog'),
    shows('Research', '[role=tab]'),
  );
  timings['review, less the model: 5 KB'] = await afterPress(app, 'TIMED', 'Review', shows('REVISE', 'article'));
  await app.press('TIMED', 'Redo stage');
  await gate.done;
  gate = await box.gate('TIMED', `Second words.\n\n${first.replaceAll('npm', 'yarn')}`);
  await app.shown(shows('Changes', '[role=tab]'));
  timings['diff after a redo: 5 KB'] = await app.time(openTab('Changes'), `find('.diff .added')`);
  await app.press('TIMED', 'Proceed');
  await gate.done;
  await box.verb(['fail', 'TIMED', 'ToolError: timed']);
  timings['Dismiss: 100 agents'] = await afterPress(app, 'TIMED', 'Dismiss', `!find('#card-TIMED')`);
  return timings;
}

async function timePalette(app, id) {
  const timings = {
    'opening the palette: 100 agents': await app.time(`find('[aria-label=Commands]').click()`, `find('.palette li')`),
    'searching it: 100 agents': await app.time(`type('.palette input', '${id}')`, shows(id, '#palette-0')),
  };
  await app.time(`find('#palette-0').click()`, `find('#card-${id}[aria-current]')`);
  return timings;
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
      ...(await timePalette(app, idAt(100 * scale - 1))),
      'searching agents: 100 agents': await app.time(`type('#search', 'nobody')`, shows('No agent matches')),
      ...(await timeGate(box, app, model, scale)),
      ...(await timeSession(box, app, scale)),
      ...(await timeHistory(box, app)),
    };
    await app.kill();
    await box.dispose();
    return timings;
  });
