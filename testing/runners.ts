// The four real programs in a sandbox, each on its scripted model, and one script language for them all.
import fs from 'node:fs';
import path from 'node:path';
import { shellQuoted } from '../system/installation/scripts';
import { aos, say, startModel, tool } from './model';
import { startOtherModels } from './other-models';
import { CLAUDE, range, ROOT } from './sandbox';

const MODULES = path.join(ROOT, 'testing/programs/node_modules');

/** How each program's model is offered our tools, a command that needs permission, and a new file. */
const DIALECTS = {
  claude: {
    say,
    ours: aos,
    run: (command) => tool('Bash', { command }),
    write: (file_path, content) => tool('Write', { file_path, content }),
  },
  codex: {
    ours: (name, input) => ({ namespace: 'mcp__agenticos', name, input }),
    run: (cmd) => ({
      name: 'exec_command',
      input: { cmd, login: false, sandbox_permissions: 'require_escalated', justification: 'It writes.' },
    }),
    write: (file, text) => ({
      name: 'apply_patch',
      input: `*** Begin Patch\n*** Add File: ${file}\n+${text.trimEnd()}\n*** End Patch`,
    }),
  },
  gemini: {
    ours: (verb, input) => ({ name: `mcp_agenticos_${verb}`, input }),
    run: (command) => ({ name: 'run_shell_command', input: { command } }),
    write: (file_path, content) => ({ name: 'write_file', input: { file_path, content } }),
  },
  opencode: {
    ours: (verb, input) => ({ name: `agenticos_${verb}`, input }),
    run: (command) => ({ name: 'bash', input: { command, description: 'A command' } }),
    write: (filePath, content) => ({ name: 'write', input: { filePath, content } }),
  },
};
export const RUNNERS = Object.keys(DIALECTS);
export const dialectOf = (runner) => ({ say: (text) => ({ text }), ...DIALECTS[runner] });

/** Puts the programs on the sandbox's PATH, with telemetry, updates and downloads off. Returns the variables to set. */
function install(box, url) {
  const bin = box.env.AGENTICOS_RUNNER_DIR;
  const command = (name, ...words) =>
    fs.chmodSync(box.write(path.join(bin, name), `#!/bin/sh\n${words.join(' ')} "$@"\n`), 0o755);
  const file = (name) => shellQuoted(path.join(MODULES, '.bin', name));
  const node = shellQuoted(process.execPath);
  command('codex-acp', 'exec', node, file('codex-acp'));
  command('codex', 'exec', node, file('codex'));
  command('gemini', 'exec', node, file('gemini'));
  command('opencode', 'exec', file('opencode'));

  const home = (name, content) => box.write(path.join(box.home, name), content);
  home(
    '.codex/config.toml',
    `model = "gpt-5.5"\nmodel_provider = "scripted"\ncheck_for_update_on_startup = false\n[analytics]\nenabled = false\n[feedback]\nenabled = false\n[features]\nplugins = false\nremote_plugin = false\napps = false\nshell_snapshot = false\n[model_providers.scripted]\nname = "Scripted"\nbase_url = "${url}/v1"\nwire_api = "responses"\nrequest_max_retries = 0\nstream_max_retries = 0\n`,
  );
  home('.gemini/settings.json', {
    security: { auth: { selectedType: 'gemini-api-key' } },
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    model: { name: 'gemini-2.5-pro' },
  });
  const limit = { context: 200_000, output: 8000 };
  const scripted = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: `${url}/v1`, apiKey: 'test-key' },
    models: { one: { limit, cost: { input: 1, output: 1 } }, two: { limit } },
  };
  return {
    PATH: `${bin}${path.delimiter}${box.env.PATH}`,
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: 'test-key',
    GEMINI_CLI_NO_RELAUNCH: 'true',
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      model: 'scripted/one',
      enabled_providers: ['scripted'],
      provider: { scripted },
      share: 'disabled',
    }),
    ...Object.fromEntries(
      ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD'].map((name) => [
        `OPENCODE_DISABLE_${name}`,
        '1',
      ]),
    ),
    // OpenCode would fetch the package that its plugins are written against.
    npm_config_offline: 'true',
    // Whatever else a program would fetch ends at the scripted server, which refuses it.
    ...Object.fromEntries(['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy'].map((name) => [name, url])),
    NO_PROXY: '127.0.0.1,localhost',
  };
}

/**
 * `script(marker, runner, steps)` answers the requests that hold `marker`. A step is a reply, or a function of the
 * request that gives one. `{ when, reply }` waits for a request with those words in it, and until then the model only talks.
 */
export async function startRunners(box) {
  const scripts = [];
  async function next({ steps, requests, dialect }, request) {
    requests.push(request);
    if (steps[0]?.when && !request.raw.includes(steps[0].when)) return dialect.say('Waiting.');
    const step = steps.shift() ?? dialect.say('Finished.');
    const reply = step.reply ?? step;
    return typeof reply === 'function' ? reply(request) : reply;
  }
  const claude = await startModel();
  const others = await startOtherModels((request) => {
    const script = scripts.find(({ marker }) => request.raw.includes(marker));
    return script ? next(script, request) : { text: 'Nothing to add.' };
  });
  const env = {
    ...install(box, others.url),
    ANTHROPIC_BASE_URL: claude.url,
    AGENTICOS_CLAUDE_PATH: CLAUDE,
    CLAUDE_CODE_OAUTH_TOKEN: 'test-login',
  };
  Object.assign(box.env, env);
  return {
    env,
    script(marker, runner, steps) {
      const script = { marker, steps, requests: [], dialect: dialectOf(runner) };
      if (runner === 'claude')
        claude.script(
          marker,
          range(100).map(() => (request) => next(script, request)),
        );
      else scripts.unshift(script);
      return { steps, requests: script.requests, told: (words) => script.requests.at(-1)?.raw.includes(words) };
    },
    close: () => [claude, others].forEach((server) => server.close()),
  };
}
