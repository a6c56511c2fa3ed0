// What sets each known program apart. All else is the protocol.
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { runnerName } from '../../shared/runners';
import { expandHome } from '../../state/settings-file';
import type { Program } from '../../system/processes/execute';
import { filesIn, firstProgram, placesOf, thisMachine } from '../../system/processes/find-program';
import type { Ends } from './turn-end';

/** A worker's server has the name of a terminal's, so that it takes the place of that one. */
export const SERVER = 'agenticos';

/** Each program joins the server's name to the tool's in its own way. */
export const OUR_TOOL = new RegExp(`^(?:mcp_+)?${SERVER}[_:. ]+(start|stage|gate|wait|done|fail|status)$`);

export type Purpose = 'work' | 'review';

export interface Preset {
  name: string;
  command: string[];
  /** Further arguments and variables, with which it asks us before it acts. */
  args?(model: string | undefined): string[];
  env?(purpose: Purpose): Record<string, string>;
  /** The session mode in which it asks us. */
  mode?: string;
  /** `args` passes the model on. Others are told through the protocol. */
  takesModelFlag?: true;
  /** It sends no arguments, and a command's title is the command itself. */
  titleIsCommand?: true;
  ends?: Ends;
  /** The oldest version that is known to ask as we expect. */
  oldest?: string;
  install: string;
  signIn: string;
}

const LOOKING = { glob: 'allow', grep: 'allow', list: 'allow', lsp: 'allow', todowrite: 'allow', skill: 'allow' };
const READING = { '*': 'allow', '*.env': 'ask', '*.env.*': 'ask' };

const PRESETS: Record<string, Omit<Preset, 'name'>> = {
  codex: {
    command: ['codex-acp'],
    // Its usual mode asks a model and not us.
    env: () => ({ INITIAL_AGENT_MODE: 'read-only', DISABLE_MCP_CONFIG_FILTERING: 'true', NO_BROWSER: '1' }),
    mode: 'read-only',
    oldest: '2.14',
    install: 'With Node 22.15 or later, run "npm install -g @openai/codex @agentclientprotocol/codex-acp"',
    signIn: 'Run "codex login"',
  },
  gemini: {
    command: ['gemini', '--acp'],
    // In a folder that it does not trust, it starts no MCP server.
    args: (model) => ['--skip-trust', '--approval-mode', 'default', ...(model ? ['--model', model] : [])],
    mode: 'default',
    takesModelFlag: true,
    titleIsCommand: true,
    ends: 'within-a-call',
    oldest: '0.72',
    install: 'Run "npm install -g @google/gemini-cli"',
    signIn: 'Run "gemini" and sign in',
  },
  opencode: {
    command: ['opencode', 'acp'],
    env: (purpose) => ({
      OPENCODE_PERMISSION: JSON.stringify({
        '*': 'ask',
        ...LOOKING,
        read: READING,
        // Named, so that they replace the user's own entries. A denied tool is not offered to the model at all.
        ...Object.fromEntries(['edit', 'bash', 'webfetch'].map((tool) => [tool, purpose === 'work' ? 'ask' : 'deny'])),
        // A sub-agent's requests never reach us, so it would wait for ever.
        task: 'deny',
        [`${SERVER}_*`]: 'allow',
      }),
      // Without one, any program on the machine could answer its requests through the port that it opens.
      OPENCODE_SERVER_PASSWORD: randomUUID(),
    }),
    ends: 'after-last-words',
    oldest: '1.19',
    install: 'Run "npm install -g opencode-ai"',
    signIn: 'Run "opencode auth login"',
  },
};

/** `command` is from Settings, and outranks a known program's usual one. */
export function presetOf(runner: string, command: string[] | null): Preset {
  const known = Object.hasOwn(PRESETS, runner) ? PRESETS[runner] : undefined;
  const own = { install: 'Check its command in Settings', signIn: 'Sign in to it in a terminal' };
  const usual = known?.command ?? [runner];
  // A path alone says only where the program is.
  const chosen = command?.length === 1 ? [...command, ...usual.slice(1)] : (command ?? usual);
  return { ...own, ...known, name: runnerName(runner), command: chosen };
}

/** AGENTICOS_RUNNER_DIR names the one folder to look in. */
function search(name: string): Program | null {
  const only = process.env.AGENTICOS_RUNNER_DIR;
  return firstProgram(
    only ? filesIn([only], name, process.platform) : placesOf(name, ['.opencode/bin'], thisMachine()),
  );
}

export function findInstalled([name = '', ...args]: string[]): Program | null {
  const found = /[\\/]/.test(name) ? firstProgram([path.resolve(expandHome(name))]) : search(name);
  // A script on our own Node would pass ELECTRON_RUN_AS_NODE on to every command that the agent runs.
  const program = (found?.env && search('node')) || found;
  return program && found && { ...program, args: [...found.args, ...args] };
}

export const notFound = ({ name, command, install }: Preset): string =>
  `${name} was not found: there is no "${command[0]}". ${install}.`;
