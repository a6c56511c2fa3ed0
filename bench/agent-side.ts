// What the CLI and the hooks cost an agent.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { aos, tool } from '../testing/model';
import { CLAUDE, CLI, range, stageText } from '../testing/sandbox';
import { markdown, team } from './inputs';
import { report, sample, TARGETS } from './report';

const CALLS = 40;

export function timeNode(box, ...args) {
  const from = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, { env: box.env, cwd: box.work });
  if (status !== 0) throw new Error(String(stderr));
  return performance.now() - from;
}

export async function cli(newBox) {
  const box = newBox();
  box.seed(team(6));
  const empty = box.write(path.join(box.work, 'empty.cjs'), '');
  const output = ['--output', box.write(path.join(box.work, 'output.md'), stageText(markdown(5000)))];
  const verbs = {
    start: ['--task', 'Be timed', '--stages', '2'],
    stage: output,
    done: output,
  };
  const rounds = await sample(40, () => ({
    empty: timeNode(box, empty),
    status: timeNode(box, CLI, 'status'),
    ...Object.fromEntries(
      Object.entries(verbs).map(([verb, rest]) => [verb, timeNode(box, CLI, verb, 'TIMED', ...rest)]),
    ),
  }));
  const of = (name) => rounds.map((round) => round[name]);
  for (const verb of ['status', ...Object.keys(verbs)])
    report(`\`agenticos ${verb}\`, against an empty Node`, {
      ours: of(verb),
      base: of('empty'),
      target: TARGETS.ratio(2.5),
    });
}

/** The time from one model request to the next, in the real Claude Code, when each reply is one small Read. */
async function toolCalls(box, model, marker, first) {
  const reads = range(CALLS).map((at) =>
    tool('Read', { file_path: box.write(path.join(box.work, `${at}.txt`), `File ${at}`) }),
  );
  model.script(marker, [first ?? reads[0], ...reads]);
  await box.spawn(CLAUDE, ['-p', marker, '--permission-mode', 'default']).done;
  const times = model.requestsOf(marker).map(({ at }) => at);
  model.requests.length = 0;
  return times.slice(6).map((at, index) => at - times[index + 5]);
}

export async function hooks(newBox, model) {
  const [plain, connected] = [newBox({ claude: true }), newBox({ claude: true })];
  await connected.verb(['connect']);
  const rounds = await sample(5, async (at) => ({
    none: await toolCalls(plain, model, `NONE-${at}`),
    unsupervised: await toolCalls(connected, model, `FREE-${at}`),
    supervised: await toolCalls(
      connected,
      model,
      `HELD-${at}`,
      aos('start', { agent_id: `A${at}`, task: 'Read', total_stages: 1 }),
    ),
  }));
  const of = (name) => rounds.flatMap((round) => round[name]);
  for (const [name, most] of Object.entries({ supervised: 5, unsupervised: 3 }))
    report(`Tool call, ${name}, against no plugin`, { ours: of(name), base: of('none'), target: TARGETS.above(most) });
}
