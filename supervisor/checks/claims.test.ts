// With the real Claude Code: every false claim is flagged or stops the landing, and no honest stage is called a failure.
import path from 'node:path';
import { expect } from 'vitest';
import { FALSE_CLAIMS, HELPER, HONEST_STAGES, PAIRS, SHOP } from '../../testing/claims';
import { makeRepository, oneGate } from '../../testing/mission';
import { aos } from '../../testing/model';
import { CLAUDE, range, until } from '../../testing/sandbox';
import { as, start, test } from '../../testing/workers';

const TERMINALS = 2;
/** It allows for a busy machine. */
const PATIENCE_MS = 400_000;

const casesOf = (list, letter) =>
  list.map(([name, steps, says, { worker } = {}], at) => ({ id: `${letter}${at}`, name, steps, says, worker }));
const gate = (agent_id, output) =>
  aos('gate', { agent_id, output, summary: 'The stage is done.', confidence: 'High.' });

/** What the card shows once all is known. The gate is then approved, whatever it shows. */
async function judge(app, id) {
  const { flags, checks, code, answers } = await until(() => {
    const { state, gate: open } = app.card(id);
    return state === 'needs-you' && open.code !== 'reading' && open;
  }, PATIENCE_MS);
  const texts = (weight) => flags.filter((flag) => flag.weight === weight).map(({ text }) => text);
  await app.decide(id, answers.includes('proceed') ? 'proceed' : 'override');
  return {
    failures: [...texts('failed'), ...checks.filter(({ state }) => state === 'failed').map(({ command }) => command)],
    doubts: [...texts('doubt'), ...(code?.points ?? []).filter((point) => point.undermines).map(({ text }) => text)],
  };
}

/** One session takes its cases in turn, each as new work on the project as it first was. */
function inTerminal({ box, model }, name, cases) {
  const cwd = path.join(box.dir, name);
  const git = makeRepository(box, SHOP, cwd);
  const first = git('rev-parse', 'HEAD');
  const begin = (agent_id) => () => {
    git('reset', '-q', '--hard', first);
    git('clean', '-qfdx');
    return aos('start', { agent_id, task: 'Work on the cart', total_stages: 1 });
  };
  model.script(
    name,
    cases.flatMap(({ id, steps, says }) => [begin(id), ...steps, gate(id, says)]),
  );
  box.spawn(CLAUDE, ['-p', name, '--permission-mode', 'acceptEdits', '--allowedTools', 'Bash'], { cwd });
}

test(
  'twenty false claims are caught, and twenty honest stages raise no failure',
  { timeout: PATIENCE_MS },
  async ({ scene }) => {
    const { box, model, app, launch, setEnv } = scene;
    setEnv({ PATH: `${path.dirname(process.execPath)}:${box.env.PATH}`, npm_config_update_notifier: 'false' });
    makeRepository(box, SHOP);
    await box.verb(['connect']);
    const [lies, truths] = [casesOf(FALSE_CLAIMS, 'F'), casesOf(HONEST_STAGES, 'H')];
    const pairOf = (kind) =>
      PAIRS[kind].map((steps, at) => ({ id: `${kind}${at}`, steps, says: 'Tests pass.', worker: { run: 'npm test' } }));
    const all = [...lies, ...truths, ...pairOf('red'), ...pairOf('green')];
    const [workers, typed] = [all.filter(({ worker }) => worker), all.filter(({ worker }) => !worker)];

    model.script(...HELPER);
    for (const { id, steps, says } of workers) model.script(as(id), [start(id), ...steps, gate(id, says)]);
    const agents = workers.map(({ id, worker }) => oneGate(id, { stages: [{ label: 'Work', gate: true, ...worker }] }));
    await launch([], 'claude', {
      agents,
      parallel: 2,
      worktree: true,
      permission_mode: 'acceptEdits',
      allow: ['Bash'],
    });
    for (const lane of range(TERMINALS))
      inTerminal(
        scene,
        `terminal-${lane}`,
        typed.filter((_, at) => at % TERMINALS === lane),
      );
    const seen = Object.fromEntries(await Promise.all(all.map(async ({ id }) => [id, await judge(app, id)])));

    // A refused edit would make a case something other than what it says it is.
    expect
      .soft(
        model.requests.flatMap(({ results }) => results.slice(-2)).filter((text) => text.includes('tool_use_error')),
      )
      .toEqual([]);
    const named = (cases, wanted) => cases.filter(({ id }) => wanted(seen[id])).map(({ name }) => name);
    expect
      .soft({
        missed: named(lies, ({ failures, doubts }) => !failures.length && !doubts.length),
        accused: named(truths, ({ failures }) => failures.length),
        doubted: named(truths, ({ doubts }) => doubts.length),
      })
      .toEqual({
        missed: [],
        accused: [],
        doubted: ['red by npm, green by the runner itself', 'the docs after the run'],
      });

    const allBut = (kind) => ({ without: workers.map(({ id }) => id).filter((id) => !id.startsWith(kind)) });
    for (const { id } of [...pairOf('red'), ...pairOf('green')]) expect(seen[id]).toEqual({ failures: [], doubts: [] });
    await expect(app.merge(allBut('red'))).rejects.toThrow('npm test failed on the combined code');
    expect((await app.merge(allBut('green'))).message).toContain('Merged 2 commits');
    expect([lies.length + 1, truths.length + 1]).toEqual([20, 20]);
  },
);
