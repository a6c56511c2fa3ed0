// A scratch home and an empty environment. Nothing of the machine's Claude Code, login or keys can be reached.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { keyOf } from '../shared/names';

export { sleep };

export const ROOT = path.dirname(import.meta.dirname);
export const CLI = path.join(ROOT, 'dist/agent/cli.cjs');
export const CLAUDE = path.join(ROOT, 'testing/programs/node_modules/@anthropic-ai/claude-code/bin/claude.exe');
export const SYSTEM_PATH = process.platform === 'win32' ? process.env.PATH : '/usr/bin:/bin';

export const WINDOWS = process.platform === 'win32';

export const WINE = WINDOWS && 'WINEDEBUG' in process.env;

/** scripts/wine.mjs says why Wine needs its two. */
const WINDOWS_NEEDS = ['SystemRoot', 'ComSpec', 'PATHEXT', 'ProgramFiles'].concat(
  WINE ? ['WINEDEBUG', 'NODE_OPTIONS'] : [],
);

/** The wall clock to a fraction of a millisecond, which every process shares. */
export const now = () => performance.timeOrigin + performance.now();

export const range = (count) => Array.from({ length: count }, (_, at) => at);

/** Resolves to the first truthy result. A throw counts as "not yet". */
export async function until(check, timeoutMs = 15_000) {
  let last;
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(15)) {
    try {
      const result = await check();
      if (result) return result;
    } catch (error) {
      last = error;
    }
  }
  throw new Error(`Timed out waiting for ${check}`, { cause: last });
}

export const row = (agent_id, fields = {}) => ({
  agent_id,
  domain: 'software-eng',
  task: `Task of ${agent_id}`,
  stage_label: 'Writing the handler',
  stage: 1,
  total_stages: 3,
  progress_pct: 33,
  status: 'active',
  context_pct_used: 20,
  output_ref: `state/outputs/${agent_id.toLowerCase()}-stage-${fields.stage ?? 1}.md`,
  awaiting: null,
  error_msg: null,
  spawned_by: null,
  reviewer_verdict: null,
  updated_at: '2027-01-02T10:00:00Z',
  ...fields,
});

export const waitingRow = (id, fields = {}) => row(id, { status: 'waiting_approval', awaiting: 'proceed', ...fields });

export const stageText = (work, summary = 'The stage is finished.') =>
  `## Work Output\n\n${work}\n\n## Stage Summary\n\n${summary}\n\n## Confidence Note\n\nHigh: it was checked.\n`;

export function makeSandbox() {
  const dir = fs.realpathSync.native(
    fs.mkdtempSync(path.join(os.tmpdir(), WINDOWS ? 'agenticos tést ' : 'agenticos test ')),
  );
  const [home, state, work, tmp] = ['home', 'shared state', 'work', 'tmp'].map((name) => path.join(dir, name));
  for (const each of [home, work, tmp]) fs.mkdirSync(each);
  const children = new Set();
  const env = {
    ...Object.fromEntries(WINDOWS_NEEDS.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []))),
    ...(WINDOWS && { USERPROFILE: home, APPDATA: home, LOCALAPPDATA: home, TEMP: tmp }),
    PATH: SYSTEM_PATH,
    HOME: home,
    LANG: 'C.UTF-8',
    // As from a terminal, so that the login shell's PATH comes after this one.
    TERM: 'xterm',
    CLAUDE_CONFIG_DIR: path.join(home, '.claude'),
    AGENTICOS_STATE_DIR: state,
    AGENTICOS_CLAUDE_PATH: path.join(dir, 'no-claude'),
    AGENTICOS_RUNNER_DIR: path.join(dir, 'runners'),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
    npm_config_update_notifier: 'false',
  };

  const box = {
    dir,
    home,
    state,
    work,
    tmp,
    env,
    file: (...names) => path.join(state, ...names),
    read: (...names) => fs.readFileSync(box.file(...names), 'utf8'),
    exists: (...names) => fs.existsSync(box.file(...names)),
    write(name, content) {
      const file = path.resolve(state, name);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(
        file,
        typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
      );
      return file;
    },
    rows: () => JSON.parse(box.read('agents.json')),
    row: (id) => box.rows().find(({ agent_id }) => agent_id === id),
    queue: () => JSON.parse(box.read('approval_queue.json')),
    settings: (values) => box.write(path.join(home, '.agenticos/settings.json'), values),
    /** Rows with an output file each, as agents that have stopped polling would leave them. */
    seed(rows, text = (each) => stageText(`Work of ${each.agent_id}`)) {
      for (const each of rows) box.write(each.output_ref.replace('state/', ''), text(each));
      box.write('agents.json', rows);
    },

    /** `done` resolves to the exit code and output, with `json` if the last line is JSON. */
    spawn(command, args, { input = '', ...options } = {}) {
      const child = spawn(command, args, { cwd: work, ...options, env: { ...env, ...options.env } });
      const run = { child, stdout: '', stderr: '', code: undefined };
      children.add(child);
      child.stdout.on('data', (chunk) => (run.stdout += chunk));
      child.stderr.on('data', (chunk) => (run.stderr += chunk));
      child.stdin.on('error', () => {});
      if (input !== null) child.stdin.end(input);
      run.done = new Promise((resolve) => {
        child.on('close', (code) => {
          children.delete(child);
          run.code = code;
          const last = run.stdout.trim().split('\n').at(-1);
          resolve({
            code,
            stdout: run.stdout,
            stderr: run.stderr,
            json: /^\{.*\}$/.test(last) ? JSON.parse(last) : null,
          });
        });
      });
      return run;
    },
    cli: (args, options = {}) => box.spawn(process.execPath, [CLI, ...args], options),
    /** Runs a verb to its end, with --json. */
    verb: async (args, options = {}) => (await box.cli([...args, '--json'], options).done).json,
    start: (id, stages = 2) =>
      box.verb([
        'start',
        id,
        '--domain',
        'software-eng',
        '--task',
        `Task of ${id}`,
        '--stages',
        String(stages),
        '--label',
        'Drafting',
      ]),
    /** Leaves a `gate` call waiting, and resolves to it once the gate is open. */
    async gate(id, work = `Work of ${id}`, ...flags) {
      const run = box.cli(['gate', id, '--output', '-', '--json', ...flags], { input: stageText(work) });
      await until(
        () =>
          run.code !== undefined ||
          JSON.parse(box.read('private/agents', `${keyOf(id)}.json`)).gate.waiter.pid === run.child.pid,
      );
      return run;
    },
    fileAgent: (plan) =>
      box.spawn(process.execPath, [path.join(ROOT, 'testing/file-agent.mjs'), state, JSON.stringify(plan)]),

    async dispose() {
      await Promise.all(
        [...children].map(
          (child) =>
            new Promise((resolve) =>
              child.exitCode !== null || child.signalCode ? resolve() : child.once('exit', resolve).kill('SIGKILL'),
            ),
        ),
      );
      await fs.promises.rm(dir, { recursive: true, force: true, maxRetries: 10 });
    },
  };
  return box;
}
