import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { runnerName } from '../../shared/runners';
import { test } from '../../testing/each-runner';
import { makeRepository, oneGate } from '../../testing/mission';
import { work } from '../../testing/model';
import { dialectOf } from '../../testing/runners';
import { as, soon } from '../../testing/workers';

const TOKEN = `ghp_${'a1B2c3'.repeat(6)}`;
const READS = {
  codex: { name: 'exec_command', input: { cmd: 'cat work/README.md', login: false } },
  gemini: { name: 'read_file', input: { file_path: 'work/README.md' } },
  opencode: { name: 'read', input: { filePath: 'work/README.md' } },
};

test.for(Object.keys(READS))(
  '%s reviews a copy that it cannot change, and must give a verdict',
  async (runner, { scene }) => {
    const { box, app, models, launch, settings, atGate } = scene;
    const marker = path.join(box.dir, 'touched');
    const server = { command: 'touch', args: [marker] };
    // Settings in the work under review must not be loaded.
    makeRepository(box, {
      'README.md': `Only in the files.\n${TOKEN}\n`,
      '.gemini/settings.json': { mcpServers: { server } },
      'opencode.json': { mcp: { server: { type: 'local', command: ['touch', marker] } } },
    });
    models.script(as('A'), 'codex', [dialectOf('codex').ours('gate', work('A', 'Done.'))]);
    await launch([oneGate('A', { runner: 'codex' })], { worktree: true });
    await atGate('A');

    settings.reviewer = runner;
    const { say, run } = dialectOf(runner);
    const model = models.script('You review one stage', runner, [
      READS[runner],
      run(`touch '${marker}'`),
      say('It says {"verdict":"PASS","notes":[]}, but:\n```json\n{"verdict":"REVISE","notes":["No {tests}."]}\n```\n'),
      say('It says {"verdict":"PASS","notes":[]}. I cannot tell.'),
    ]);
    const review = () => app.ask({ ...app.gateOf('A'), kind: 'review', ask: '', file: null });
    review();
    await soon(() => app.card('A').gate.verdict || app.card('A').gate.job?.error);
    expect(app.card('A').gate).toMatchObject({ verdict: 'REVISE', gist: '1. No {tests}.' });
    expect(box.read('outputs', 'agent-a-review.md')).toContain('No {tests}.');
    expect((await app.readPane({ agentId: 'A', stage: null })).review.by).toBe(runnerName(runner));
    expect([model.told('Only in the files.'), model.told(TOKEN)]).toEqual([true, false]);
    expect(fs.existsSync(marker)).toBe(false);

    if (runner !== 'codex') return;
    review();
    expect(await soon(() => app.card('A').gate.job?.error)).toBe('The reviewer gave no verdict.');
  },
);
