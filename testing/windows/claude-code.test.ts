// Claude Code for Windows, whose shell is PowerShell, under the real supervisor.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect } from 'vitest';
import { killTree } from '../../system/processes/execute';
import { isRunning } from '../mission';
import { aos, say, tool, work } from '../model';
import { CLAUDE, WINDOWS } from '../sandbox';
import { skipWelcome } from '../terminal';
import { as, soon, start, test } from '../workers';

const A = as('A');
const agentId = 'A';
const shell = (command) => tool('PowerShell', { command });
/** Where Git Bash is installed, PowerShell is offered only when asked for. */
const WITH_POWERSHELL = { CLAUDE_CODE_USE_POWERSHELL_TOOL: '1' };

/** Starts a child of its own, and both stay. */
const TREE = `const child = require('child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { detached: true });
require('fs').writeFileSync('pids.json', JSON.stringify([process.pid, child.pid]));
setInterval(() => {}, 1000);`;

/** Gives a program this process's hidden console for a terminal. */
const IN_CONSOLE = `const stdio = ['CONIN$', 'CONOUT$', 'CONOUT$'].map((name) => fs.openSync('//./' + name, 'r+'));
child_process.spawn(process.argv[1], process.argv.slice(2), { stdio });`;

describe.runIf(WINDOWS)('on Windows', { timeout: 300_000 }, () => {
  test('a mission: rules, exit codes, a permission, a message, Stop, Continue and a gate', async ({ scene }) => {
    const { box, model, app, launch, setEnv } = scene;
    setEnv(WITH_POWERSHELL);
    box.write(path.join(box.work, 'fail.cjs'), 'console.log("\\x1b[31mDéjà ✓\\x1b[0m"); process.exit(3)');
    box.write(path.join(box.work, 'tree.cjs'), TREE);
    const steps = [start('A'), shell('node fail.cjs'), shell('node tree.cjs')];
    model.script(A, steps);
    await launch(['A'], 'api', { allow: ['Bash(node fail.cjs)'] });

    const [request] = await soon(() => app.card('A').requests.length && app.card('A').requests);
    expect(model.requestsOf(A)[0].headers['x-api-key']).toBe('sk-ours');
    expect(app.readActivity({ agentId }).filter(({ kind }) => kind === 'command')).toMatchObject([
      { text: 'node fail.cjs', ending: { outcome: 'failed', code: 3, output: 'Déjà ✓' } },
      { text: 'node tree.cjs' },
    ]);
    const grant = { scope: 'mission', rules: 'Bash(node tree.cjs *)' };
    await app.answerRequest({ agentId, requestId: request.id, allow: true, note: '', grant });
    const tree = await soon(() => JSON.parse(fs.readFileSync(path.join(box.work, 'pids.json'), 'utf8')));
    const { host, process: server } = JSON.parse(box.read('private/agents/agent-a.json')).owner;
    const pids = [...tree, host.pid, server.pid];
    expect(pids.filter(isRunning)).toEqual(pids);
    await app.stop({ agentId, note: '' });
    await soon(() => !pids.some(isRunning) && app.card('A').canContinue);
    await soon(() => !fs.readdirSync(path.join(box.home, '.agenticos/sealed')).length);

    const told = (words) => model.timesTold(A, words);
    const next = () => (told('SQLite, please') ? aos('gate', work('A', 'Done')) : say('Which database?'));
    steps.push(next, next, next);
    await app.continueAgent({ agentId, workspace: '', backend: 'api', note: 'Leave the server', fresh: false });
    await soon(() => app.card('A').need?.cause === 'question');
    await app.sendMessage({ agentId, text: 'SQLite, please' });
    await app.decide('A');
    await soon(() => app.card('A').state === 'done');
    expect(['node fail.cjs', 'Leave the server', 'SQLite, please'].map((words) => told(words) > 0)).not.toContain(
      false,
    );
  });

  test('a connected session uses the command, and is held at its gate', async ({ scene }) => {
    const { box, model, app, setEnv } = scene;
    setEnv(WITH_POWERSHELL);
    expect((await box.verb(['connect'])).message).toContain('is connected');
    model.script('MAIN', [
      shell('agenticos start A --task "Café crème" --stages 1; "Done" | agenticos gate A --output - --timeout 0'),
      shell(`agenticos gate A --summary 'a&mkdir' --timeout 0`),
      aos('gate', { agent_id: 'A' }),
    ]);
    const flags = ['--output-format', 'json', '--permission-mode', 'default', '--allowedTools', 'PowerShell'];
    const session = box.spawn(CLAUDE, ['-p', 'MAIN', ...flags]);
    await soon(() => model.requestsOf('MAIN').length === 3);
    expect(model.resultsOf('MAIN')).toEqual([
      expect.stringMatching(/^Exit code 5[^]*Started as A/),
      expect.stringContaining('the operator has not decided'),
    ]);
    expect(app.card('A').task).toBe('Café crème');
    await app.decide('A');
    expect((await session.done).json).toMatchObject({ is_error: false });
    expect(model.resultsOf('MAIN')[2]).toContain('"action":"complete"');

    expect((await box.verb(['disconnect'])).message).toContain('is disconnected');
    expect(fs.existsSync(path.join(box.home, '.agenticos/marketplace'))).toBe(false);
  });

  test('a session that is idle in its console is woken by a message', async ({ scene }) => {
    const { box, model, app, setEnv } = scene;
    setEnv({ CLAUDE_CODE_OAUTH_TOKEN: '', ANTHROPIC_API_KEY: 'sk-test-key' });
    await box.verb(['connect']);
    skipWelcome(box);
    model.script('MAIN', [
      aos('start', { agent_id: 'A', task: 'Add a store', total_stages: 1 }),
      say('Shall I add a cache too?'),
      aos('gate', work('A', 'Without a cache')),
    ]);
    const words = ['-e', IN_CONSOLE, '--', CLAUDE, '--permission-mode', 'default', 'MAIN'];
    const { child } = box.spawn(process.execPath, words, { windowsHide: true });
    try {
      await soon(() => app.card('A').need.cause === 'question' && app.card('A').canMessage);
      await app.sendMessage({ agentId, text: 'No cache' });
      await soon(() => app.card('A').gate);
      expect(model.timesTold('MAIN', 'No cache')).toBe(1);
    } finally {
      await killTree(child.pid);
    }
  });
});
