// Which program does each agent's work, and what a mission may ask of it.
import { compileGlob } from '../globs';
import { payerName, payerWords, type Account, type BackendName, type Payer } from '../payer';
import type { AgentRecord } from '../records';
import {
  capabilitiesOf,
  DEFAULT_RUNNER_ID,
  notARunner,
  parseSession,
  runnerIds,
  runnerName,
  type Capabilities,
} from '../runners';
import { plainCommands } from '../shell';
import { dollars } from '../text';
import type { Fault, Mission } from './schema';

interface Chooser {
  runner?: string | undefined;
  model?: string | undefined;
}
type Team = Chooser & { agents: Chooser[] };

export const runnerOf = (mission: Chooser, agent: Chooser = {}): string =>
  agent.runner ?? mission.runner ?? DEFAULT_RUNNER_ID;

/** The program whose session last did an agent's work, if that is known. */
export function runnerOfWork(record: AgentRecord | null): string | undefined {
  const session = record?.owner?.session ?? record?.conversation?.session;
  return session ? parseSession(session).runner : undefined;
}

export const runnersOf = (team: Team): string[] => [...new Set(team.agents.map((agent) => runnerOf(team, agent)))];

/** A mission's model is one of its own runner's, and would mean nothing to another. */
export const modelOf = (mission: Chooser, agent: Chooser): string | undefined =>
  agent.model ?? (runnerOf(mission, agent) === runnerOf(mission) ? mission.model : undefined);

/** A runner that cannot take our key uses its own login, so there is nothing to choose. */
export const needsPayer = (runners: string[]): boolean => runners.some((id) => capabilitiesOf(id).takeOurKey);

export const OWN_LOGINS: Payer = { kind: 'ready', backend: 'claude', account: null };

export const payerFor = (runners: string[], chosen: Payer | null): Payer | null =>
  needsPayer(runners) ? chosen : OWN_LOGINS;

export function payersOf(runners: string[], backend: BackendName, account: Account | null | undefined): string {
  const payers = runners.map((id) => (needsPayer([id]) ? payerName(backend, account) : `your ${runnerName(id)} login`));
  return new Intl.ListFormat('en-GB').format(payers);
}

/** For work that one runner does. */
export const paidWords = (runner: string, chosen: Payer | null): string =>
  needsPayer([runner]) ? payerWords(chosen) : `paid by ${payersOf([runner], 'claude', null)}`;

/** A runner that tells no cost has not worked for nothing. */
export function costWords(members: { costUsd: number; costKnown: boolean }[]): string {
  const total = dollars(members.reduce((sum, { costUsd }) => sum + costUsd, 0));
  if (members.every(({ costKnown }) => costKnown)) return total;
  return members.some(({ costKnown }) => costKnown) ? `at least ${total}` : 'cost unknown';
}

/** The app applies these for a runner that has no rules of its own, as it does those that the operator grants. */
function canApply(rule: string): boolean {
  const [, tool, pattern = ''] = /^(Bash|Edit|Read)\((.+)\)$/.exec(rule) ?? [];
  if (tool === 'Bash') {
    const stem = pattern.replace(/[ :]\*$/, '');
    return !stem.includes('*') && plainCommands(stem)?.length === 1;
  }
  try {
    return tool !== undefined && !/^[~/]/.test(pattern) && Boolean(compileGlob(pattern));
  } catch {
    return false;
  }
}

/** A limit or a rule that a runner cannot keep is refused, never ignored. `setting` names the user's own runners. */
export function runnerFaults(mission: Mission, setting: string): Fault[] {
  const places = [
    { owner: mission, path: [] },
    ...mission.agents.map((owner, at) => ({ owner, path: ['agents', at] })),
  ];
  const unknown = places.flatMap(({ owner: { runner }, path }): Fault[] =>
    runner && !runnerIds(setting).includes(runner)
      ? [{ path: [...path, 'runner'], message: notARunner(runner, setting) }]
      : [],
  );
  if (unknown.length) return unknown;

  const lacking = (ability: keyof Capabilities) =>
    mission.agents.flatMap((agent, at) => {
      const runner = runnerOf(mission, agent);
      return capabilitiesOf(runner)[ability] ? [] : [{ agent, at, name: runnerName(runner) }];
    });
  const caps = lacking('capCost').flatMap(({ agent, at, name }): Fault[] => {
    if ((agent.budget_usd ?? mission.budget_usd) === undefined) return [];
    const message = `${name} cannot keep ${agent.id} to a spending cap. Give budget_usd only to agents of a runner that can.`;
    return [{ path: agent.budget_usd === undefined ? ['budget_usd'] : ['agents', at, 'budget_usd'], message }];
  });
  const [plain] = lacking('ownRules');
  const rules = (mission.allow ?? []).flatMap((rule, at): Fault[] => {
    if (!plain || canApply(rule)) return [];
    const message = `${plain.name} cannot follow the rule ${rule}. It can follow the likes of Bash(npm test), Bash(git diff *), Edit(src/**) and Read(docs/**).`;
    return [{ path: ['allow', at], message }];
  });
  const modes = (mission.permission_mode === 'auto' ? lacking('autoMode').slice(0, 1) : []).map(({ name }) => ({
    path: ['permission_mode'],
    message: `${name} has no auto mode. Use default or acceptEdits.`,
  }));
  return [...caps, ...rules, ...modes];
}
