import { surroundingSession } from '../../adapters/registry';
import { LIMITS, megabytes } from '../../shared/limits';
import type { StateFolder } from '../../state/folder';
import { processRef } from '../../state/processes';
import { causeOf, decodeExactly, readNamedFile } from '../../state/read';
import type { Context, Outcome } from '../operations/context';
import { start } from '../operations/start';
import { done, fail, stage } from '../operations/steps';
import type { Invocation } from './arguments';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export async function readStandardInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > LIMITS.outputBytes)
      throw new Error(`Standard input is over the limit of ${megabytes(LIMITS.outputBytes)}.`);
    chunks.push(chunk);
  }
  try {
    return decodeExactly(Buffer.concat(chunks));
  } catch (error) {
    throw new Error(`Cannot read standard input: ${causeOf(error)}.`, { cause: error });
  }
}

function contextFor(folder: StateFolder, seconds: number | undefined): Context {
  const session = surroundingSession();
  const deadline = new AbortController();
  if (seconds !== undefined) setTimeout(() => deadline.abort(), Math.min(seconds * 1000, LONGEST_TIMER_MS)).unref();
  return {
    folder,
    self: {
      process: processRef(process.ppid || process.pid),
      lasting: false,
      session,
      host: null,
      caller: null,
      ended: false,
      cwd: process.cwd(),
    },
    signal: deadline.signal,
    tell: (text) => console.error(text),
  };
}

export async function runAgentVerb(folder: StateFolder, { verb, words, options }: Invocation): Promise<Outcome> {
  const [agent_id = '', message = ''] = words;
  const context = contextFor(folder, options.timeout);
  if (verb === 'start') return start(context, { ...options, agent_id: words[0], total_stages: options.stages });
  if (verb === 'fail') return fail(context, { agent_id, message });
  if (verb === 'wait') return (await import('../operations/wait')).wait(context, { agent_id, for: options.for ?? '' });
  const source = options.output;
  const output =
    source === '-' ? await readStandardInput() : source && readNamedFile(source, LIMITS.outputBytes, decodeExactly);
  const request = { ...options, agent_id, output };
  if (verb === 'gate') return (await import('../operations/gate')).gate(context, request);
  return (verb === 'stage' ? stage : done)(context, request);
}
