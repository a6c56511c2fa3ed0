// Brings back testing/format-1: the state folder, settings and repository that the released app left mid-mission.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { gitIn } from './mission';
import { ROOT } from './sandbox';

const FROZEN = path.join(ROOT, 'testing/format-1');

export const FROZEN_MISSION = 'myhgp917-cu0-1etbzku412';

/** Returns a function that runs git in the workspace. */
export function thawFormatOne(box) {
  const sandbox = box.dir.replaceAll('\\', '/');
  const read = (...names) => fs.readFileSync(path.join(FROZEN, ...names), 'utf8').replaceAll('{{SANDBOX}}', sandbox);
  for (const name of fs.readdirSync(path.join(FROZEN, 'state'), { recursive: true }))
    if (fs.statSync(path.join(FROZEN, 'state', name)).isFile()) box.write(name, read('state', name));
  box.settings(read('settings.json'));

  const git = gitIn(box);
  git('init', '-q', '-b', 'main');
  execFileSync('git', ['fast-import', '--quiet'], {
    cwd: box.work,
    env: box.env,
    input: read('repository.fast-export'),
  });
  git('reset', '-q', '--hard');
  for (const branch of git('branch', '--format=%(refname:short)', '--list', 'agenticos/*').split('\n'))
    git('worktree', 'add', '-q', path.join(box.home, '.agenticos/worktrees', ...branch.split('/').slice(1)), branch);
  return git;
}
