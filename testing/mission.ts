import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { keyOf } from '../shared/names';
import { WINDOWS } from './sandbox';

/** A function that runs git in a folder: by default the sandbox's work folder. */
export const gitIn =
  (box, cwd = box.work) =>
  (...args) =>
    execFileSync(
      'git',
      ['-c', 'user.name=Test', '-c', 'user.email=test@localhost', '-c', 'protocol.file.allow=always', ...args],
      {
        cwd,
        env: box.env,
        encoding: 'utf8',
        stdio: 'pipe',
      },
    ).trim();

export function writeFiles(box, dir, files) {
  for (const [name, text] of Object.entries(files)) {
    if (text === null) fs.rmSync(path.join(dir, name), { recursive: true, force: true });
    else box.write(path.join(dir, name), text);
  }
}

/** Makes a folder a repository with one commit. Returns a function that runs git in it. */
export function makeRepository(box, files = {}, dir = box.work) {
  writeFiles(box, dir, { 'README.md': '# Bookmarks\n', ...files });
  const git = gitIn(box, dir);
  git('init', '-q', '-b', 'main');
  git('add', '.');
  git('commit', '-q', '-m', 'Start');
  return git;
}

export function commitFiles(box, files, message = 'Mine') {
  writeFiles(box, box.work, files);
  gitIn(box)('add', '-A');
  gitIn(box)('commit', '-q', '-m', message);
}

export const writeHook = (box, name, script, dir = '.git/hooks') =>
  fs.chmodSync(box.write(path.join(box.work, dir, name), `#!/bin/sh\n${script}\n`), 0o755);

/** Opens a mission in the form from a file, and launches it. */
export async function launchMission(app, box, mission, { ownTerminals = false, review = () => {} } = {}) {
  const file = box.write(path.join(box.dir, 'mission.json'), { workspace: 'work', ...mission });
  await app.answerDialog('showOpenDialog', { filePaths: [file] });
  await app.click('Missions');
  await app.click('Open a mission file…');
  await app.click('Launch…');
  await review();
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
    if (WINDOWS) return process.kill(pid, 0);
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).startsWith('Z');
  } catch {
    return false;
  }
}

/** The Claude Code process behind an agent. */
export const workerPid = (box, id) => JSON.parse(box.read('private/agents', `${keyOf(id)}.json`)).owner.host.pid;

/** A command that runs a script on this Node, and reads the same in sh, Git Bash and cmd. */
export function nodeCommand(box, name, script) {
  const file = box.write(path.join(box.dir, 'scripts', `${name}.cjs`), `const fs = require('fs');\n${script}`);
  return [process.execPath, file].map((word) => `"${word.replaceAll('\\', '/')}"`).join(' ');
}

/** Writes its pid to a file, and stays. A shell's own `$$` is no pid that Windows knows. */
export const lingering = (box, file) =>
  nodeCommand(
    box,
    'linger',
    `fs.writeFileSync(${JSON.stringify(file)}, String(process.pid)); setTimeout(() => {}, 100_000)`,
  );
