// Sessions that the user starts, in the real programs, after `agenticos connect`.
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { runnerName } from '../../../shared/runners';
import { DEFAULT_SETTINGS } from '../../../shared/settings';
import { test } from '../../../testing/each-runner';
import { makeRepository, oneGate } from '../../../testing/mission';
import { work } from '../../../testing/model';
import { dialectOf } from '../../../testing/runners';
import { as, soon } from '../../../testing/workers';
import { connectionFor } from '../../registry';

/** With no terminal to ask in, each is told beforehand to allow its tools and trust our hooks. */
const SESSIONS = {
  codex: ['exec', '--dangerously-bypass-hook-trust', '--sandbox', 'workspace-write'],
  gemini: ['--skip-trust', '--approval-mode', 'yolo', '--prompt'],
  opencode: ['run'],
};

test.for(Object.keys(SESSIONS))('%s is connected, held at its gate, and disconnected', async (runner, { scene }) => {
  const { box, app, models, launch, atGate } = scene;
  const { say, ours, write } = dialectOf(runner);
  const cli = async (...args) => expect(await box.cli(args).done).toMatchObject({ code: 0, stderr: '' });
  makeRepository(box);
  const config = path.join(box.home, '.codex/config.toml');
  box.write(config, fs.readFileSync(config, 'utf8').replace('plugins = false', ''));
  await cli('connect', runner);
  await cli('connect', runner);
  const trusted = path.join(box.home, '.gemini/trustedFolders.json');
  if (fs.existsSync(trusted)) expect(JSON.parse(fs.readFileSync(trusted, 'utf8'))).not.toHaveProperty([box.home]);

  const file = (name) => path.join(box.work, name);
  const model = models.script('Tidy up', runner, [
    ours('start', { task: 'Tidy', total_stages: 2 }),
    ours('gate', work('tidy', 'The plan.')),
    { when: 'Are you sure?', reply: write(file('early.txt'), 'Too early\n') },
    { when: 'has not decided', reply: ours('gate', { agent_id: 'tidy' }) },
    { when: 'Approved.', reply: write(file('late.txt'), 'In time\n') },
    ours('done', work('tidy', 'The work.')),
    say('All done.'),
  ]);
  const session = box.spawn(runner, [...SESSIONS[runner], 'Tidy up']);
  await atGate('tidy');
  expect(app.card('tidy')).toMatchObject({ runner: runnerName(runner), enforced: true });
  expect(model.requests[0].raw).not.toContain('For hooks only');
  await app.sendMessage({ agentId: 'tidy', text: 'Are you sure?' });
  await soon(() => model.told('has not decided'));
  await app.decide('tidy');
  expect((await session.done).code).toBe(0);
  await soon(() => app.card('tidy').state === 'done');
  expect(['early.txt', 'late.txt'].map((name) => fs.existsSync(file(name)))).toEqual([false, true]);

  // A worker gets the app's tools in place of the terminal's.
  models.script(as('A'), runner, [write(file('worker.txt'), 'Mine\n'), ours('gate', work('A', 'Done.'))]);
  await launch([oneGate('A', { runner })], { permission_mode: 'acceptEdits' });
  await atGate('A');
  expect(fs.existsSync(file('worker.txt'))).toBe(true);

  const connection = await connectionFor(runner, DEFAULT_SETTINGS);
  expect(await connection.state()).toBe('enabled');
  await cli('disconnect', runner);
  expect(await connection.state()).toBe('absent');
});
