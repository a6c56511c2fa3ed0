// What the CLI and the hooks cost an agent.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { ELECTRON } from '../testing/app';
import { aos, tool } from '../testing/model';
import { CLAUDE, CLI, range, stageText } from '../testing/sandbox';
import { markdown, team } from './inputs';
import { report, sample, TARGETS } from './report';

const CALLS = 40;

function timeRun(node, box, ...args) {
  const from = performance.now();
  const { status, stderr } = spawnSync(node, args, { env: { ...box.env, ELECTRON_RUN_AS_NODE: '1' }, cwd: box.work });
  if (status !== 0) throw new Error(String(stderr));
  return performance.now() - from;
}

export const timeNode = (box, ...args) => timeRun(process.execPath, box, ...args);

async function verbsOn(box, node, name) {
  const time = (...args) => timeRun(node, box, ...args);
  box.seed(team(6));
  const empty = box.write(path.join(box.work, 'empty.cjs'), '');
  const output = ['--output', box.write(path.join(box.work, 'output.md'), stageText(markdown(5000)))];
  const verbs = {
    start: ['--task', 'Be timed', '--stages', '2'],
    stage: output,
    done: output,
  };
  const rounds = await sample(40, () => ({
    empty: time(empty),
    status: time(CLI, 'status'),
    ...Object.fromEntries(Object.entries(verbs).map(([verb, rest]) => [verb, time(CLI, verb, 'TIMED', ...rest)])),
  }));
  const of = (name) => rounds.map((round) => round[name]);
  for (const verb of ['status', ...Object.keys(verbs)])
    report(`\`agenticos ${verb}\`, against an empty ${name}`, {
      ours: of(verb),
      base: of('empty'),
      target: TARGETS.ratio(2.5),
    });
}

export async function cli(newBox) {
  await verbsOn(newBox(), process.execPath, 'Node');
  await verbsOn(newBox(), ELECTRON, "run of the installed app's Node");
}

/** A command has a hook after it too, for its exit code. */
const TOOLS = {
  Read: (box, at) => tool('Read', { file_path: box.write(path.join(box.work, `${at}.txt`), `File ${at}`) }),
  Bash: (_box, at) => tool('Bash', { command: `echo ${at}` }),
};

/** The time from one model request to the next, in the real Claude Code, when each reply is one small call. */
async function toolCalls(box, model, name, marker, first) {
  const calls = range(CALLS).map((at) => TOOLS[name](box, at));
  model.script(marker, [first ?? calls[0], ...calls]);
  await box.spawn(CLAUDE, ['-p', marker, '--permission-mode', 'default']).done;
  const times = model.requestsOf(marker).map(({ at }) => at);
  model.requests.length = 0;
  return times.slice(6).map((at, index) => at - times[index + 5]);
}

export async function hooks(newBox, model) {
  const [plain, connected] = [newBox({ claude: true }), newBox({ claude: true })];
  await connected.verb(['connect']);
  for (const name of Object.keys(TOOLS)) {
    const start = (at) => aos('start', { agent_id: `${name}-${at}`, task: 'Call', total_stages: 1 });
    const rounds = await sample(5, async (at) => ({
      none: await toolCalls(plain, model, name, `NONE-${at}`),
      unsupervised: await toolCalls(connected, model, name, `FREE-${at}`),
      supervised: await toolCalls(connected, model, name, `HELD-${at}`, start(at)),
    }));
    const of = (kind) => rounds.flatMap((round) => round[kind]);
    for (const [kind, most] of Object.entries({ supervised: 5, unsupervised: 3 }))
      report(`A call of ${name}, ${kind}, against no plugin`, {
        ours: of(kind),
        base: of('none'),
        target: TARGETS.above(most),
      });
  }
}
