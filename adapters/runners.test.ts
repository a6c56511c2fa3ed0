// One suite of behaviour, against each real program on its scripted model.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect } from 'vitest';
import { runnerName } from '../shared/runners';
import { makeRepository, oneGate } from '../testing/mission';
import { held, work } from '../testing/model';
import { dialectOf, RUNNERS } from '../testing/runners';
import { test } from '../testing/each-runner';
import { as, soon } from '../testing/workers';

describe.each(RUNNERS)('%s', (runner) => {
  const { say, ours, run, write } = dialectOf(runner);
  const start = ours('start', { agent_id: 'A' });
  const gate = (output) => ours('gate', work('A', output));
  const after = (when, reply) => ({ when, reply });

  test('asks, is denied, asks a question, is sent back, and lands what was approved', async ({ scene }) => {
    const { box, app, models, launch, folderOf, atGate, stepsOf } = scene;
    const git = makeRepository(box);
    const model = models.script(as('A'), runner, [
      start,
      run('git tag allowed'),
      run('git tag denied'),
      after('No more tags.', run('sh -c "echo Broken; exit 3"')),
      say('Which greeting shall I use?'),
      after('Use hello.', () => write(path.join(folderOf('A'), 'greeting.txt'), 'hello\n')),
      gate('First try.'),
      after('Say more.', gate('Second try.')),
    ]);
    await launch([oneGate('A', { runner })], { worktree: true, permission_mode: 'acceptEdits', allow: ['Bash(sh *)'] });
    async function answer(gist, allow, note = '') {
      const request = await soon(() => app.card('A').requests.find((each) => each.gist === gist));
      expect(request).toMatchObject({ tool: 'Bash', whole: true, repeatable: true });
      await app.answerRequest({ agentId: 'A', requestId: request.id, allow, note });
    }
    await answer('git tag allowed', true);
    await answer('git tag denied', false, 'No more tags.');

    await soon(() => app.card('A').need?.cause === 'question' && app.member('A').state !== 'running');
    expect(git('tag')).toBe('allowed');
    await app.sendMessage({ agentId: 'A', text: 'Use hello.' });

    const first = await atGate('A');
    expect(app.card('A')).toMatchObject({ runner: runnerName(runner), enforced: true, state: 'needs-you' });
    expect(box.read('outputs', 'agent-a-stage-1.diff')).toContain('+hello');
    await soon(() => app.card('A').contextMeasured && app.card('A').tokens >= 20_000);
    const broken = stepsOf('A').find(({ text }) => text.includes('Broken')).ending;
    expect(broken).toMatchObject(runner === 'gemini' ? { outcome: 'untold' } : { outcome: 'failed', code: 3 });
    expect(broken.output).toContain('Broken');

    await app.decide('A', 'send-back', 'Say more.');
    await atGate('A', first);
    // A turn that we ended is still in its conversation.
    for (const words of ['git tag allowed', 'Which greeting shall I use?', 'greeting.txt'])
      expect(model.told(words)).toBe(true);
    await app.decide('A');
    await soon(() => app.card('A').state === 'done' && app.mission().hasApprovedCode);
    await app.merge();
    expect(git('show', 'main:greeting.txt')).toBe('hello');
  });

  test('gets no work past its gate, and goes on after a kill and a restart', async ({ scene }) => {
    const { box, models, launch, folderOf, atGate } = scene;
    makeRepository(box);
    const [stages, slow] = [[1, 2].map((at) => ({ label: `Stage ${at}`, gate: true })), held()];
    const model = models.script(as('A'), runner, [
      start,
      say('Shall I submit?'),
      after('Submit.', [gate('The plan.'), ...(runner === 'claude' ? [] : [run('touch same-reply.txt')])]),
      after('Are you sure?', () => write(path.join(folderOf('A'), 'early.txt'), 'Too early\n')),
    ]);
    await launch([oneGate('A', { runner, stages })], { worktree: true, permission_mode: 'acceptEdits' });
    await soon(() => scene.app.card('A').need?.cause === 'question');
    await scene.app.sendMessage({ agentId: 'A', text: 'Submit.' });
    const first = await atGate('A');

    // A message gives it a turn at the gate, in which it tries to go on.
    await scene.app.sendMessage({ agentId: 'A', text: 'Are you sure?' });
    await soon(() => !model.steps.length);
    await soon(() => (runner === 'claude' ? model.told('has not decided') : scene.recordOf('A').gate.waiter));
    expect(fs.readdirSync(folderOf('A')).filter((name) => name.endsWith('.txt'))).toEqual([]);
    await soon(() => !scene.app.card('A').requests.length);
    expect(scene.app.card('A').gate.id).toBe(first);

    await scene.restart();
    model.steps.push(...(runner === 'claude' ? [ours('gate', { agent_id: 'A' })] : []), after('Approved.', slow.reply));
    await scene.app.decide('A');
    await scene.app.resumeMission({ missionId: scene.app.mission().id });
    await soon(() => !model.steps.length);
    expect(model.told('Shall I submit?')).toBe(true);

    scene.killProgram('A');
    await soon(() => scene.app.card('A').state === 'error');
    model.steps.push(after('Finish it.', gate('The work.')));
    await scene.app.continueAgent({ agentId: 'A', workspace: '', backend: 'claude', note: 'Finish it.' });
    await atGate('A', first);
    expect(scene.app.card('A').stage).toBe(2);
    expect(model.told('Shall I submit?')).toBe(true);

    await scene.app.decide('A', 'stop');
    await soon(() => scene.app.card('A').state === 'stopped' && !scene.isRunning('A'));
  });
});
