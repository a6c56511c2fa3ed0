// Connects a program's terminal sessions. Its settings are changed only by its own commands.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { commandFromSettings } from '../../../shared/runners';
import type { Settings } from '../../../shared/settings';
import { clip, oneLine } from '../../../shared/text';
import { homeFile } from '../../../state/home';
import { adoptLoginEnvironment, childEnvironment } from '../../../system/environment';
import { shellQuoted, writeLauncher } from '../../../system/installation/scripts';
import { checkLastingPlace, cliProgram } from '../../../system/installation/this-copy';
import { execute, type Program } from '../../../system/processes/execute';
import type { Connection } from '../../runner';
import { findInstalled, notFound, presetOf } from '../presets';
import { CODEX } from './codex';
import { GEMINI } from './gemini';
import { OPENCODE } from './opencode';
import type { Kit, Terminal } from './terminal';

const TERMINALS = new Map(Object.entries({ codex: CODEX, gemini: GEMINI, opencode: OPENCODE }));
const COMMAND_TIMEOUT_MS = 60_000;

const lineOf = ({ command, args }: Program): string =>
  process.platform === 'win32'
    ? [command, ...args.map((arg) => (/^[\w/-]+$/.test(arg) ? arg : `"${arg}"`))].join(' ')
    : [command, ...args].map(shellQuoted).join(' ');

export function acpConnection(runner: string, { runners }: Settings): Connection {
  const preset = presetOf(runner, commandFromSettings(runners, runner));
  const { name } = preset;
  const terminal = TERMINALS.get(runner);
  if (!terminal)
    throw new Error(
      `${name} cannot be connected from here. Add "agenticos mcp --runner ${runner}" to its MCP servers.`,
    );
  const dir = homeFile('connections', runner);
  // What the program is told about leads through this script, so that it outlives a move of the app.
  const writeScript = (): Program => writeLauncher(path.join(dir, 'agenticos-cli'), cliProgram());

  async function find({ command }: Terminal): Promise<Program | null> {
    await adoptLoginEnvironment();
    const [worker = ''] = preset.command;
    return findInstalled([path.parse(worker).name === command ? worker : command]);
  }
  async function kitFor(known: Terminal, script: Program = cliProgram()): Promise<Kit> {
    const program = await find(known);
    if (!program) throw new Error(notFound({ ...preset, command: [known.command] }));
    const ours = (verb: string): Program => ({ ...script, args: [...script.args, verb, '--runner', runner] });
    async function run(...args: string[]): Promise<string> {
      // Gemini CLI comes to trust the folder in which an extension is linked.
      const options = {
        cwd: fs.existsSync(dir) ? dir : os.homedir(),
        env: childEnvironment(),
        timeoutMs: COMMAND_TIMEOUT_MS,
      };
      const { code, stdout, stderr } = await execute(program as Program, args, options);
      if (code === 0) return `${stdout}\n${stderr}`;
      const cause = clip(oneLine(stderr || stdout), 500);
      throw new Error(`"${known.command} ${args.join(' ')}" failed: ${cause} If it is old: ${preset.install}.`);
    }
    return { dir, server: ours('mcp'), hook: ours('hook'), hookLine: lineOf(ours('hook')), run };
  }

  return {
    state: async () => ((await find(terminal)) ? terminal.state(await kitFor(terminal)) : 'missing'),
    async connect() {
      checkLastingPlace();
      await kitFor(terminal);
      await terminal.add(await kitFor(terminal, writeScript()));
      const said = `${name} is connected. Sessions that you start from now on can be supervised.`;
      return [said, terminal.leftToDo].filter(Boolean).join(' ');
    },
    async disconnect() {
      await terminal.remove(await kitFor(terminal));
      fs.rmSync(dir, { recursive: true, force: true });
      return `${name} is disconnected.`;
    },
    followThisCopy: () => void (fs.existsSync(dir) && writeScript()),
  };
}
