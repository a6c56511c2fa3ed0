import fs from 'node:fs';
import path from 'node:path';
import { version } from '../package.json';
import { messageOf } from '../shared/text';
import { isObject } from '../shared/validation';
import { codeOf } from '../state/read';
import { loadSettings, locateState } from '../state/settings-file';
import { readStandardInput, runAgentVerb } from './cli/agent-verbs';
import { parseCommand, type Command } from './cli/arguments';
import { help } from './cli/help';
import { status } from './operations/status';

type Result = { message: string; ok?: boolean; action?: string } & Partial<Record<(typeof DETAILS)[number], unknown>>;

const DETAILS = ['note', 'verdict', 'verdict_notes', 'findings', 'outputs'] as const;
const UNAPPROVED: Record<string, number> = { redo: 3, stop: 4, waiting: 5 };

/** Heavier verbs load their own code, so that the everyday ones start as fast as Node does. */
async function perform(command: Command): Promise<Result | null> {
  const { verb, options } = command;
  const locate = () => locateState(options['state-dir']);
  if (options.help) return { message: help(verb) };
  if (options.version) return { message: version };
  switch (verb) {
    case null:
    case 'demo': {
      const folders = (['state-dir', 'user-data-dir'] as const).flatMap((name) =>
        options[name] ? [`--${name}=${path.resolve(options[name])}`] : [],
      );
      await (
        await import('../system/installation/open-app')
      ).openApp([...folders, ...(options.hidden ? ['--hidden'] : []), ...(verb ? ['--demo'] : [])]);
      return { message: `Opening the Command Center${verb ? ' with three scripted agents' : ''}.` };
    }
    case 'status':
      return status(locate());
    case 'doctor':
      return (await import('./cli/doctor')).doctor(locate());
    case 'connect':
    case 'disconnect':
      return {
        message: await (await import('../adapters/claude-code/plugin'))[verb](loadSettings().settings.claudePath),
      };
    case 'mission':
      return (await import('./cli/mission')).runMissionVerb(locate(), command);
    case 'mcp':
      (await import('./mcp-server')).serve(locate);
      return null;
    case 'hook': {
      const raw: unknown = JSON.parse(await readStandardInput());
      if (!isObject(raw)) throw new Error('A hook event must be a JSON object.');
      const [{ Hooks }, { parseHookEvent }] = await Promise.all([import('./hooks/hooks'), import('./hooks/event')]);
      const answer = await new Hooks(locate, null).handle(parseHookEvent(raw), new AbortController().signal);
      if (answer) console.log(JSON.stringify(answer.output));
      return null;
    }
    default:
      return runAgentVerb(locate(), command);
  }
}

function asText(result: Result): string {
  const details = DETAILS.flatMap((name) => {
    const value = [result[name] ?? []].flat().join('\n');
    return value ? [`${name.replace('_', ' ')}:\n${value}`] : [];
  });
  const text = [result.action ? `${result.action}: ${result.message}` : result.message, ...details].join('\n\n');
  // Agents' text must not steer the terminal.
  return text.replace(/[^\P{Cc}\n\t]/gu, '');
}

/** Opening process.stdout takes a tenth of a verb's time. A Windows console needs it, and so does a full pipe. */
function print(text: string): void {
  const bytes = Buffer.from(text);
  let written = 0;
  try {
    if (process.platform !== 'win32') written = fs.writeSync(1, bytes);
  } catch {
    // process.stdout waits for a full pipe, and reports any other failure.
  }
  if (written === bytes.length) return;
  process.stdout
    .on('error', (error) => {
      // A reader such as `head` has had enough.
      if (codeOf(error) !== 'EPIPE') throw error;
    })
    .write(bytes.subarray(written));
}

async function main(args: string[]): Promise<void> {
  const json = args.includes('--json');
  try {
    const result = await perform(parseCommand(args));
    if (!result) return;
    print(`${json ? JSON.stringify(result) : asText(result)}\n`);
    process.exitCode = result.ok === false ? 1 : json ? 0 : (UNAPPROVED[result.action ?? ''] ?? 0);
  } catch (error) {
    if (json) console.log(JSON.stringify({ error: messageOf(error) }));
    console.error(`agenticos: ${asText({ message: messageOf(error) })}`);
    process.exitCode = 1;
  }
}

void main(process.argv.slice(2));
