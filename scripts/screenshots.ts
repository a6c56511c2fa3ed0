// Retakes the pictures in docs/images from the real app: npm run setup && npx tsx scripts/screenshots.ts [folder]
import path from 'node:path';
import { launchApp } from '../testing/app';
import { startDesktop } from '../testing/desktop';
import { launchMission, makeRepository, oneGate } from '../testing/mission';
import { aos, held, startModel, tool, work } from '../testing/model';
import { CLAUDE, makeSandbox, ROOT, sleep } from '../testing/sandbox';
import { seedAgents } from '../testing/scene';

const folder = process.argv[2] ?? path.join(ROOT, 'docs/images');
const [desktop, model] = await Promise.all([startDesktop(), startModel()]);

async function scene(theme, play) {
  const box = makeSandbox();
  Object.assign(box.env, desktop.env, {
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: 'scripted',
    AGENTICOS_CLAUDE_PATH: CLAUDE,
  });
  box.settings({ theme });
  const app = await launchApp(box);
  const shoot = async (name) => {
    await app.page.mouse.move(0, 0);
    await sleep(900);
    await app.page.screenshot({ path: path.join(folder, `${name}.png`) });
  };
  await play(box, app, shoot);
  await app.kill();
  await box.dispose();
}

await scene('dark', async (box, app, shoot) => {
  seedAgents(box, 4);
  const notes = [
    'The rate limit runs before authentication, so one address can lock out every user behind it.',
    'Equal revisions from two devices are not handled.',
  ];
  model.replies.push(
    { verdict: 'REVISE', notes },
    { verdict: 'PASS', notes: ['Every citation matches the text it supports.'] },
  );
  await app.press('AGENT-01', 'Review by agent');
  await app.card('AGENT-01').getByText('REVISE').waitFor();
  await app.press('AGENT-03', 'Review by agent');
  await app.select('AGENT-01');
  await shoot('agents');
});

await scene('light', async (box, app, shoot) => {
  box.work = path.dirname(box.write(path.join(box.home, 'bookmarks/README.md'), ''));
  makeRepository(box);
  const code =
    'export function sync(user, changes) {\n  authenticate(user);\n  return store.apply(user.id, changes);\n}\n';
  const start = (agent_id) => aos('start', { agent_id });
  model.script('You are SCHEMA,', [
    start('SCHEMA'),
    () => sleep(3000).then(() => aos('gate', work('SCHEMA', 'A bookmark has an id, a url and a revision.'))),
  ]);
  model.script('You are API,', [
    start('API'),
    tool('Write', { file_path: 'api/sync.js', content: code }),
    () => sleep(4000).then(() => aos('gate', work('API', 'The handler authenticates, then applies the changes.'))),
  ]);
  model.script('You are DOCS,', [start('DOCS'), held().reply]);
  const agents = [
    oneGate('SCHEMA', { task: 'Define the bookmark schema' }),
    oneGate('API', { task: 'Build the sync endpoint', after: ['SCHEMA'] }),
    oneGate('DOCS', { task: 'Document the format', after: ['SCHEMA'] }),
    oneGate('TESTS', { task: 'Test the endpoint end to end', after: ['API'] }),
  ];
  await launchMission(app, box, {
    name: 'Bookmark sync',
    workspace: box.work,
    worktree: true,
    permission_mode: 'acceptEdits',
    agents,
  });
  await app.click('Agents');
  await app.card('SCHEMA').getByText('needs you').waitFor();
  await sleep(3000);
  await app.press('SCHEMA', 'Proceed');
  await app.card('API').getByText('needs you').waitFor();
  await app.click('Missions');
  await app.page.getByRole('listitem', { name: 'API' }).getByRole('button', { name: 'Activity' }).click();
  await shoot('mission');
  await sleep(3000);
  await app.click('History');
  await app.page.getByRole('button', { name: /API/ }).click();
  await shoot('history');
});

model.close();
desktop.stop();
