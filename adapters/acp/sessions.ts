// Begins a session, or takes one up again, in the mode in which the program asks us.
import type { LoadSessionResponse, McpServer, NewSessionResponse } from '@agentclientprotocol/sdk';
import { someOf } from '../../shared/text';
import type { Program } from '../../system/processes/execute';
import { ProgramFailure } from '../conversation';
import type { Link } from './link';
import { SERVER } from './presets';

interface SessionOrder {
  cwd: string;
  model?: string | undefined;
  resume?: string | null;
  tools?: Program;
}

const serverOf = ({ command, args }: Program): McpServer => ({ name: SERVER, command, args, env: [] });

export const setMode = (link: Link, sessionId: string, modeId: string): Promise<unknown> =>
  link.askSoon((agent) => agent.request('session/set_mode', { sessionId, modeId }));

async function setModel(link: Link, sessionId: string, { configOptions }: LoadSessionResponse, model: string) {
  const { name } = link.preset;
  const option = configOptions?.find(({ category }) => category === 'model');
  if (option?.type !== 'select') throw new ProgramFailure(`${name} cannot be told which model to use. Name none.`);
  const models = option.options.flatMap((each) => ('options' in each ? each.options : each)).map(({ value }) => value);
  if (!models.includes(model)) throw new ProgramFailure(`${name} has no model ${model}. It has ${someOf(models)}.`);
  await link.askSoon((agent) =>
    agent.request('session/set_config_option', { sessionId, configId: option.id, value: model }),
  );
}

export async function openSession(link: Link, { cwd, model, resume, tools }: SessionOrder) {
  const { agentCapabilities: can } = await link.initialize();
  const place = { cwd, mcpServers: tools ? [serverOf(tools)] : [] };
  // Resuming spares the replay of the whole conversation that loading brings.
  const method = can?.sessionCapabilities?.resume ? 'session/resume' : can?.loadSession ? 'session/load' : null;
  const takeUp = (sessionId: string, how: NonNullable<typeof method>) =>
    link.askSoon((agent) => agent.request(how, { sessionId, ...place })).then((state) => ({ ...state, sessionId }));
  // Any other cause than a lost conversation shows again at once.
  const earlier = resume && method ? await takeUp(resume, method).catch(() => null) : null;
  const session = earlier ?? (await link.askSoon<NewSessionResponse>((agent) => agent.request('session/new', place)));

  const { sessionId, modes } = session;
  const { mode, takesModelFlag } = link.preset;
  if (mode && modes?.currentModeId !== mode) await setMode(link, sessionId, mode);
  if (model && !takesModelFlag) await setModel(link, sessionId, session, model);
  return { sessionId, resumed: earlier !== null, resumable: method !== null };
}
