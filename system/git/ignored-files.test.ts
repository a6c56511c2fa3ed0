import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { test } from '../../testing/each-sandbox';
import { makeRepository, writeFiles } from '../../testing/mission';
import { startModel } from '../../testing/model';
import { CLAUDE } from '../../testing/sandbox';
import { Git } from './git';
import { copyIncluded } from './ignored-files';

const IGNORED = [
  '.env',
  'app/.env',
  'app/local.json',
  'app/keys/a.pem',
  'app/keys/b.pem',
  'node_modules/pkg/.env',
  'node_modules/.bin/tool',
  '.cache/x/data',
  'vendor/a/config.json',
];

test.for([
  '.env',
  '/.env\r\n# a comment\r\n*.pem\r\n!b.pem',
  '.env\nnode_modules/.bin/tool',
  '.cache/',
  '**/config.json\n**/.cache/x/*',
  'vendor/**/config.json\nREADME.md\nuntracked.txt',
  'app/*',
])('.worktreeinclude copies what Claude Code itself does: %j', async (patterns, { box }) => {
  const model = await startModel();
  onTestFinished(model.close);
  makeRepository(box, {
    '.gitignore': '.env\nlocal.json\n*.pem\nnode_modules/\n.cache/\nvendor/\n',
    'app/keys/kept': '',
    '.worktreeinclude': patterns,
  });
  writeFiles(box, box.work, Object.fromEntries([...IGNORED, 'untracked.txt'].map((name) => [name, 'x'])));
  const ours = await copyIncluded(new Git(box.work, { env: box.env }), box.tmp);
  await box.spawn(CLAUDE, ['-p', 'Hello', '--worktree', 'theirs'], {
    env: { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: 'scripted' },
  }).done;
  const theirs = IGNORED.filter((name) => fs.existsSync(path.join(box.work, '.claude/worktrees/theirs', name)));
  expect(theirs).not.toEqual([]);
  expect(ours.toSorted()).toEqual(theirs.toSorted());
});
