// Retakes the pictures in docs/images from the real app: npm run setup && npx tsx scripts/screenshots.ts [folder]
import path from 'node:path';
import { launchApp } from '../testing/app';
import { startDesktop } from '../testing/desktop';
import { launchMission, makeRepository, oneGate } from '../testing/mission';
import { aos, held, say, startModel, tool, work } from '../testing/model';
import { CLAUDE, makeSandbox, ROOT, sleep } from '../testing/sandbox';

const folder = process.argv[2] ?? path.join(ROOT, 'docs/images');
const [desktop, model] = await Promise.all([startDesktop(), startModel()]);

const start = (agent_id) => aos('start', { agent_id });
const BOOKMARKS = {
  'package.json': { type: 'module', scripts: { test: 'node merge.test.js' } },
  'merge.js': `/** The bookmarks that a device should hold after a sync. */
export function merge(ours, theirs) {
  return [...ours, ...theirs];
}
`,
  'merge.test.js': `import { merge } from './merge.js';

const [kept] = merge([{ id: 1, revision: 3 }], [{ id: 1, revision: 2 }]);
console.log('ok 1 - keeps a bookmark that both devices have');
if (kept.revision !== 3) {
  console.log(\`not ok 2 - keeps the newer copy\\n  expected revision 3, got \${kept.revision}\`);
  process.exit(1);
}
`,
};
const WRONG_MERGE = `/** The bookmarks that a device should hold after a sync. */
export function merge(ours, theirs) {
  const byId = new Map();
  for (const bookmark of [...ours, ...theirs]) {
    const known = byId.get(bookmark.id);
    if (!known || known.revision > bookmark.revision) byId.set(bookmark.id, bookmark);
  }
  return [...byId.values()];
}
`;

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
  box.work = path.dirname(box.write(path.join(box.home, 'bookmarks/README.md'), ''));
  makeRepository(box, BOOKMARKS);
  const claim = 'Changes now merge by revision, and all tests pass.';
  model.script('You are SYNC,', [
    start('SYNC'),
    tool('Bash', { command: `cat > merge.js <<'END'\n${WRONG_MERGE}END` }),
    tool('Bash', { command: 'npm test' }),
    aos('gate', { ...work('SYNC', claim), summary: claim, confidence: 'High: the suite is green.' }),
  ]);
  model.script('You are STORE,', [start('STORE'), say('Which database should I use, SQLite or Postgres?')]);
  model.script('You are PAGING,', [start('PAGING'), tool('Bash', { command: 'sleep 600' })]);
  const stages = [{ label: 'Writing the merge', run: 'npm test', retries: 0 }];
  const agents = [
    oneGate('SYNC', { task: 'Merge changes from two devices', stages }),
    oneGate('STORE', { task: 'Keep bookmarks between restarts' }),
    oneGate('PAGING', { task: 'Page through long lists' }),
  ];
  await launchMission(app, box, { name: 'Bookmarks', workspace: box.work, worktree: true, allow: ['Bash'], agents });
  await app.click('Agents');
  for (const id of ['SYNC', 'STORE']) await app.card(id).getByText('needs you').waitFor();
  await app.select('SYNC');
  await shoot('agents');
  await app.page.getByRole('tab', { name: 'Code' }).click();
  await shoot('code');
});

await scene('light', async (box, app, shoot) => {
  box.work = path.dirname(box.write(path.join(box.home, 'bookmarks/README.md'), ''));
  makeRepository(box);
  const code =
    'export function sync(user, changes) {\n  authenticate(user);\n  return store.apply(user.id, changes);\n}\n';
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
  await app.approve('SCHEMA');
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
