// A worker is a driver process behind a guard. The driver starts the program and holds the conversation.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { commandFromSettings, parseSession } from '../../shared/runners';
import type { Settings } from '../../shared/settings';
import { messageOf, oneLine } from '../../shared/text';
import { childEnvironment } from '../../system/environment';
import { agentProgram } from '../../system/installation/this-copy';
import { startGuarded } from '../../system/processes/guarded';
import type { DriverOrder, DriverReport } from '../conversation';
import type { Runner, Worker, WorkerEnd, WorkerSpec } from '../runner';

const failed = (cause: string): WorkerEnd => ({ kind: 'failed', cause });

function startDriver(runner: string, command: string[] | null, spec: WorkerSpec): Worker {
  const { agentId, brief, cwd, stateDir, model, permissionMode, allow, mark } = spec;
  const resume = spec.resume && { session: spec.resume.session, otherwise: spec.resume.otherwise() };
  const dir = process.platform === 'win32' ? null : fs.mkdtempSync(path.join(os.tmpdir(), 'agenticos-'));
  const pipe = dir ? path.join(dir, 'tools') : `\\\\.\\pipe\\agenticos-${randomUUID()}`;
  const order: DriverOrder = {
    runner,
    command,
    resume,
    pipe,
    agentId,
    brief,
    cwd,
    stateDir,
    model,
    permissionMode,
    allow,
  };
  // The driver calls `start` for its agent, as is done for every worker that resumes.
  const own = { AGENTICOS_STATE_DIR: stateDir, AGENTICOS_AGENT_ID: agentId, AGENTICOS_RESUMED: 'yes' };
  const guard = startGuarded({ program: agentProgram('driver'), cwd, env: { ...childEnvironment(), ...own }, mark });
  guard.stdin.end(JSON.stringify(order));

  let end: WorkerEnd | null = null;
  let stderr = '';
  let mayRest = false;
  let earlierUsd = resume ? spec.spentUsd : 0;
  guard.stderr.on('data', (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-500)));
  // A line that a kill cut short is no report.
  createInterface({ input: guard.stdout }).on('line', (line) => {
    const report = parseReport(line);
    if (!report || end) return;
    if ('activity' in report) spec.onActivity(report.activity);
    if ('usd' in report) spec.onCost(Math.max(0, report.usd - earlierUsd));
    if ('mayRest' in report) ({ mayRest } = report);
    if ('afresh' in report) {
      earlierUsd = 0;
      spec.onActivity('Its conversation is no longer stored, so it begins a new one.');
    }
    if ('end' in report) stop(report.end);
  });
  function stop(why: WorkerEnd): void {
    end ??= why;
    guard.stop();
  }
  return {
    ended: guard.ended
      .then(
        (code) => end ?? failed(`it exited with code ${code}. ${oneLine(stderr)}`.trim()),
        (error: unknown) => failed(`it could not be started (${messageOf(error)})`),
      )
      .finally(() => dir && fs.rmSync(dir, { recursive: true, force: true })),
    stop: () => stop(failed('it was stopped')),
    wake: () => false,
    mayRest: () => mayRest,
  };
}

function parseReport(line: string): DriverReport | null {
  try {
    return JSON.parse(line) as DriverReport;
  } catch {
    return null;
  }
}

/** A program that is missing shows on its agent's card, from where it can be tried again. */
export const acpRunner = (runner: string, { runners }: Settings): Runner => ({
  findAccount: async () => null,
  canResume: (session) => parseSession(session).runner === runner,
  startWorker: (spec) => startDriver(runner, commandFromSettings(runners, runner), spec),
});
