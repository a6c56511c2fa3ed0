// The command line: every verb with its arguments, options and help.
import { Command, CommanderError, Option } from 'commander';
import { version } from '../../package.json';
import { typedNumber } from '../../shared/as-typed';
import { DOMAINS } from '../../shared/row';
import { DEFAULT_RUNNER, RUNNERS } from '../../shared/runners';

export interface Options {
  json?: boolean;
  stateDir?: string;
  userDataDir?: string;
  hidden?: boolean;
  domain?: string;
  task?: string;
  stages?: number;
  label?: string;
  parent?: string;
  output?: string;
  summary?: string;
  confidence?: string;
  attach?: string[];
  timeout?: number;
  for?: string;
  yes?: boolean;
  selfTest?: boolean;
  run?: string[];
  runner?: string;
  planFirst?: boolean;
}

function numeric(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.argParser((text) => {
    const value = typedNumber(text);
    if (typeof value !== 'number') throw new Error(`${option.long} must be a number, not "${text}".`);
    return value;
  });
}

const OUTPUT = [
  new Option('--output <FILE|->', 'the work as Markdown, from a file or standard input'),
  new Option('--summary <TEXT>', 'or write it in the output, under "## Stage Summary"'),
  new Option('--confidence <TEXT>', 'or write it in the output, under "## Confidence Note"'),
  new Option('--attach <FILE>', 'a file in the project for the operator to see; repeat it for more').argParser(
    (file, earlier: string[] = []) => [...earlier, file],
  ),
];
const TIMEOUT = numeric('--timeout <SECONDS>', 'stop waiting after this long');
const NEXT = new Option('--label <TEXT>', 'what the next stage does');
const YES = new Option('--yes', 'launch without asking');
const CLIENT = new Option('--runner <NAME>', `the program that runs it, if that is not ${DEFAULT_RUNNER.name}`);
const APP = [
  new Option('--hidden', 'start in the tray'),
  new Option('--user-data-dir <DIR>', "the folder for the app's own data"),
];

/** For each verb: its arguments, one line on what it does, its options, and any more that there is to say. */
const VERBS = {
  start: [
    '[ID]',
    'Begin supervised work, or resume unfinished work under that id. With no id, one is made from the task',
    [
      new Option('--task <TEXT>', 'one sentence on what you will do'),
      numeric('--stages <N>', 'how many stages it has'),
      new Option('--domain <DOMAIN>', DOMAINS.join(', ')),
      new Option('--label <TEXT>', 'what stage 1 does'),
      new Option('--parent <ID>', 'the supervised agent that spawned you'),
    ],
  ],
  stage: [
    '<ID>',
    'Finish a stage that has no gate',
    [...OUTPUT, NEXT, TIMEOUT],
    'Past 80% of the context window this waits, as gate does.',
  ],
  gate: [
    '<ID>',
    'Finish a stage and wait for the operator',
    [...OUTPUT, NEXT, TIMEOUT],
    'The action is advance, redo, complete, stop, or waiting when --timeout ran out.\nCall again, with no --output, to resume the same gate. Without --json, redo exits\nwith 3, stop with 4 and waiting with 5, so that "gate && next-step" needs an approval.',
  ],
  wait: [
    '<ID>',
    "Wait until another agent's work is approved",
    [new Option('--for <OTHER[:STAGE]>', 'all of its work, or one stage'), TIMEOUT],
    'Fails if that agent fails. Without --json, a timeout exits with 5.',
  ],
  done: ['<ID>', 'Finish the last stage, when it has no gate', OUTPUT],
  fail: [
    '<ID> <MESSAGE>',
    'Report an error and stop',
    [],
    'Write "ErrorType: what happened". start resumes the agent afterwards.',
  ],
  status: ['', 'List the agents', []],
  doctor: [
    '',
    'Check the state folder, app, plugin, reviewer and runners',
    [new Option('--self-test', 'run one real gate, check and review instead; says the cost first'), YES],
    'Exits with 1 if a check fails.',
  ],
  demo: ['', 'Open the app with four scripted agents', [], 'They use a scratch state folder and need no key.'],
  connect: ['[RUNNER]', `Put our tools and hooks in ${DEFAULT_RUNNER.name}, or in another runner`, []],
  disconnect: ['[RUNNER]', 'Take them out again', []],
  task: [
    '<TEXT>',
    "Give one task to an agent in the app. Run it in the project's folder",
    [
      new Option('--run <CMD>', "a check, in place of the project's saved ones; may be repeated").argParser(
        (command, earlier: string[] = []) => [...earlier, command],
      ),
      new Option('--runner <NAME>', `${Object.keys(RUNNERS).join(', ')}, or a name from Settings`),
      new Option('--plan-first', 'add a gate on the plan, before any code changes'),
      YES,
    ],
    'Put the text in quotes. It shows the folder, the commands and who pays. In a terminal\nit then asks, unless given --yes.',
  ],
  mission: [
    '<check|run> <FILE>',
    'Check a mission file, or launch it in the app',
    [YES],
    'run shows the workspace and who pays. In a terminal it then asks, unless given --yes.',
  ],
  mcp: ['', 'Serve the agent verbs over MCP on standard input and output', [CLIENT]],
  hook: [
    '',
    'Answer one hook event from standard input',
    [CLIENT],
    'The plugin does not need it: its hooks call the MCP server.',
  ],
} satisfies Record<string, [string, string, Option[], string?]>;

export interface Invocation {
  /** Null opens the app. */
  verb: keyof typeof VERBS | null;
  words: string[];
  options: Options;
}

function refusal({ code, message }: CommanderError, command: Command): Error {
  const hint = `See agenticos ${command.parent ? `${command.name()} ` : ''}--help.`;
  const option = /'(-[^'=]*)/.exec(message)?.[1];
  if (code === 'commander.unknownOption') return new Error(`${option} does not belong here. ${hint}`);
  if (code !== 'commander.excessArguments') return new Error(`${message.replace('error: ', '')}. ${hint}`);
  return new Error(
    command.parent
      ? `Too many arguments. Put quotes around a text with spaces. ${hint}`
      : `"${command.args[0]}" is not a verb. ${hint}`,
  );
}

/** A request for help or the version is answered with its text. */
export function parseInvocation(args: string[]): Invocation | string {
  let invocation: Invocation | undefined;
  let printed = '';
  function define(command: Command, verb: Invocation['verb'], options: Option[]): Command {
    for (const option of options) command.addOption(option);
    return command
      .exitOverride((error) => {
        throw error.exitCode === 0 ? error : refusal(error, command);
      })
      .action(() => void (invocation = { verb, words: command.args, options: command.optsWithGlobals() }));
  }
  const program = new Command('agenticos')
    .description('With no verb, opens the Command Center.')
    .version(version, '--version')
    .option('--json', 'print the result as JSON')
    .option('--state-dir <DIR>', 'the state folder')
    .helpCommand(true)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ writeOut: (text) => (printed += text), writeErr() {} });
  for (const [verb, [words, purpose, options, more]] of Object.entries<[string, string, Option[], string?]>(VERBS)) {
    const command = program.command(`${verb} ${words}`.trim()).description(purpose);
    define(command, verb as Invocation['verb'], options).addHelpText('after', more ? `\n${more}` : '');
  }
  try {
    define(program, null, APP).parse(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
  }
  return invocation ?? printed.trimEnd();
}
