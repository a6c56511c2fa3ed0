// Answers one hook event, for a program that runs its hooks as commands.
import { sessionProtocol } from '../../adapters/registry';
import { isObject } from '../../shared/validation';
import type { StateFolder } from '../../state/folder';
import { Hooks } from '../hooks/hooks';
import { joinAgent } from '../hooks/joining';
import { isWorker } from '../operations/claims';

export async function answerHook(locate: () => StateFolder, input: string, runner: string | undefined): Promise<void> {
  const raw: unknown = JSON.parse(input);
  if (!isObject(raw)) throw new Error('A hook event must be a JSON object.');
  // The user's hooks run in a worker too, whose driver hears the same events.
  if (runner && isWorker()) return;
  const protocol = await sessionProtocol(runner);
  const event = protocol.parse(raw);
  if (runner) await joinAgent(locate(), event);
  const answer = await new Hooks(locate, protocol, null).handle(event, new AbortController().signal);
  if (answer) console.log(JSON.stringify(protocol.format(answer, event)));
}
