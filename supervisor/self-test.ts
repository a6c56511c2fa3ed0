// `agenticos doctor --self-test`: one small mission from launch to merge, in a scratch folder, with this program as its
// operator. It prints each step as a line of JSON, and stops at the first that fails.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { backendFor } from '../adapters/registry';
import type { Card } from '../shared/card';
import type { Mission } from '../shared/mission/schema';
import type { BackendName } from '../shared/payer';
import { SELF_TEST_USD, type SelfTestStep } from '../shared/self-test';
import { duration, messageOf } from '../shared/text';
import { realPath } from '../state/read';
import { maskSecrets } from '../state/secrets';
import { loadSettings } from '../state/settings-file';
import { watchFolders } from '../state/watch';
import { makeDir } from '../state/write';
import { environmentKey, withholdKey } from '../system/environment';
import { Git } from '../system/git/git';
import { systemClock } from './clock';
import { Supervisor } from './supervisor';

const agentId = 'SELF-TEST';
const FILE = 'hello.txt';
const PATIENCE_MS = 5 * 60_000;
const REPOSITORY_SETTINGS = {
  'user.name': 'AgenticOS',
  'user.email': 'self-test@localhost',
  'commit.gpgsign': 'false',
};

const cancel = new AbortController();

function report({ name, ok, detail }: SelfTestStep): void {
  console.log(JSON.stringify({ name, ok, detail: maskSecrets(detail).replaceAll(os.homedir(), '~') }));
}

async function step(name: string, action: () => Promise<string>): Promise<void> {
  try {
    report({ name, ok: true, detail: await action() });
  } catch (error) {
    report({ name, ok: false, detail: messageOf(error) });
    throw error;
  }
}

/** Null where git is not installed. */
async function makeRepository(dir: string): Promise<string | null> {
  const git = new Git(dir);
  const version = await git.text(['--version']).catch(() => null);
  if (!version) return null;
  await git.text(['init', '-q']);
  for (const setting of Object.entries(REPOSITORY_SETTINGS)) await git.text(['config', ...setting]);
  await git.text(['commit', '-q', '--allow-empty', '--no-verify', '-m', 'Start']);
  return version;
}

function missionIn(workspace: string, worktree: boolean, model: string): Mission {
  const run = `${process.platform === 'win32' ? 'type' : 'cat'} ${FILE}`;
  const task = `Use your tool for writing files to make ${FILE} in your folder, holding the word hello. Run no command.`;
  return {
    name: 'Self-test',
    workspace,
    worktree,
    model,
    budget_usd: SELF_TEST_USD,
    permission_mode: 'acceptEdits',
    agents: [{ id: agentId, domain: 'general', task, stages: [{ label: `Write ${FILE}`, run, retries: 0 }] }],
  };
}

/** Waits for something on the card, and gives up as soon as only a person could move the agent on. */
async function until<T>(supervisor: Supervisor, find: (card: Card) => T | null | undefined | false): Promise<T> {
  for (let waited = 0; waited < PATIENCE_MS; waited += 100, await sleep(100)) {
    if (cancel.signal.aborted) throw new Error('It was interrupted.');
    const card = supervisor.cards.find(({ id }) => id === agentId);
    const found = card && find(card);
    if (found) return found;
    const { problems, missions } = supervisor.snapshot;
    const asked = card?.requests[0] && `The agent asked for more than its task needs: ${card.requests[0].gist}`;
    const halted = card?.error ?? card?.gate?.job?.error ?? card?.need?.text ?? missions[0]?.members[0]?.error;
    const obstacle = halted ?? asked ?? problems[0]?.text;
    if (typeof obstacle === 'string') throw new Error(obstacle || 'The agent stopped before its gate.');
  }
  throw new Error(`Nothing happened for ${duration(PATIENCE_MS)}.`);
}

async function play(supervisor: Supervisor, workspace: string, backend: BackendName, model: string): Promise<void> {
  const { commands } = supervisor;
  const click = () => until(supervisor, ({ gate }) => gate && { agentId, gateId: gate.id, hash: gate.hash });
  let git: string | null = null;
  await step('git', async () => {
    git = await makeRepository(workspace);
    return git ?? 'not installed, so worktrees and merging are left out';
  });
  await step('gate', async () => {
    await supervisor.start();
    await commands.launchMission({ mission: missionIn(workspace, git !== null, model), backend });
    await click();
    return `a worker reached its gate${git ? ', in a worktree' : ''}`;
  });
  await step('check', async () => {
    await until(supervisor, ({ gate }) => gate?.checks.every(({ state }) => state !== 'queued' && state !== 'running'));
    const [check] = commands.readPane({ agentId })?.evidence?.checks ?? [];
    if (!check) throw new Error('The gate has no check.');
    const { command, state, why, code, excerpt } = check;
    if (state !== 'passed') throw new Error(`"${command}" failed: ${why ?? `exit ${code}`}. ${excerpt}`.trim());
    return `"${command}" passed`;
  });
  await step('review', async () => {
    commands.ask({ ...(await click()), kind: 'review', ask: '', file: null });
    return `the reviewer answered ${await until(supervisor, ({ gate }) => gate?.verdict)}`;
  });
  await step('approval', async () => {
    const answers = await until(supervisor, ({ gate }) => gate?.answers);
    const answer = answers.includes('override') ? 'override' : 'proceed';
    commands.answer({ ...(await click()), answer, note: '' });
    await until(supervisor, ({ state, worker }) => state === 'done' && worker === 'none');
    return `the worker took it and ended, having cost $${supervisor.snapshot.missions[0]?.members[0]?.costUsd.toFixed(2)}`;
  });
  if (!git) return;
  await step('merge', async () => {
    const missionId = supervisor.snapshot.missions[0]?.id ?? '';
    const choice = { missionId, as: 'merge', without: [] as string[], squash: false } as const;
    const { branch, commits } = await commands.previewLanding({ ...choice, branch: null });
    const { message } = await commands.land({ ...choice, branch, commits, title: '' });
    if (!fs.existsSync(path.join(workspace, FILE))) throw new Error(`${FILE} did not land. ${message}`);
    return `${FILE} landed`;
  });
}

async function main(backend: BackendName): Promise<void> {
  withholdKey();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => cancel.abort());
  const dir = realPath(fs.mkdtempSync(path.join(os.tmpdir(), 'agenticos self-test ')));
  const workspace = path.join(dir, 'project');
  makeDir(workspace);
  const own = { worktreeRoot: path.join(dir, 'worktrees'), reviewOnArrival: false, gateLimitMinutes: 0 };
  const settings = { ...loadSettings().settings, ...own };
  const supervisor = new Supervisor(path.join(dir, 'state'), {
    demo: false,
    profile: dir,
    clock: systemClock,
    watch: watchFolders,
    settings: () => settings,
    apiKey: async () => environmentKey(),
    backend: () => backendFor(backend, settings, { apiKey: async () => environmentKey(), fetch }),
    onChange() {},
    log() {},
  });
  await play(supervisor, workspace, backend, settings.reviewerModel).catch(() => (process.exitCode = 1));
  await supervisor.stop();
  await fs.promises.rm(dir, { recursive: true, force: true, maxRetries: 10 });
}

void main(process.argv[2] as BackendName);
