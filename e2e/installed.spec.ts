import fs from 'node:fs';
import path from 'node:path';
import { expect, linuxOnly, test } from '../testing/fixtures';
import { launchInstalled, pathWithoutNode, unpackArchive } from '../testing/installed';
import { aos, work } from '../testing/model';
import { CLAUDE, until } from '../testing/sandbox';

/** The release workflow names the program that an installer has put in place. */
const { INSTALLED_APP } = process.env;

test.describe.configure({ timeout: 600_000 });

async function passGate(box, model, app, agent_id) {
  model.script(agent_id, [
    aos('start', { agent_id, task: 'Say hello', total_stages: 1 }),
    aos('gate', work(agent_id, 'Hello from an installed app')),
  ]);
  const claude = box.claude(agent_id);
  await expect(app.card(agent_id)).toContainText('needs you', { timeout: 60_000 });
  await app.select(agent_id);
  await expect(app.pane()).toContainText('Hello from an installed app');
  await app.press(agent_id, 'Proceed');
  expect((await claude.done).code).toBe(0);
  expect(model.resultsOf(agent_id)[1]).toContain('"action":"complete"');
}

/** What a new user does in the first two minutes. Resolves to a function that runs the `agenticos` command. */
async function firstUse(box, model, program) {
  box.withKey();
  box.withClaude();
  box.env.PATH = pathWithoutNode(box);
  const app = await launchInstalled(box, program);
  await app.click('Connect Claude Code');
  await expect(app.page.getByText('Claude Code is connected')).toBeVisible({ timeout: 60_000 });
  await passGate(box, model, app, 'FIRST');

  await app.click('Settings');
  await app.click('Put agenticos on PATH');
  const [, command] = /^Installed (.*agenticos(?:\.cmd)?)\./.exec(
    await app.page.getByText(/^Installed /).textContent(),
  );
  const agenticos = (verb, env) => box.spawn(`"${command}" ${verb} --json`, [], { shell: true, env }).done;
  expect((await agenticos('status', { NODE_OPTIONS: '--inspect=0' })).stderr).toBe('');
  expect((await agenticos('doctor')).json).toMatchObject({ ok: true });
  await app.quit();
  return agenticos;
}

test('an installed app connects Claude Code and clears a gate, with no Node', async ({ box, model }) => {
  test.skip(!INSTALLED_APP, 'Only the release workflow runs the installers.');
  await firstUse(box, model, INSTALLED_APP);
});

test('the Linux archive works with no Node, after a move, and leaves the data when removed', async ({ box, model }) => {
  linuxOnly();
  const [first, second] = ['My Apps 1', 'My Apps 2'].map((name) => path.join(box.dir, name));
  const program = unpackArchive(box, first);
  // The user's certificates reach the programs that the app starts, and their options for Node open no port in it.
  const [certificates, seen] = [box.write(path.join(box.tmp, 'company.pem'), ''), path.join(box.tmp, 'seen')];
  const script = `#!/bin/sh\necho "$NODE_EXTRA_CA_CERTS" >> '${seen}'\nexec '${CLAUDE}' "$@"\n`;
  const claude = box.write(path.join(box.tmp, 'claude'), script);
  fs.chmodSync(claude, 0o755);
  const options = { NODE_EXTRA_CA_CERTS: certificates, NODE_OPTIONS: '--inspect=0', AGENTICOS_CLAUDE_PATH: claude };
  const tried = await launchInstalled(box, program, options);
  await tried.click('Settings');
  expect(await until(() => fs.readFileSync(seen, 'utf8').split('\n')[0])).toBe(certificates);
  await tried.quit();
  expect(tried.printed()).not.toContain('Debugger listening');
  expect(fs.readFileSync(path.join(first, 'resources/app.asar'), 'latin1')).not.toContain('"node_modules":{"files"');
  const agenticos = await firstUse(box, model, program);

  // A new version is unpacked in a new folder, and the old one deleted.
  fs.renameSync(first, second);
  const app = await launchInstalled(box, path.join(second, 'agenticos-app'));
  await expect(app.card('FIRST')).toContainText('complete');
  await passGate(box, model, app, 'SECOND');
  expect((await agenticos('status')).json.agents).toHaveLength(2);
  await app.quit();

  fs.rmSync(second, { recursive: true });
  expect((await box.claude('An ordinary session').done).json).toMatchObject({ is_error: false });
  expect(box.read('outputs/agent-first-stage-1.md')).toContain('Hello from an installed app');
});
