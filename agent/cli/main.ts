import path from 'node:path';
import { connectionFor, sessionProtocol } from '../../adapters/registry';
import { DEFAULT_RUNNER_ID } from '../../shared/runners';
import { messageOf } from '../../shared/text';
import { loadSettings, locateState } from '../../state/settings-file';
import { readStandardInput, runAgentVerb } from './agent-verbs';
import { parseInvocation, type Invocation } from './arguments';
import { status } from '../operations/status';

type Result = { message: string; ok?: boolean; action?: string } & Partial<Record<(typeof DETAILS)[number], unknown>>;

const DETAILS = ['note', 'verdict', 'verdict_notes', 'findings', 'outputs'] as const;
const UNAPPROVED: Record<string, number> = { redo: 3, stop: 4, waiting: 5 };

/** Heavier verbs load their own code, so that the everyday ones start as fast as Node does. */
async function perform(invocation: Invocation): Promise<Result | null> {
  const { verb, options } = invocation;
  const locate = () => locateState(options.stateDir);
  switch (verb) {
    case null:
    case 'demo': {
      const folders = Object.entries({ 'state-dir': options.stateDir, 'user-data-dir': options.userDataDir }).flatMap(
        ([name, dir]) => (dir ? [`--${name}=${path.resolve(dir)}`] : []),
      );
      await (
        await import('../../system/installation/open-app')
      ).openApp([...folders, ...(options.hidden ? ['--hidden'] : []), ...(verb ? ['--demo'] : [])]);
      return { message: `Opening the Command Center${verb ? ' with four scripted agents' : ''}.` };
    }
    case 'status':
      return status(locate());
    case 'doctor':
      if (options.selfTest) return (await import('./self-test')).selfTest(options.yes ?? false);
      return (await import('./doctor')).doctor(locate());
    case 'connect':
    case 'disconnect':
      return {
        message: await (
          await connectionFor(invocation.words[0]?.toLowerCase() ?? DEFAULT_RUNNER_ID, loadSettings().settings)
        )[verb](),
      };
    case 'mission':
      return (await import('./mission')).runMissionVerb(locate(), invocation);
    case 'task':
      return (await import('./task')).runTaskVerb(locate(), invocation);
    case 'mcp':
      if (options.runner) (await import('../terminal-server')).serveTerminal(locate, options.runner);
      else (await import('../mcp-server')).serve(locate, await sessionProtocol());
      return null;
    case 'hook':
      await (await import('./hook')).answerHook(locate, await readStandardInput(), options.runner);
      return null;
    default:
      return runAgentVerb(locate(), invocation);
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

export async function main(args: string[]): Promise<void> {
  const json = args.includes('--json');
  try {
    const invocation = parseInvocation(args);
    // Opened before a wait, and not when its answer has come: that takes several milliseconds.
    const { stdout } = process;
    const result = typeof invocation === 'string' ? { message: invocation } : await perform(invocation);
    if (!result) return;
    // A reader that leaves early is no error.
    stdout.on('error', () => {}).write(`${json ? JSON.stringify(result) : asText(result)}\n`);
    process.exitCode = result.ok === false ? 1 : json ? 0 : (UNAPPROVED[result.action ?? ''] ?? 0);
  } catch (error) {
    if (json) console.log(JSON.stringify({ error: messageOf(error) }));
    console.error(`agenticos: ${asText({ message: messageOf(error) })}`);
    process.exitCode = 1;
    (await import('../../system/log')).log(`agenticos ${args[0]}: ${messageOf(error)}`);
  }
}
