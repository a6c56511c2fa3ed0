// What holds a program that has no hooks of ours, and what happens when it is not in order.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect } from 'vitest';
import { test } from '../../testing/each-runner';
import { makeRepository, oneGate } from '../../testing/mission';
import { held, work } from '../../testing/model';
import { dialectOf } from '../../testing/runners';
import { as, soon } from '../../testing/workers';

const gateOf = (runner, id, output = 'Done.') => dialectOf(runner).ours('gate', work(id, output));

test('files that change at a gate void it, and files that it may not have send it back', async ({ scene }) => {
  const { box, app, models, launch, folderOf, atGate, recordOf } = scene;
  makeRepository(box);
  const { write } = dialectOf('codex');
  const inWorktree = (name) => path.join(folderOf('A'), name);
  const model = models.script(as('A'), 'codex', [
    () => write(inWorktree('theirs.txt'), 'Not mine\n'),
    { when: 'may edit only mine/**', reply: gateOf('codex', 'A') },
  ]);
  const stages = [1, 2].map((at) => ({ label: `Stage ${at}`, gate: true }));
  await launch([oneGate('A', { runner: 'codex', owns: ['mine/**'], stages })], { worktree: true });
  const first = await atGate('A');

  // As a command that it left running would.
  box.write(inWorktree('mine/late.txt'), 'Late\n');
  await app.decide('A');
  await atGate('A', first);
  expect(app.card('A')).toMatchObject({ stage: 1, warnings: [expect.stringContaining('new one: mine/late.txt')] });
  expect(box.read('outputs', 'agent-a-stage-1.diff')).toContain('+Late');
  // A request may still come from the turn that was being ended, but no new turn has begun.
  expect(model.told('which held your turn')).toBe(false);

  box.write(inWorktree('theirs.txt'), 'Not mine\n');
  await app.decide('A');
  await soon(() => model.told('files that you do not own: theirs.txt'));
  expect(recordOf('A')).toMatchObject({ gate: null, mustGate: true, row: { stage: 1 } });
});

test('a failed check goes back by itself, what a check writes voids no gate, and a stage waits for other work', async ({
  scene,
}) => {
  const { box, app, models, launch, folderOf } = scene;
  makeRepository(box);
  const model = models.script(as('A'), 'codex', [
    gateOf('codex', 'A'),
    { when: 'no fix yet', reply: () => [dialectOf('codex').write(path.join(folderOf('A'), 'fix.txt'), 'Fixed')] },
    gateOf('codex', 'A', 'Fixed.'),
    { when: 'From B.', reply: gateOf('codex', 'A') },
  ]);
  models.script(as('B'), 'codex', [gateOf('codex', 'B', 'From B.')]);
  const run = 'test -f fix.txt && echo $$ > report.txt || { echo no fix "yet"; exit 1; }';
  const stages = [
    { label: 'Fixing', run },
    { label: 'Joining', after: ['B'] },
  ];
  await launch([oneGate('A', { stages }), oneGate('B')], {
    runner: 'codex',
    worktree: true,
    permission_mode: 'acceptEdits',
  });
  await soon(
    () =>
      app.card('A').warnings.join().includes('report.txt') &&
      box.read('private/supervisor.json').includes('"report.txt"'),
  );
  await app.decide('A');
  await soon(() => app.card('A').state === 'waiting');
  await app.decide('B');
  await soon(() => !model.steps.length && app.card('A').gate && app.card('A').stage === 2);
});

test.for(['codex', 'gemini', 'opencode'])(
  '%s hears a message at work, and waits for another agent',
  async (runner, { scene }) => {
    const { box, app, models, launch, atGate } = scene;
    const { run, ours } = dialectOf(runner);
    makeRepository(box);
    const thinking = held();
    const model = models.script(as('A'), runner, [
      thinking.reply,
      { when: 'Wait for B.', reply: ours('wait', { agent_id: 'A', for: 'B' }) },
      { when: 'B is approved', reply: gateOf(runner, 'A') },
    ]);
    models.script(as('B'), 'codex', [gateOf('codex', 'B')]);
    await launch([oneGate('A', { runner }), oneGate('B', { runner: 'codex' })], { allow: ['Bash(git tag *)'] });
    await soon(() => model.requests.length);
    await app.sendMessage({ agentId: 'A', text: 'Wait for B.' });
    thinking.release(run('git tag first'));
    await soon(() => app.card('A').state === 'waiting');
    await app.decide('B');
    await atGate('A');
    expect(model.requests.at(-1).raw.split('Wait for B.')).toHaveLength(2);
    expect(model.told('git tag first')).toBe(true);
  },
);

test('a runner from Settings works on the named model, and begins afresh if its conversation is lost', async ({
  scene,
}) => {
  const { box, app, models, launch, settings, atGate } = scene;
  settings.runners = `mine = "${path.join(box.env.AGENTICOS_RUNNER_DIR, 'opencode')}" acp`;
  const { say } = dialectOf('opencode');
  const model = models.script(as('A'), 'opencode', [say('Ready?'), gateOf('opencode', 'A')]);
  await launch([oneGate('A', { runner: 'mine', model: 'scripted/one' })]);
  await soon(() => app.card('A').worker === 'resting');
  expect(app.member('A').costUsd).toBeCloseTo(0.02, 2);
  fs.rmSync(path.join(box.home, '.local/share/opencode'), { recursive: true });
  await app.sendMessage({ agentId: 'A', text: 'Yes.' });
  await atGate('A');
  expect(app.card('A').runner).toBe('mine');
  expect([model.told('Ready?'), model.told('Task of A'), model.told('Yes.')]).toEqual([false, true, true]);
});

describe('a card gives the cause and the fix', () => {
  const hello = (result) => `read line; echo '${JSON.stringify({ jsonrpc: '2.0', id: 0, result })}'; sleep 60`;
  const instead = (script) => (box) =>
    box.write(path.join(box.env.AGENTICOS_RUNNER_DIR, 'gemini'), `#!/bin/sh\n${script}\n`);
  const CASES = {
    missing: [
      'gemini',
      (box) => fs.rmSync(path.join(box.env.AGENTICOS_RUNNER_DIR, 'gemini')),
      /was not found.*npm install/,
    ],
    'too old': [
      'gemini',
      instead(hello({ protocolVersion: 1, agentInfo: { name: 'g', version: '0.9.0' } })),
      /0\.9\.0 is too old.*npm install/,
    ],
    'another protocol': ['gemini', instead(hello({ protocolVersion: 7 })), /version 7 of the protocol/],
    crashes: [
      'gemini',
      instead('echo "TypeError: it broke" >&2; exit 3'),
      /code 3 \(TypeError: it broke\).*npm install/,
    ],
    'not the protocol': [
      'gemini',
      instead('echo Welcome; sleep 60'),
      /printed "Welcome", which is not the Agent Client Protocol/,
    ],
    'Codex signed out': [
      'codex',
      (box) =>
        fs.writeFileSync(
          path.join(box.home, '.codex/config.toml'),
          'analytics.enabled = false\nfeatures.plugins = false\n',
        ),
      /signed out.*codex login/,
    ],
    'Gemini CLI signed out': ['gemini', () => delete process.env.GEMINI_API_KEY, /signed out.*Run "gemini"/],
    'Codex refused': ['codex', (_, steps) => steps.push({ status: 401 }), /login was refused.*codex login/],
    'Gemini CLI refused': ['gemini', (_, steps) => steps.push({ status: 401 }), /login was refused/],
    'OpenCode refused': [
      'opencode',
      (_, steps) => steps.push({ status: 401 }),
      /login was refused.*opencode auth login/,
    ],
    'our tools turned off': [
      'gemini',
      (box) => {
        const file = path.join(box.home, '.gemini/settings.json');
        box.write(file, { ...JSON.parse(fs.readFileSync(file, 'utf8')), mcp: { excluded: ['agenticos'] } });
      },
      /did not load the AgenticOS tools/,
    ],
    'unknown model': ['codex', () => {}, /has no model nothing-9\. It has /, 'nothing-9'],
  };
  test.for(Object.keys(CASES))('%s', async (name, { scene: { box, app, models, launch } }) => {
    const [runner, spoil, words, model] = CASES[name];
    spoil(box, models.script(as('A'), runner, []).steps);
    await launch([oneGate('A', { runner, model })]);
    await soon(() => app.card('A').state === 'error');
    expect(app.card('A')).toMatchObject({ error: expect.stringMatching(words), canContinue: true });
  });
});
