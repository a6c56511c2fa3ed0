// The demo's one real project. Its check runs on this program's own runtime, so the user needs no Node, and no git.
import fs from 'node:fs';
import path from 'node:path';
import { NO_INPUTS } from '../shared/mission/assignment';
import { writeAssignment } from '../state/assignments';
import { Git } from '../system/git/git';
import { writeCmdScript, writeShellScript } from '../system/installation/scripts';
import { cliProgram } from '../system/installation/this-copy';
import type { DemoAgent } from './demo-script';
import type { Context } from './operations/context';

export function writeFiles(dir: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(dir, name), text);
}

/** Returns the command that runs its tests. */
function writeTestCommand(dir: string): string {
  const program = { ...cliProgram(), args: ['test.cjs'] };
  if (process.platform === 'win32') {
    writeCmdScript(path.join(dir, 'run-tests.cmd'), program);
    return '.\\run-tests.cmd';
  }
  writeShellScript(path.join(dir, 'run-tests.sh'), program);
  return 'sh run-tests.sh';
}

/** Makes the project, and binds the agent to its check as a mission would. */
export async function setUpProject(
  { folder, self: { cwd: dir } }: Context,
  { id, domain, task, stages, project = {} }: DemoAgent,
): Promise<void> {
  folder.ensure();
  writeFiles(dir, project);
  const run = [writeTestCommand(dir)];
  // Without git there is no diff, and the rest is the same.
  await new Git(dir).text(['init', '-q']).catch(() => {});
  // Only its worker may take up an assignment.
  process.env.AGENTICOS_AGENT_ID = id;
  writeAssignment(folder, id, {
    missionId: 'demo',
    mission: 'Demo',
    goal: '',
    domain,
    role: '',
    task,
    // With no retry, the failure is there to be seen.
    stages: stages.map(({ label, gate }) => ({ label, gate, check: '', run, retries: 0, after: [] })),
    owns: [],
    folder: dir,
    worktree: null,
    blockedBy: [],
    inputs: NO_INPUTS,
    behind: [],
    holdUp: null,
  });
}
