import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { keyOf } from '../shared/names';

/** Makes the sandbox's work folder a repository with one commit. Returns a function that runs git in it. */
export function makeRepository(box) {
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@localhost', ...args], {
      cwd: box.work,
      env: box.env,
      encoding: 'utf8',
    }).trim();
  git('init', '-q', '-b', 'main');
  box.write(path.join(box.work, 'README.md'), '# Bookmarks\n');
  git('add', '.');
  git('commit', '-q', '-m', 'Start');
  return git;
}

/** Opens a mission in the form from a file, and launches it. */
export async function launchMission(app, box, mission, { ownTerminals = false } = {}) {
  const file = box.write(path.join(box.dir, 'mission.json'), { workspace: 'work', ...mission });
  await app.answerDialog('showOpenDialog', { filePaths: [file] });
  await app.click('Missions');
  await app.click('Open a mission file…');
  await app.click('Launch…');
  if (ownTerminals) await app.page.getByLabel('my own terminals').check();
  await app.click(ownTerminals ? 'Prepare prompts' : 'Launch workers');
}

export const oneGate = (id, fields = {}) => ({
  id,
  domain: 'general',
  task: `Task of ${id}`,
  stages: [{ label: 'Drafting', gate: true }],
  ...fields,
});

export function isRunning(pid) {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).startsWith('Z');
  } catch {
    return false;
  }
}

/** The Claude Code process behind an agent: the parent of its MCP server. */
export function workerPid(box, id) {
  const { pid } = JSON.parse(box.read('private/agents', `${keyOf(id)}.json`)).owner.process;
  return Number(execFileSync('ps', ['-o', 'ppid=', '-p', String(pid)], { encoding: 'utf8' }));
}
